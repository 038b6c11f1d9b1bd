/* What Papillon adds to PAPI_hl_*: see docs/regions.md. */
#ifndef PAPILLON_REGIONS_H
#define PAPILLON_REGIONS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Writes the report of all threads' regions now, as a checkpoint: open regions count up to this
 * moment, and go on. Before the first region it does nothing. Safe in a signal handler. */
int papillon_regions_write(void);

/* Ends the calling thread's innermost region, and leaves this visit out of its counts. The report
 * has it as unfinished. Returns PAPI_EINVAL if no region is open. */
int papillon_region_cancel(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
