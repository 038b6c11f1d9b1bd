#include "papi_doctor/validation/emulation.h"
#include "papi_doctor/validation/kernels.h"

#include <papi.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

static volatile unsigned char *buffer;
static size_t line_size = 64, line_mask;

/* Returns a power of two, at least four times the largest cache. Notes the longest cache line. */
static size_t choose_size(void) {
    size_t size = (size_t)256 << 20;
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    for (int level = 0; hardware && level < hardware->mem_hierarchy.levels; level++)
        for (int at = 0; at < PAPI_MH_MAX_LEVELS; at++) {
            const PAPI_mh_cache_info_t *cache = &hardware->mem_hierarchy.level[level].cache[at];
            while (cache->size > 0 && size / 4 < (size_t)cache->size) size *= 2;
            while (cache->line_size > 0 && line_size < (size_t)cache->line_size) line_size *= 2;
        }
    return size;
}

static const char *prepare(void) {
    if (buffer) return NULL;
    size_t size = pmu_is_emulated() ? 1 << 16 : choose_size(); /* an emulator has no caches */
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return "no memory for a buffer larger than the caches";
    madvise(memory, size, MADV_NOHUGEPAGE); /* so that the TLBs miss too */
    buffer = memset(memory, 1, size);
    line_mask = size / line_size - 1;
    return NULL;
}

/* Each kernel carries on where it stopped, so a line comes back only after all the others. Here
 * the byte that is read, always 1, is the increment of a random sequence with a full period. */
static void read_randomly(long rounds) {
    static size_t stopped;
    size_t line = stopped;
    while (rounds--) line = (line * 1664525 + buffer[line * line_size]) & line_mask;
    stopped = line;
}

static size_t next_line;

static void read_in_order(long rounds) {
    while (rounds--) (void)buffer[(next_line++ & line_mask) * line_size];
}

static void write_in_order(long rounds) {
    while (rounds--) buffer[(next_line++ & line_mask) * line_size] = 1;
}

static int bytes_per_line(void) { return (int)line_size; }

const struct kernel random_reads = {"random reads", read_randomly, prepare, NULL};
const struct kernel sequential_reads = {"sequential reads", read_in_order, prepare, bytes_per_line};
const struct kernel sequential_writes = {"sequential writes", write_in_order, prepare,
                                         bytes_per_line};
