/* PAPI 6 wrote threads and regions as lists, one record for each name, and defined no events. */
#ifndef TOOLS_PAPI_REPORT_PAPI6_H
#define TOOLS_PAPI_REPORT_PAPI6_H

#include "papi_report/parser.h"

/* Its times are in ticks of a clock of that rate. */
bool read_papi6(struct parser *parser, struct span threads, double megahertz);

#endif
