#include "events/lasting.h"

#include "common/arena/arena.h"

#include <string.h>

static struct arena *arena;

void *lasting_take(size_t size) { return arena_take(&arena, size); }

bool lasting_text(const char **text) {
    if (!*text || !**text) {
        *text = "";
        return true;
    }
    size_t size = strlen(*text) + 1;
    char *copy = lasting_take(size);
    if (copy) *text = memcpy(copy, *text, size);
    return copy != NULL;
}

bool lasting_list(const char *const **list) {
    size_t count = 0;
    while ((*list)[count]) count++;
    const char **copy = lasting_take((count + 1) * sizeof *copy);
    if (!copy) return false;
    for (size_t i = 0; i < count; i++) {
        copy[i] = (*list)[i];
        if (!lasting_text(&copy[i])) return false;
    }
    *list = copy;
    return true;
}

void lasting_free(void) {
    arena_free(arena);
    arena = NULL;
}
