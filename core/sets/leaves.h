/* The natives that a set's members are computed from. Nearly every computed event is a weighted sum
 * of them, which needs no formula to be evaluated. */
#ifndef CORE_SETS_LEAVES_H
#define CORE_SETS_LEAVES_H

#include "sets/set.h"

/* The most leaves of a set that has_only_sums, so that its reads need no arrays of varying size. */
enum { MOST_SUMMED = 64 };

/* Appends a member's leaves, and those of its natives that are new. The arrays must have room. */
void set_add_leaves(struct set *set, struct member *member);

/* For a set that has_only_sums: gives each member's value for these counts of the natives. Returns
 * false if one is beyond 64 bits. */
static inline bool set_sum_leaves(const struct set *set, const long long *counts,
                                  long long *values) {
    const struct leaf *leaf = set->leaves;
    const long long *end = values + set->member_count;
    do {
        long long sum = counts[leaf->native];
        if (__builtin_expect(!leaf->is_member, 0)) {
            __extension__ __int128 wide = (__int128)sum * leaf->weight;
            for (; !leaf->ends_member; leaf++)
                wide += __extension__(__int128) counts[leaf[1].native] * leaf[1].weight;
            sum = (long long)wide;
            if (sum != wide) return false;
        }
        leaf++;
        *values++ = sum;
    } while (values < end);
    return true;
}

#endif
