/* Created counters. Each thread has a lane, and each counter a cell for each lane, so an increment
 * needs no atomic operation and shares no cache line. The cells belong to the counter: a thread's
 * end only frees its lane for another. */
#include "sde/library/counter.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BLOCK_CELLS = 16, LANE_COUNT = BLOCK_COUNT * BLOCK_CELLS };

struct cell {
    _Alignas(64) long long value;
};

/* Lane 0 stands for none, and its cell stays 0. */
static FAST_THREAD_LOCAL unsigned own_lane;
static FAST_THREAD_LOCAL bool lacks_lane;
static atomic_bool is_taken[LANE_COUNT];
static atomic_uint highest_lane;
static pthread_key_t thread_end;

static void free_lane(__attribute__((unused)) void *value) {
    unsigned lane = own_lane;
    own_lane = 0;
    lacks_lane = true;
    is_taken[lane] = false;
}

__attribute__((constructor)) static void watch_threads_end(void) {
    pthread_key_create(&thread_end, free_lane);
}

static void take_lane(void) {
    unsigned lane = 1;
    while (lane < LANE_COUNT && atomic_exchange(&is_taken[lane], true)) lane++;
    lacks_lane = lane == LANE_COUNT;
    if (lacks_lane) return;
    for (unsigned highest = highest_lane;
         highest < lane && !atomic_compare_exchange_weak(&highest_lane, &highest, lane);)
        continue;
    pthread_setspecific(thread_end, &thread_end);
    own_lane = lane;
}

static void make_block(struct sde_counter *counter, unsigned lane) {
    struct cell *block = aligned_alloc(sizeof *block, BLOCK_CELLS * sizeof *block), *none = NULL;
    if (!block) return;
    memset(block, 0, BLOCK_CELLS * sizeof *block);
    if (!atomic_compare_exchange_strong(&counter->blocks[lane / BLOCK_CELLS], &none, block))
        free(block);
}

long long increments_sum(const struct sde_counter *counter) {
    unsigned long long sum =
        (unsigned long long)atomic_load_explicit(&counter->shared_cell, memory_order_relaxed);
    for (unsigned lane = highest_lane; lane > 0; lane--) {
        const struct cell *block = counter->blocks[lane / BLOCK_CELLS];
        if (block)
            sum += (unsigned long long)__atomic_load_n(&block[lane % BLOCK_CELLS].value,
                                                       __ATOMIC_RELAXED);
        else
            lane -= lane >= BLOCK_CELLS ? lane % BLOCK_CELLS : lane - 1;
    }
    return (long long)sum;
}

/* A signal handler on this thread may add to the same cell. */
static inline void add_to_cell(struct cell *cell, long long increment) {
#ifdef __x86_64__
    __asm__("addq %1, %0" : "+m"(cell->value) : "r"(increment));
#else
    __atomic_fetch_add(&cell->value, increment, __ATOMIC_RELAXED);
#endif
}

static void signal_if_due(struct sde_counter *counter) {
    long long period = counter->watch.period, next = counter->watch.next;
    long long sum = period > 0 ? increments_sum(counter) : 0;
    if (period <= 0 || sum < next ||
        !atomic_compare_exchange_strong(&counter->watch.next, &next,
                                        sum + period - (sum - next) % period))
        return;
    siginfo_t info = {.si_signo = counter->watch.signal, .si_code = SI_QUEUE};
    info.si_value.sival_ptr = counter;
    syscall(SYS_rt_tgsigqueueinfo, getpid(), counter->watch.thread, info.si_signo, &info);
}

bool increments_watch(struct sde_counter *counter, const struct sde_watch *watch) {
    long long none = 0;
    if (watch && !atomic_compare_exchange_strong(&counter->watch.period, &none, -1)) return false;
    if (watch) {
        counter->watch.thread = watch->thread;
        counter->watch.signal = watch->signal;
        counter->watch.next = increments_sum(counter) + watch->period;
    }
    counter->watch.period = watch ? watch->period : 0;
    return true;
}

__attribute__((noinline)) static int increment_slowly(struct sde_counter *counter,
                                                      long long increment) {
    if (!own_lane && !lacks_lane) take_lane();
    unsigned lane = own_lane;
    if (lane && !counter->blocks[lane / BLOCK_CELLS]) make_block(counter, lane);
    struct cell *block = counter->blocks[lane / BLOCK_CELLS];
    if (lane && block)
        add_to_cell(&block[lane % BLOCK_CELLS], increment);
    else
        counter->shared_cell += increment;
    signal_if_due(counter);
    return SDE_OK;
}

int papi_sde_inc_counter(void *cntr_handle, long long int increment) {
    if (!is_form(cntr_handle, SDE_CREATED)) return SDE_EINVAL;
    struct sde_counter *counter = cntr_handle;
    unsigned lane = own_lane;
    struct cell *block =
        atomic_load_explicit(&counter->blocks[lane / BLOCK_CELLS], memory_order_acquire);
    if (!lane || !block || atomic_load_explicit(&counter->watch.period, memory_order_relaxed))
        return increment_slowly(counter, increment);
    add_to_cell(&block[lane % BLOCK_CELLS], increment);
    return SDE_OK;
}

int papi_sde_create_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                            void **cntr_handle) {
    void *earlier = papi_sde_get_counter_handle(handle, event_name);
    if (is_form(earlier, SDE_CREATED)) {
        if (cntr_handle) *cntr_handle = earlier;
        return SDE_OK;
    }
    struct sde_counter *counter;
    int status = counter_prepare(handle, event_name, cntr_mode, PAPI_SDE_long_long, &counter);
    if (status != SDE_OK) return status;
    counter->carried -= (uint64_t)increments_sum(counter);
    counter->address = NULL;
    counter->callback = NULL;
    return counter_publish(counter, SDE_CREATED, SDE_OK, cntr_handle);
}

int papi_sde_reset_counter(void *cntr_handle) {
    if (!is_form(cntr_handle, SDE_CREATED)) return SDE_EINVAL;
    struct sde_counter *counter = cntr_handle;
    counter->carried = -(uint64_t)increments_sum(counter);
    return SDE_OK;
}
