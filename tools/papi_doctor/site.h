/* Checks of the system around the library, which need no working library. */
#ifndef TOOLS_PAPI_DOCTOR_SITE_H
#define TOOLS_PAPI_DOCTOR_SITE_H

void check_site(void);

#endif
