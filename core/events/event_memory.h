/* Memory that lasts until shutdown, as events do. Needs the library's lock. */
#ifndef CORE_EVENTS_EVENT_MEMORY_H
#define CORE_EVENTS_EVENT_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Returns zeroed memory, or NULL. */
void *event_memory_take(size_t size);

/* Each points its argument at a copy there, and returns false if memory is out. A NULL text
 * becomes "". A list ends in NULL. */
bool event_memory_copy_text(const char **text);
bool event_memory_copy_list(const char *const **list);

void event_memory_free(void);

#endif
