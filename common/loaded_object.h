#ifndef COMMON_LOADED_OBJECT_H
#define COMMON_LOADED_OBJECT_H

#include <link.h>
#include <stdbool.h>

/* Whether the address lies in this program or library. */
static inline bool object_holds(const struct dl_phdr_info *object, uintptr_t address) {
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && address - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    return false;
}

#endif
