/* NVTX's ranges as the calling thread's regions. Ranges nest only within a domain, and those with
 * an id need not nest at all, while regions form a tree. So when a range ends under later ones,
 * those are ended and begun again outside it. Their counts stay whole, and they gain a visit. */
#ifndef TOOLS_NVTX_RANGES_H
#define TOOLS_NVTX_RANGES_H

#include <stdint.h>

/* Its name, or NULL for the default one. Equal names have one address. */
typedef const char *domain_t;

void ranges_prepare(void);

/* Both return the range's depth in its domain, from 0 on, or -1 for a failure. */
int range_push(domain_t domain, const char *message);
int range_pop(domain_t domain);

/* Returns an id, or 0 for a failure. A range that another thread ends is left out, since its own
 * thread's counters cannot be read at that moment. */
uint64_t range_start(domain_t domain, const char *message);
void range_end(uint64_t id);

#endif
