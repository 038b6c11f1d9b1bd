#include "compat/sonames/layout_7_0.h"

#include "base/error.h"
#include "base/lock.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* 7.2 put one modifier ahead of PAPI_PRESET_ENUM_AVAIL, and two more after PAPI_PRESET_ENUM_FP. */
int modifier_from_7_0(int modifier) {
    if (modifier <= PAPI_ENUM_FIRST || modifier > PAPI_NTV_ENUM_GROUPS) return modifier;
    return modifier + 1 <= PAPI_PRESET_ENUM_FP ? modifier + 1 : modifier + 3;
}

void event_info_to_7_0(const PAPI_event_info_t *info, void *old_info) {
    memcpy(old_info, info, offsetof(PAPI_event_info_t, num_quals));
    /* A category's bit is numbered after its modifier. */
    unsigned categories = info->event_type >> 1;
    memcpy((char *)old_info + offsetof(PAPI_event_info_t, event_type), &categories,
           sizeof categories);
}

#define AT(field) offsetof(PAPI_component_info_t, field)

/* The stretches of the current struct that the older one has, each aligned as it was there. */
struct component_info_7_0 {
    char texts[AT(partially_disabled_reason)];
    _Alignas(int) char numbers[AT(component_type) + sizeof(int) - AT(initialized)];
    _Alignas(char *) char rest[sizeof(PAPI_component_info_t) - AT(pmu_names)];
};

static struct copy {
    struct component_info_7_0 info;
    int component;
    struct copy *next;
} * copies;

/* Another thread may be reading the copy, so what has not changed is not written. */
static void update(char *part, size_t size, const PAPI_component_info_t *info, size_t offset) {
    const char *current = (const char *)info + offset;
    if (memcmp(part, current, size) != 0) memcpy(part, current, size);
}

static struct copy *copy_of(int component) {
    for (struct copy *copy = copies; copy; copy = copy->next)
        if (copy->component == component) return copy;
    struct copy *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    *copy = (struct copy){.component = component, .next = copies};
    return copies = copy;
}

const void *component_info_to_7_0(const PAPI_component_info_t *info) {
    if (!info) return NULL;
    lock_acquire();
    struct copy *copy = copy_of(info->CmpIdx);
    struct component_info_7_0 *old = copy ? &copy->info : NULL;
    if (old) {
        update(old->texts, sizeof old->texts, info, 0);
        update(old->numbers, sizeof old->numbers, info, AT(initialized));
        update(old->rest, sizeof old->rest, info, AT(pmu_names));
    }
    lock_release();
    if (!old) fail_no_memory();
    return old;
}

void refresh_component_infos_7_0(const PAPI_component_info_t *current(int component)) {
    lock_acquire();
    for (const struct copy *copy = copies; copy; copy = copy->next)
        if (copy->component < PAPI_num_components())
            component_info_to_7_0(current(copy->component));
    lock_release();
}
