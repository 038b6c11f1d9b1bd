#include "common/arena/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 8192 };

struct arena {
    struct arena *older;
    size_t words_left;
    void *words[];
};

void *arena_take(struct arena **arena, size_t size) {
    size_t words = (size + sizeof(void *) - 1) / sizeof(void *);
    if (!*arena || (*arena)->words_left < words) {
        size_t room = words + BLOCK_BYTES / sizeof(void *);
        struct arena *block = malloc(sizeof *block + room * sizeof(void *));
        if (!block) return NULL;
        *block = (struct arena){*arena, room};
        *arena = block;
    }
    (*arena)->words_left -= words;
    return memset((*arena)->words + (*arena)->words_left, 0, size);
}

char *arena_format(struct arena **arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_take(arena, (size_t)length + 1);
    if (!text) return NULL;
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena) {
    while (arena) {
        struct arena *older = arena->older;
        free(arena);
        arena = older;
    }
}
