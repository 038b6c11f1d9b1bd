/* Start and stop. Once a set is open, neither locks nor allocates. */
#ifndef CORE_SETS_SWITCHING_H
#define CORE_SETS_SWITCHING_H

#include "sets/set.h"

/* For a set that set_claim_stop has won. Its next PAPI_stop gives the outcome. */
void set_stop_at_thread_end(struct set *set);

#endif
