/* Histograms of the addresses at which an event overflows. */
#ifndef CORE_SETS_PROFILE_H
#define CORE_SETS_PROFILE_H

#include <stdint.h>

struct profile;

/* Safe in a signal handler. */
void profile_record(struct profile *profile, uintptr_t address, long long samples);

#endif
