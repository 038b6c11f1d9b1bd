/* What this process holds. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_RESOURCES_H
#define TOOLS_PAPI_PLUGIN_CHECK_RESOURCES_H

enum resource {
    HEAP_BLOCKS,
    DESCRIPTORS,
    DESCRIPTORS_KEPT_ON_EXEC,
    FILE_MAPPINGS,
    THREADS,
    RESOURCE_COUNT
};

struct holdings {
    long of[RESOURCE_COUNT];
};

struct holdings holdings_now(void);

/* How often the calling thread has allocated. */
long allocation_count(void);

/* Breaks the clause if each call of `round` leaves more taken. `what` names its operations. */
void check_rounds_take_nothing(void (*round)(void), int rounds, const char *what);

#endif
