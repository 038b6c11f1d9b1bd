/* CUPTI counts the work of one context, and PAPI's calls name none. */
#ifndef PLUGINS_CUDA_CONTEXT_H
#define PLUGINS_CUDA_CONTEXT_H

#include "cuda/devices.h"

struct context {
    CUcontext handle;
    unsigned long long id; /* tells it from a later one with the same handle */
    int device;
    bool is_retained; /* the program had none, so this is the primary one */
};

/* Returns false if the calling thread has none. */
bool context_current(struct context *context);

/* Notes the calling thread's context as the program's choice for its device. Programs for several
 * GPUs make each context current while they add its events, and start the set with only one. */
void context_note_current(void);
void contexts_forget(void);

/* Takes the calling thread's if that is on the device, or the noted one, or the primary one. */
int context_choose(const papi_host_t *host, int device, struct context *context);
void context_release(const struct context *context);

/* Makes it the calling thread's until context_leave. Returns false if it has been destroyed. */
bool context_enter(const struct context *context);
void context_leave(void);
/* Waits for all work of the entered context. */
int context_wait(const papi_host_t *host);

#endif
