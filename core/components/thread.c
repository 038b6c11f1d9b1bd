#include "components/thread.h"

#include "base/error.h"
#include "base/lock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

THREAD_LOCAL struct thread *this_thread;

static struct thread *first, **end = &first;
static bool started;
static thread_fn *end_hook;
static pthread_key_t end_key;
static _Atomic(thread_id_fn *) id_function;

struct thread *threads_first(void) {
    return first;
}

thread_id_fn *threads_id_function(void) { return id_function; }

static void label_this_thread(void) {
    thread_id_fn *function = id_function;
    this_thread->id = function ? function() : (unsigned long)syscall(SYS_gettid);
}

void threads_set_id_function(thread_id_fn *function) {
    id_function = function;
    label_this_thread();
}

static void end_thread(void *record) {
    struct thread *thread = record;
    lock_acquire();
    end_hook(thread);
    *thread->link = thread->next;
    if (thread->next)
        thread->next->link = thread->link;
    else
        end = thread->link;
    if (thread == this_thread) this_thread = NULL;
    free(thread);
    lock_release();
}

int thread_register(void) {
    if (this_thread && this_thread->registered) return PAPI_OK;
    if (!started) return failure(PAPI_ENOINIT, "the library has not set up its threads yet");
    if (!this_thread) {
        struct thread *thread = calloc(1, sizeof *thread);
        if (!thread || pthread_setspecific(end_key, thread) != 0) {
            free(thread);
            return fail_no_memory();
        }
        thread->link = end;
        *end = this_thread = thread;
        end = &thread->next;
    }
    this_thread->registered = true;
    label_this_thread();
    return PAPI_OK;
}

void thread_unregister(struct thread *thread) {
    thread->registered = false;
    memset(thread->specific, 0, sizeof thread->specific);
}

int threads_start(thread_fn *on_end) {
    if (!end_hook && pthread_key_create(&end_key, end_thread) != 0)
        return failure(PAPI_ESYS, "the process has used up its thread-specific keys");
    end_hook = on_end;
    started = true;
    return thread_register();
}

void threads_stop(thread_fn *release) {
    for (struct thread *thread = first; thread; thread = thread->next) {
        release(thread);
        thread_unregister(thread);
    }
    started = false;
    id_function = NULL;
}

void threads_after_fork(void) {
    for (struct thread *thread = first, *next; thread; thread = next) {
        next = thread->next;
        if (thread != this_thread) end_thread(thread);
    }
    if (this_thread && !id_function) label_this_thread();
}
