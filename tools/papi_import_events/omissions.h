/* What an import leaves out, and why. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_OMISSIONS_H
#define TOOLS_PAPI_IMPORT_EVENTS_OMISSIONS_H

#include <stdbool.h>

/* `where` is a table or a file. The reason is a clause, such as "it has no EventCode". */
void leave_out(const char *where, const char *what, const char *reason, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints each reason with its first few cases, or with all of them. */
void print_omissions(bool all);

#endif
