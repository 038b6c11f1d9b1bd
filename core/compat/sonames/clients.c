#include "compat/sonames/clients.h"

#include "common/loaded_object.h"

#include <stdatomic.h>
#include <string.h>

enum { UNKNOWN = -1 };

/* Until either of these is lowered, every caller is current, and none is looked up. */
static atomic_int loaded_minor = CURRENT_MINOR, declared_minor = CURRENT_MINOR;
/* Where the client that gave declared_minor called from. */
static const void *_Atomic declarer;

void papillon_private_old_soname_loaded(int minor) { loaded_minor = minor; }

static const ElfW(Dyn) * dynamic_section(const struct dl_phdr_info *object) {
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            return (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    return NULL;
}

/* The x of the libpapi.so.7.x that it was linked with. */
static int linked_minor(const struct dl_phdr_info *object) {
    static const char stem[] = "libpapi.so.7.";
    const ElfW(Dyn) *first = dynamic_section(object), *entry;
    const char *strings = NULL;
    for (entry = first; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB) strings = (const char *)entry->d_un.d_ptr;
    if (!strings) return UNKNOWN;
    /* The loader relocates this entry only where the section is writable. */
    if (!object_holds(object, (uintptr_t)strings)) strings += object->dlpi_addr;
    for (entry = first; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED) continue;
        const char *name = strings + entry->d_un.d_val;
        if (strncmp(name, stem, strlen(stem)) == 0) return name[strlen(stem)] - '0';
    }
    return UNKNOWN;
}

struct client {
    const void *address;
    int linked_minor;
    bool is_declarer, is_this_library;
};

static int describe_if_holder(struct dl_phdr_info *object, size_t size, void *argument) {
    (void)size;
    struct client *client = argument;
    if (!object_holds(object, (uintptr_t)client->address)) return 0;
    client->linked_minor = linked_minor(object);
    client->is_declarer = object_holds(object, (uintptr_t)declarer);
    client->is_this_library = object_holds(object, (uintptr_t)&declarer);
    return 1;
}

static struct client client_at(const void *address) {
    struct client client = {address, UNKNOWN, address == declarer, false};
    dl_iterate_phdr(describe_if_holder, &client);
    return client;
}

int client_minor(const void *address) {
    int loaded = loaded_minor, declared = declared_minor;
    if (loaded == CURRENT_MINOR && declared == CURRENT_MINOR) return CURRENT_MINOR;
    struct client client = client_at(address);
    if (client.is_this_library) return CURRENT_MINOR;
    if (client.is_declarer && declared < CURRENT_MINOR) return declared;
    if (client.linked_minor != UNKNOWN) return client.linked_minor;
    if (client.is_declarer) return declared;
    /* It came through dlsym, or relies on another's link. The old structs are the smaller ones. */
    return declared < CURRENT_MINOR ? declared : loaded;
}

void client_declares(const void *address, int minor) {
    /* A current client's word does not displace an old one's. */
    if (minor >= CURRENT_MINOR && declared_minor < CURRENT_MINOR && !client_at(address).is_declarer)
        return;
    declarer = address;
    declared_minor = minor < CURRENT_MINOR ? minor : CURRENT_MINOR;
}
