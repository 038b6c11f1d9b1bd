/* Memory that lasts until shutdown, as events do. Needs the library's lock. */
#ifndef CORE_EVENTS_LASTING_H
#define CORE_EVENTS_LASTING_H

#include <stdbool.h>
#include <stddef.h>

/* Returns zeroed memory, or NULL. */
void *lasting_take(size_t size);

/* Each points its argument at a lasting copy, and returns false if memory is out. A NULL text
 * becomes "". A list ends in NULL. */
bool lasting_text(const char **text);
bool lasting_list(const char *const **list);

void lasting_free(void);

#endif
