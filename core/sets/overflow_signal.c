#include "sets/overflow_signal.h"

#include "base/error.h"
#include "sets/arithmetic.h"
#include "sets/overflow.h"
#include "sets/profile.h"

#include <errno.h>
#include <string.h>
#include <ucontext.h>

/* A timer's tick owes one call for each threshold passed. A handler that causes its own events
 * could owe calls without end, so those that do not fit in this time are dropped. */
enum { CATCH_UP_NANOSECONDS = 500000 };

static struct sigaction replaced;
static THREAD_LOCAL bool has_entered_handler;

/* A handler may leave by siglongjmp, which unblocks the signal. */
bool overflow_is_handling(void) {
    sigset_t blocked;
    return has_entered_handler && pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 &&
           sigismember(&blocked, overflow_signal());
}

static void *interrupted_address(const ucontext_t *context) {
#if defined(__x86_64__)
    return (void *)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (void *)context->uc_mcontext.pc;
#else
#error "add this architecture's program counter"
#endif
}

static struct set *active_set(int handle) {
    for (struct set *set = this_thread->watched_sets; set; set = set->watches->next)
        if (set->handle == handle && set->watches->active) return set;
    return NULL;
}

/* The user's handler may stop or destroy the set, and never return. So no other thread waits for
 * it, and the set is looked up again after it: the result is NULL if it no longer runs. */
static struct set *deliver(struct set *set, size_t position, long long times, void *context) {
    const struct watch *watch = set->members[position].watch;
    void *address = interrupted_address(context);
    if (watch->profile) {
        profile_record(watch->profile, (uintptr_t)address, times);
        return set;
    }
    PAPI_overflow_handler_t handler = watch->handler;
    int handle = set->handle;
    long long deadline = times > 1 ? PAPI_get_real_nsec() + CATCH_UP_NANOSECONDS : 0;
    do {
        this_thread->dispatching--;
        has_entered_handler = true;
        handler(handle, address, (long long)(1ULL << position), context);
        has_entered_handler = false;
        this_thread->dispatching++;
        set = active_set(handle);
    } while (set && --times > 0 && PAPI_get_real_nsec() < deadline);
    return set;
}

static void poll_members(struct set *set, void *context) {
    size_t count = set->member_count;
    long long totals[count];
    if (set_member_totals(set, totals) != PAPI_OK) return;
    for (size_t i = 0; set && i < count && i < set->member_count; i++) {
        struct watch *watch = set->members[i].watch;
        if (!watch || !watch->polled || totals[i] < watch->due) continue;
        long long times = 1 + (totals[i] - watch->due) / watch->threshold;
        watch->due += times * watch->threshold;
        set = deliver(set, i, times, context);
    }
}

static void signal_member(struct set *set, size_t native, void *context) {
    const struct leaf *leaves = set->leaves;
    for (size_t position = 0; position < set->member_count; position++) {
        const struct member *member = &set->members[position];
        for (size_t i = 0; i < member->event->leaf_count; i++) {
            if (leaves[i].native != native || !member->watch || member->watch->polled) continue;
            set = deliver(set, position, 1, context);
            if (set && set->component->plugin.rearm)
                set->component->plugin.rearm(&set->plugin, native);
            return;
        }
        leaves += member->event->leaf_count;
    }
}

/* Returns whether the signal came from one of this thread's sets. */
static bool dispatch(const siginfo_t *info, void *context) {
    for (struct set *set = this_thread->watched_sets; set; set = set->watches->next) {
        if (!set->watches->active || info->si_code != SI_TIMER || !set->watches->has_timer ||
            info->si_value.sival_int != set->handle)
            continue;
        poll_members(set, context);
        return true;
    }
    for (struct set *set = this_thread->watched_sets; set; set = set->watches->next) {
        const papi_plugin_t *plugin = &set->component->plugin;
        if (!set->watches->active) continue;
        int native =
            set->watches->periods && plugin->on_signal ? plugin->on_signal(&set->plugin, info) : -1;
        if (native == PAPI_SIGNAL_DROPPED) return true;
        if (native < 0) continue;
        signal_member(set, (size_t)native, context);
        return true;
    }
    return false;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    bool ours = false;
    if (this_thread) {
        this_thread->dispatching++;
        ours = dispatch(info, context);
        this_thread->dispatching--;
    }
    errno = saved_errno;
    if (ours || replaced.sa_handler == SIG_DFL || replaced.sa_handler == SIG_IGN) return;
    if (replaced.sa_flags & SA_SIGINFO)
        replaced.sa_sigaction(number, info, context);
    else
        replaced.sa_handler(number);
}

static void do_nothing(int number) { (void)number; }

/* The kernel sends SIGIO in place of a signal that it has no room to queue, as when a thread blocks
 * ours for long, and by default that ends the process. SIG_IGN would outlast an exec. */
static bool survive_a_full_queue(void) {
    struct sigaction harmless = {.sa_handler = do_nothing, .sa_flags = SA_RESTART}, old;
    return sigaction(SIGIO, NULL, &old) == 0 &&
           (old.sa_handler != SIG_DFL || sigaction(SIGIO, &harmless, NULL) == 0);
}

int dispatch_install(void) {
    struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART}, old;
    if (!survive_a_full_queue() || sigaction(overflow_signal(), &ours, &old) != 0)
        return failure(PAPI_ESYS, "cannot handle the overflow signal: %s", strerror(errno));
    if (old.sa_sigaction != on_signal) replaced = old;
    return PAPI_OK;
}
