/* Why something failed, and what to do about it. */
#ifndef PAPILLON_ERRORS_H
#define PAPILLON_ERRORS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The cause of the calling thread's last failure and its remedy; "" if there has been none. Works
 * at any time. The text lasts until this thread's next call into the library. */
const char *papillon_error_detail(void);

/* Writes a few lines on what limits a component on this machine, the commands that lift those
 * limits and what can still be counted; "" if all is well. Works for a disabled component too.
 * 4096 bytes are enough. */
int papillon_diagnose(int component, char *text, size_t size);

/* Returns the number of one-character edits between two names, ignoring letter case: the measure
 * behind "did you mean". */
size_t papillon_name_distance(const char *one, const char *other);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
