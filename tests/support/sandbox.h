/* Private namespaces, in which a test may replace /sys and has a loopback interface to itself. */
#ifndef TESTS_SUPPORT_SANDBOX_H
#define TESTS_SUPPORT_SANDBOX_H

#include <stdbool.h>

/* Call it first in main, before there are threads. */
void enter_sandbox(void);
/* Skips the running test if that was refused. */
void need_sandbox(void);

/* Hides a folder under an empty one, or a file under another. Both need the sandbox. */
void cover_folder(const char *folder);
void cover_file(const char *file, const char *replacement);

/* Makes files' modes bind the calling thread even as root, or ends that. */
void obey_file_modes(bool obey);

#endif
