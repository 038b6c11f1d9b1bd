/* Where the executable and its shared libraries lie in memory, from the loader's own records. */
#include "base/error.h"
#include "base/lock.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void widen(vptr_t *start, vptr_t *end, uintptr_t from, uintptr_t to) {
    if (from == to) return;
    if (!*start || from < (uintptr_t)*start) *start = (vptr_t)from;
    if (to > (uintptr_t)*end) *end = (vptr_t)to;
}

static void describe_object(const struct dl_phdr_info *object, PAPI_address_map_t *map) {
    *map = (PAPI_address_map_t){0};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD) continue;
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        uintptr_t file_end = start + segment->p_filesz, end = start + segment->p_memsz;
        if (segment->p_flags & PF_X) {
            widen(&map->text_start, &map->text_end, start, end);
        } else if (segment->p_flags & PF_W) {
            widen(&map->data_start, &map->data_end, start, file_end);
            widen(&map->bss_start, &map->bss_end, file_end, end);
        }
    }
}

/* ---- The executable ---- */

static int take_first(struct dl_phdr_info *object, __attribute__((unused)) size_t size, void *map) {
    describe_object(object, map);
    return 1;
}

static int describe_executable(PAPI_exe_info_t *info) {
    ssize_t length = readlink("/proc/thread-self/exe", info->fullname, sizeof info->fullname);
    if (length < 0)
        return failure(PAPI_ESYS, "cannot read /proc/thread-self/exe: %s", strerror(errno));
    if ((size_t)length == sizeof info->fullname)
        return failure(PAPI_EBUF, "the executable's path is too long for PAPI_exe_info_t");
    info->fullname[length] = '\0';
    dl_iterate_phdr(take_first, &info->address_info);
    snprintf(info->address_info.name, sizeof info->address_info.name, "%s",
             basename(info->fullname));
    return PAPI_OK;
}

const PAPI_exe_info_t *PAPI_get_executable_info(void) {
    static PAPI_exe_info_t info;
    static _Atomic bool described;
    if (described) return &info;
    lock_acquire();
    if (!described) described = describe_executable(&info) == PAPI_OK;
    lock_release();
    return described ? &info : NULL;
}

/* ---- Shared libraries ---- */

/* A block that is outgrown is kept, since another thread may still be reading it. */
static struct block {
    struct block *outgrown;
    int room;
    PAPI_address_map_t maps[];
} * libraries;

static bool make_room(int used) {
    if (libraries && used < libraries->room) return true;
    int room = used ? 2 * used : 32;
    struct block *larger = calloc(1, sizeof *larger + (size_t)room * sizeof *larger->maps);
    if (!larger) return false;
    if (libraries) memcpy(larger->maps, libraries->maps, (size_t)used * sizeof *larger->maps);
    larger->outgrown = libraries;
    larger->room = room;
    libraries = larger;
    return true;
}

static int add_library(struct dl_phdr_info *object, __attribute__((unused)) size_t size,
                       void *count) {
    int *used = count;
    PAPI_address_map_t map;
    describe_object(object, &map);
    /* Neither the executable nor the kernel's vDSO has a path. */
    if (!strchr(object->dlpi_name, '/') || !map.text_start) return PAPI_OK;
    char resolved[PATH_MAX];
    const char *path = realpath(object->dlpi_name, resolved) ? resolved : object->dlpi_name;
    if (!memccpy(map.name, path, '\0', sizeof map.name))
        return failure(PAPI_EBUF, "a path is too long for PAPI_address_map_t: %s", path);
    if (!make_room(*used)) return fail_no_memory();
    PAPI_address_map_t *entry = &libraries->maps[(*used)++];
    if (memcmp(entry, &map, sizeof map) != 0) *entry = map;
    return PAPI_OK;
}

/* Only what has changed is written, so that threads can ask and read at once. */
const PAPI_shlib_info_t *PAPI_get_shared_lib_info(void) {
    static PAPI_shlib_info_t info;
    int count = 0;
    lock_acquire();
    int status = dl_iterate_phdr(add_library, &count);
    PAPI_address_map_t *maps = count ? libraries->maps : NULL;
    if (status == PAPI_OK && (info.map != maps || info.count != count))
        info = (PAPI_shlib_info_t){maps, count};
    lock_release();
    return status == PAPI_OK ? &info : NULL;
}
