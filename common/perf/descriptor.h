/* A kernel event's descriptor. A program may close it, as daemons close all of theirs, and then get
 * its number for something else. That must be neither taken for a counter nor closed. */
#ifndef COMMON_PERF_DESCRIPTOR_H
#define COMMON_PERF_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int fd;
    uint32_t serial;
} perf_descriptor_t;

/* The latest descriptor opened with each number, modulo the table's size. */
enum { PERF_DESCRIPTOR_SLOTS = 1024 };
extern uint64_t perf_latest_descriptors[PERF_DESCRIPTOR_SLOTS];

perf_descriptor_t perf_descriptor_claim(int fd);

/* Returns the number to use: -1 if it is known to be lost, or has gone to a newer counter. */
static inline int perf_descriptor_number(const perf_descriptor_t *descriptor) {
    int fd = __atomic_load_n(&descriptor->fd, __ATOMIC_RELAXED);
    uint64_t latest = __atomic_load_n(
        &perf_latest_descriptors[(unsigned)fd % PERF_DESCRIPTOR_SLOTS], __ATOMIC_RELAXED);
    return (uint32_t)latest == descriptor->serial || (int)(latest >> 32) != fd ? fd : -1;
}

/* Asks the kernel whether it is still a counter, and gives it up for good if not. A file then gets
 * back the `bytes_read` that were taken from it. Safe in a signal handler. */
bool perf_descriptor_is_lost(perf_descriptor_t *descriptor, long bytes_read);

/* Records that a descriptor is lost, and returns PAPI_ECLOST. Safe in a signal handler. */
int perf_descriptor_fail(void);

void perf_descriptor_close(perf_descriptor_t *descriptor);

#endif
