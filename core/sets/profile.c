#include "sets/profile.h"

#include "base/error.h"
#include "sets/overflow.h"

#include <stdlib.h>
#include <string.h>

enum { SCALE_BITS = 17, CATCH_ALL_SCALE = 2, MAX_REGIONS = 65536 };

struct profile {
    int flags;
    size_t bucket_size, region_count;
    unsigned random_state;
    PAPI_sprofil_t regions[];
};

static bool is_catch_all(const PAPI_sprofil_t *region) {
    return !region->pr_off && region->pr_scale == CATCH_ALL_SCALE;
}

static void *find_bucket(const struct profile *profile, uintptr_t address) {
    void *catch_all = NULL;
    for (const PAPI_sprofil_t *at = profile->regions; at < profile->regions + profile->region_count;
         at++) {
        uint64_t scaled;
        if (is_catch_all(at))
            catch_all = at->pr_base;
        else if (address >= (uintptr_t)at->pr_off &&
                 !__builtin_mul_overflow(address - (uintptr_t)at->pr_off, at->pr_scale, &scaled) &&
                 scaled >> SCALE_BITS < at->pr_size / profile->bucket_size)
            return (char *)at->pr_base + (scaled >> SCALE_BITS) * profile->bucket_size;
    }
    return catch_all;
}

static uint64_t load(const void *bucket, size_t size) {
    return size == 2   ? *(const uint16_t *)bucket
           : size == 4 ? *(const uint32_t *)bucket
                       : *(const uint64_t *)bucket;
}

/* A full bucket stays full: wrapping would show the hottest address as a cold one. */
static void store(void *bucket, size_t size, uint64_t value) {
    if (size == 2)
        *(uint16_t *)bucket = value > UINT16_MAX ? UINT16_MAX : (uint16_t)value;
    else if (size == 4)
        *(uint32_t *)bucket = value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
    else
        *(uint64_t *)bucket = value;
}

void profile_record(struct profile *profile, uintptr_t address, long long samples) {
    void *bucket = find_bucket(profile, address);
    if (!bucket) return;
    uint64_t count = load(bucket, profile->bucket_size);
    unsigned chance = (unsigned)rand_r(&profile->random_state) & UINT16_MAX;
    if ((profile->flags & PAPI_PROFIL_RANDOM) && chance <= UINT16_MAX / 4) return;
    if ((profile->flags & PAPI_PROFIL_COMPRESS) && chance < count) return;
    store(bucket, profile->bucket_size, count + (uint64_t)samples);
}

static int bucket_size_for(int flags, size_t *size) {
    const int known = PAPI_PROFIL_RANDOM | PAPI_PROFIL_WEIGHTED | PAPI_PROFIL_COMPRESS |
                      PAPI_PROFIL_BUCKETS | PAPI_PROFIL_FORCE_SW;
    if (flags & (PAPI_PROFIL_DATA_EAR | PAPI_PROFIL_INST_EAR))
        return failure(PAPI_ENOSUPP, "no component has event address registers");
    int buckets = flags & PAPI_PROFIL_BUCKETS;
    if ((flags & ~known) || (buckets & (buckets - 1)))
        return failure(PAPI_EINVAL,
                       "the flags must be PAPI_PROFIL_*, with one bucket size at most");
    *size = buckets == PAPI_PROFIL_BUCKET_64 ? 8 : buckets == PAPI_PROFIL_BUCKET_32 ? 4 : 2;
    return PAPI_OK;
}

/* Programs give the catch-all's size as 1, meaning one bucket. */
static bool has_bucket(const PAPI_sprofil_t *region, size_t bucket_size) {
    return region->pr_base &&
           (region->pr_size >= bucket_size || (region->pr_size == 1 && is_catch_all(region)));
}

static int create_profile(const PAPI_sprofil_t *regions, int count, int flags,
                          struct profile **profile) {
    size_t bucket_size;
    int result = bucket_size_for(flags, &bucket_size);
    if (result != PAPI_OK) return result;
    if (!regions || count < 1 || count > MAX_REGIONS)
        return failure(PAPI_EINVAL, "give 1 to %d regions", MAX_REGIONS);
    for (int i = 0; i < count; i++)
        if (!has_bucket(&regions[i], bucket_size))
            return failure(PAPI_EINVAL, "region %d has no room for a bucket", i);
    *profile = malloc(sizeof **profile + (size_t)count * sizeof *regions);
    if (!*profile) return fail_no_memory();
    **profile = (struct profile){flags, bucket_size, (size_t)count, 1};
    memcpy((*profile)->regions, regions, (size_t)count * sizeof *regions);
    return PAPI_OK;
}

int PAPI_sprofil(PAPI_sprofil_t *regions, int count, int handle, int code, int threshold,
                 int flags) {
    struct watch watch = {.threshold = threshold, .polled = flags & PAPI_PROFIL_FORCE_SW};
    int result = threshold > 0 ? create_profile(regions, count, flags, &watch.profile) : PAPI_OK;
    return result == PAPI_OK ? watch_event(handle, code, watch) : result;
}

int PAPI_profil(void *buckets, unsigned size, vptr_t offset, unsigned scale, int handle, int code,
                int threshold, int flags) {
    return PAPI_sprofil(&(PAPI_sprofil_t){buckets, size, offset, scale}, 1, handle, code, threshold,
                        flags);
}
