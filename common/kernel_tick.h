/* The kernel moves multiplexed events on by one group at each of its ticks. */
#ifndef COMMON_KERNEL_TICK_H
#define COMMON_KERNEL_TICK_H

/* In nanoseconds. */
enum { USUAL_TICK = 4000000, LONGEST_TICK = 10000000 };

#endif
