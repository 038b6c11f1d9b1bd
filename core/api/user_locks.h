#ifndef CORE_API_USER_LOCKS_H
#define CORE_API_USER_LOCKS_H

/* Frees the locks behind PAPI_lock, whose holders a forked child does not have. */
void user_locks_after_fork(void);

#endif
