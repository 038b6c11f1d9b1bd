#include "resources.h"

#include "trial.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static __thread long allocations;
static atomic_long live_blocks;

static void *taken(void *memory) {
    allocations++;
    live_blocks += memory != NULL;
    return memory;
}

static void *given_back(void *memory) {
    live_blocks -= memory != NULL;
    return memory;
}

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ ||                                 \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)

/* A sanitizer has its own malloc, and tells these what goes through it. */
EXPORTED void __sanitizer_malloc_hook(void *memory, __attribute__((unused)) size_t size) {
    taken(memory);
}

EXPORTED void __sanitizer_free_hook(void *memory) { given_back(memory); }

#else

/* These take the place of glibc's for the whole process, the plugin included. */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);

EXPORTED void *malloc(size_t size) { return taken(__libc_malloc(size)); }
EXPORTED void *calloc(size_t count, size_t size) { return taken(__libc_calloc(count, size)); }
EXPORTED void *memalign(size_t step, size_t size) { return taken(__libc_memalign(step, size)); }
EXPORTED void *aligned_alloc(size_t step, size_t size) { return memalign(step, size); }
EXPORTED void free(void *memory) { __libc_free(given_back(memory)); }

EXPORTED int posix_memalign(void **memory, size_t step, size_t size) {
    *memory = memalign(step, size);
    return *memory ? 0 : errno;
}

EXPORTED void *realloc(void *memory, size_t size) {
    void *moved = taken(__libc_realloc(memory, size));
    if (moved || !size) given_back(memory);
    return moved;
}

#endif

long allocation_count(void) { return allocations; }

static int any(__attribute__((unused)) int number) { return 1; }
static int is_kept_on_exec(int descriptor) { return !(fcntl(descriptor, F_GETFD) & FD_CLOEXEC); }

static long count_numbers_in(const char *path, int (*counts)(int number)) {
    DIR *folder = opendir(path);
    if (!folder) untried("cannot list %s: %s", path, strerror(errno));
    long count = 0;
    for (const struct dirent *file; (file = readdir(folder));)
        if (file->d_name[0] != '.') count += counts((int)strtol(file->d_name, NULL, 10));
    closedir(folder);
    return count;
}

/* Anonymous mappings merge, and come and go with the heap, so they tell nothing. */
static long count_file_mappings(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) untried("cannot read /proc/self/maps: %s", strerror(errno));
    long count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);)
        count += strstr(line, " /") || strstr(line, " anon_inode:");
    fclose(maps);
    return count;
}

struct holdings holdings_now(void) {
    struct holdings holdings;
    holdings.of[DESCRIPTORS] = count_numbers_in("/proc/self/fd", any);
    holdings.of[DESCRIPTORS_KEPT_ON_EXEC] = count_numbers_in("/proc/self/fd", is_kept_on_exec);
    holdings.of[THREADS] = count_numbers_in("/proc/self/task", any);
    holdings.of[FILE_MAPPINGS] = count_file_mappings();
    holdings.of[HEAP_BLOCKS] = live_blocks;
    return holdings;
}

/* The first rounds may fill caches. A leak grows with every round after them. */
void check_rounds_take_nothing(void (*round)(void), int rounds, const char *what) {
    static const char *const names[] = {[HEAP_BLOCKS] = "blocks of memory",
                                        [DESCRIPTORS] = "descriptors",
                                        [DESCRIPTORS_KEPT_ON_EXEC] = "descriptors",
                                        [FILE_MAPPINGS] = "mappings",
                                        [THREADS] = "threads"};
    round();
    struct holdings after[3] = {holdings_now()};
    for (int half = 1; half <= 2; half++) {
        for (int i = 0; i < rounds / 2; i++) round();
        after[half] = holdings_now();
    }
    for (int kind = 0; kind < RESOURCE_COUNT; kind++) {
        long early = after[1].of[kind] - after[0].of[kind];
        long late = after[2].of[kind] - after[1].of[kind];
        if (early >= rounds / 2 && late >= rounds / 2)
            broken("%d rounds of %s leaked %ld %s", rounds, what, early + late, names[kind]);
    }
}
