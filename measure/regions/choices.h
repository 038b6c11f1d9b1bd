/* What the user's variables ask of regions. */
#ifndef MEASURE_REGIONS_CHOICES_H
#define MEASURE_REGIONS_CHOICES_H

#include <stdbool.h>

#define REGIONS_PREFIX "PAPI-HL"

extern struct choices {
    bool is_off, is_multiplexed, keeps_each_visit, has_timeline, prints_report, is_verbose;
    double checkpoint_seconds; /* 0 for no checkpoints and no signal handlers */
} choices;

void choices_read(void);

/* Just that one, which papi_stat follows too. */
double choices_checkpoint_seconds(void);

/* Returns the variable's value from its first item on, or "". */
const char *choices_list(const char *variable);

#endif
