/* Timing the library's calls. */
#ifndef COMMON_COST_OPERATIONS_H
#define COMMON_COST_OPERATIONS_H

#include "common/command/tool.h"
#include "common/cost/samples.h"

enum { MOST_EVENTS = 512, MOST_ITERATIONS = 100000000 };

typedef enum { EMPTY_LOOP, START_STOP, READ, READ_TS, ACCUM, RESET, OPERATION_COUNT } operation_t;

/* Such as "PAPI_read". */
extern const char *const operation_names[OPERATION_COUNT];

/* Fills `samples` with the cycles of PAPI_get_real_cyc that each call took. The set is stopped
 * before and after. */
void time_operation(operation_t operation, int set, samples_t samples);

int new_set(void);
void free_set(int set);

#endif
