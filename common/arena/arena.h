/* Memory that is freed all at once. An empty arena is a null pointer. */
#ifndef COMMON_ARENA_ARENA_H
#define COMMON_ARENA_ARENA_H

#include <stddef.h>

struct arena;

/* Each returns NULL when memory is out. The first gives zeroed memory. */
void *arena_take(struct arena **arena, size_t size);
char *arena_format(struct arena **arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void arena_free(struct arena *arena);

#endif
