#include "api/user_locks.h"

#include "base/error.h"

#include <errno.h>
#include <pthread.h>

static pthread_mutex_t mutexes[PAPI_NUM_LOCK];

/* Checked and robust, so that neither a second lock nor a holder's death hangs the program. */
__attribute__((constructor(101))) void user_locks_after_fork(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    for (int lock = 0; lock < PAPI_NUM_LOCK; lock++)
        pthread_mutex_init(&mutexes[lock], &attributes);
    pthread_mutexattr_destroy(&attributes);
}

static int fail_unknown_lock(void) {
    return failure(PAPI_EINVAL, "the lock must be PAPI_USR1_LOCK or PAPI_USR2_LOCK");
}

int PAPI_lock(int lock) {
    if (lock < 0 || lock >= PAPI_NUM_LOCK) return fail_unknown_lock();
    int error = pthread_mutex_lock(&mutexes[lock]);
    if (error == EOWNERDEAD) error = pthread_mutex_consistent(&mutexes[lock]);
    return error ? failure(PAPI_EINVAL, "this thread holds that lock already") : PAPI_OK;
}

int PAPI_unlock(int lock) {
    if (lock < 0 || lock >= PAPI_NUM_LOCK) return fail_unknown_lock();
    if (pthread_mutex_unlock(&mutexes[lock]) == 0) return PAPI_OK;
    return failure(PAPI_EINVAL, "this thread does not hold that lock");
}
