/* Which release of PAPI a caller was built for. One process may hold callers of several. */
#ifndef CORE_COMPAT_SONAMES_CLIENTS_H
#define CORE_COMPAT_SONAMES_CLIENTS_H

#include <papi.h>

enum { CURRENT_MINOR = PAPI_VERSION_MINOR(PAPI_VERSION) };

/* Use these in the exported function itself. */
#define CALLER __builtin_return_address(0)
#define CALLER_IS_OLD() (client_minor(CALLER) < CURRENT_MINOR)

/* The x of the 7.x that the program or library holding this address was built for. */
int client_minor(const void *address);

/* Notes the version that a client passed to PAPI_library_init, which is that of its header. */
void client_declares(const void *address, int minor);

/* For libpapi.so.7.0 and .7.1 alone, as they load. */
__attribute__((visibility("default"))) void papillon_private_old_soname_loaded(int minor);

#endif
