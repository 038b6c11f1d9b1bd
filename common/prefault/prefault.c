#include "common/prefault/prefault.h"

#include "common/loaded_object.h"

#include <sys/param.h>
#include <unistd.h>

/* All of the library or of a plugin, but not all of a large program that links them statically. */
enum { REACH = 256 * 1024 };

__attribute__((no_sanitize("address", "thread"))) static int touch(struct dl_phdr_info *object,
                                                                   size_t size, void *context) {
    (void)size;
    uintptr_t address = *(uintptr_t *)context, page = (uintptr_t)getpagesize();
    if (!object_holds(object, address)) return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD || (part->p_flags & (PF_R | PF_W)) != PF_R) continue;
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        uintptr_t end = MIN(start + part->p_memsz, address + REACH);
        for (uintptr_t at = MAX(start + REACH, address) - REACH; at < end; at += page - at % page)
            (void)*(const volatile char *)at;
    }
    return 1;
}

void prefault_code_near(uintptr_t address) { dl_iterate_phdr(touch, &address); }
