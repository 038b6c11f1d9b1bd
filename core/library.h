/* The state of the library as a whole. */
#ifndef CORE_LIBRARY_H
#define CORE_LIBRARY_H

/* PAPI_OK between PAPI_library_init and PAPI_shutdown, and a failure otherwise. */
int library_require_init(void);

#endif
