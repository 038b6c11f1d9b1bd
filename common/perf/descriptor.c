#include "common/perf/descriptor.h"

#include "common/perf/host.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <unistd.h>

uint64_t perf_latest_descriptors[PERF_DESCRIPTOR_SLOTS];

perf_descriptor_t perf_descriptor_claim(int fd) {
    static uint32_t serials;
    uint32_t serial = __atomic_add_fetch(&serials, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&perf_latest_descriptors[fd % PERF_DESCRIPTOR_SLOTS],
                     (uint64_t)fd << 32 | serial, __ATOMIC_RELAXED);
    return (perf_descriptor_t){fd, serial};
}

bool perf_descriptor_is_lost(perf_descriptor_t *descriptor, long bytes_read) {
    uint64_t id;
    int fd = perf_descriptor_number(descriptor);
    /* Other files refuse this request with various errors, but a shortage is no answer. */
    if (fd >= 0 && (ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0 || errno == ENOMEM)) return false;
    if (bytes_read > 0) lseek(fd, -bytes_read, SEEK_CUR);
    __atomic_store_n(&descriptor->fd, -1, __ATOMIC_RELAXED);
    return true;
}

int perf_descriptor_fail(void) {
    return perf_fail(PAPI_ECLOST, "the program has closed the descriptor of one of the set's "
                                  "counters; close descriptors before creating event sets, or stop "
                                  "the set and start it again");
}

void perf_descriptor_close(perf_descriptor_t *descriptor) {
    if (!perf_descriptor_is_lost(descriptor, 0)) close(descriptor->fd);
}
