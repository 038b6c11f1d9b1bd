#include "events/event_memory.h"

#include "common/arena/arena.h"

#include <string.h>

static struct arena *arena;

void *event_memory_take(size_t size) { return arena_take(&arena, size); }

bool event_memory_copy_text(const char **text) {
    if (!*text || !**text) {
        *text = "";
        return true;
    }
    size_t size = strlen(*text) + 1;
    char *copy = event_memory_take(size);
    if (copy) *text = memcpy(copy, *text, size);
    return copy != NULL;
}

bool event_memory_copy_list(const char *const **list) {
    size_t count = 0;
    while ((*list)[count]) count++;
    const char **copy = event_memory_take((count + 1) * sizeof *copy);
    if (!copy) return false;
    for (size_t i = 0; i < count; i++) {
        copy[i] = (*list)[i];
        if (!event_memory_copy_text(&copy[i])) return false;
    }
    *list = copy;
    return true;
}

void event_memory_free(void) {
    arena_free(arena);
    arena = NULL;
}
