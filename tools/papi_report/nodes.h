/* Counts a node-wide event once for each node, or for each device, however many ranks saw it. */
#ifndef TOOLS_PAPI_REPORT_NODES_H
#define TOOLS_PAPI_REPORT_NODES_H

#include "papi_report/columns.h"

/* Of two that saw one counter, the one that watched it longer stands for both. Of
 * extremes, the greater extreme does. */
void keep_better_coverage(struct amount *kept, const struct amount *other,
                          const struct column *column);

/* Takes what one process on `node` saw in the region. */
void nodes_offer(struct run *run, struct region *region, const struct amounts *amounts,
                 const struct links *links, uint32_t node);

/* After the last process. With `has_samples`, the region's are those of its nodes, and get the sums
 * of their devices. */
void nodes_finish(const struct run *run, struct region *region, bool has_samples);

/* Where the sample of that place is, or would go. */
size_t sample_position(const struct region *region, uint32_t place);

#endif
