#ifndef COMMON_THREAD_LOCAL_H
#define COMMON_THREAD_LOCAL_H

/* The default model allocates at a thread's first access if the library came through dlopen, which
 * a signal handler cannot afford. This one draws on a small reserve: keep such variables tiny. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

#endif
