/* What the kernel lets this user count. It is asked directly, so that a fault in the library can
 * never make a test skip. */
#ifndef TESTS_SUPPORT_PERMISSIONS_H
#define TESTS_SUPPORT_PERMISSIONS_H

#include <stdbool.h>

enum permission { USER_MODE, KERNEL_MODE, WHOLE_MACHINE, BREAKPOINTS };
bool may_count(enum permission what);

#endif
