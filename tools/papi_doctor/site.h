/* Checks of the system around the library, which need no working library. */
#ifndef TOOLS_PAPI_DOCTOR_SITE_H
#define TOOLS_PAPI_DOCTOR_SITE_H

#include <stdbool.h>

/* Returns false if the calls of PAPI go to another library. */
bool check_site(void);

#endif
