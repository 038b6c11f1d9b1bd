#include "sde/library/biased_lock.h"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

_Thread_local char thread_mark;
static const char nobody;

static long barrier(int command) { return syscall(SYS_membarrier, command, 0); }

atomic_bool *biased_lock_once(struct biased_lock *lock) {
    while (atomic_exchange_explicit(&lock->is_held, true, memory_order_acquire)) sched_yield();
    const void *favoured = atomic_load_explicit(&lock->favoured, memory_order_relaxed);
    if (favoured && favoured != &nobody && favoured != &thread_mark) {
        lock->favoured = &nobody;
        barrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
        barrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
        while (lock->is_held_by_favoured) sched_yield();
    }
    return &lock->is_held;
}

atomic_bool *biased_lock_slowly(struct biased_lock *lock) {
    atomic_bool *flag = biased_lock_once(lock);
    if (!atomic_load_explicit(&lock->favoured, memory_order_relaxed)) {
        long commands = barrier(MEMBARRIER_CMD_QUERY);
        lock->favoured =
            commands > 0 && commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED ? &thread_mark : &nobody;
    }
    return flag;
}
