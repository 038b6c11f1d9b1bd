/* The small text files of /sys and /proc. */
#ifndef COMMON_PERF_FILES_H
#define COMMON_PERF_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Enough for any of sysfs. */
enum { PERF_FILE_SIZE = 4097 };

/* Reads a file, without its closing white space. Returns false and sets errno if it cannot, or if
 * the text does not fit. */
bool perf_read_text(char *text, size_t size, const char *path);

/* Likewise, from a printf-style path. A missing file leaves `text` empty, and any other
 * trouble is a recorded failure. */
int perf_read_if_any(char *text, size_t size, const char *path, ...)
    __attribute__((format(printf, 3, 4)));

/* After a failed use of `path`: PAPI_OK if errno says that it is missing, or a recorded failure. */
int perf_check_absent(const char *path);

/* Returns the number in /proc/sys/kernel/NAME, or `fallback`. */
long perf_sysctl(const char *name, long fallback);

/* Parses all of `text` as a decimal or 0x number without a sign. */
bool perf_parse_number(const char *text, uint64_t *number);

/* Removes the white space at both ends, in place. */
char *perf_trim(char *text);

/* A result other than 0 ends the visit, which then returns it. */
typedef int perf_name_fn(const char *name, void *context);

/* Visits a folder's entries in natural order. A folder that cannot be entered has none, and any
 * other trouble is a recorded failure. */
int perf_visit_folder(const char *folder, perf_name_fn *visit, void *context);

/* Finds the entry of `folder` that is `name` in any letter case. Returns PAPI_OK, PAPI_ENOEVNT in
 * silence, or a recorded failure. */
enum { PERF_NAME_SIZE = 256 };
int perf_find_entry(const char *folder, const char *name, char found[PERF_NAME_SIZE]);

enum { PERF_MAX_CPUS = 8192 };
typedef struct {
    uint64_t bits[PERF_MAX_CPUS / 64];
} perf_cpus_t;

/* Parses a list such as "0-3,8". */
bool perf_cpus_parse(const char *text, perf_cpus_t *cpus);
bool perf_cpus_online(perf_cpus_t *cpus);
bool perf_cpus_has(const perf_cpus_t *cpus, int cpu);
/* Returns the lowest CPU above `after`, or -1. Begin with -1. */
int perf_cpus_next(const perf_cpus_t *cpus, int after);

/* `release` is such as "5.6". */
bool perf_kernel_is_at_least(const char *release);

#endif
