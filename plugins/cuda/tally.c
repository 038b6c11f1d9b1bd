#include "cuda/tally.h"

#include "common/rounding.h"
#include "cuda/event.h"

#include <math.h>

enum role { TOTAL, WITNESS, OF_INTERVAL };

static bool has_role(const papi_event_t *event, enum role role) {
    if (role == WITNESS)
        return event->kind == PAPI_KIND_MAXIMUM || event->kind == PAPI_KIND_MINIMUM;
    return (event->kind == PAPI_KIND_COUNTER) == (role == TOTAL);
}

static void append(struct tally *tally, const papi_set_t *set, int device, enum role role) {
    for (size_t i = 0; i < set->count; i++) {
        union event_id id = id_of(set->events[i]);
        if (id.device != device || !has_role(set->events[i], role)) continue;
        struct tally_entry *entry = &tally->entries[tally->count];
        entry->position = i;
        tally->names[tally->count++] =
            metric_name(id, role == WITNESS ? ".sum" : NULL, entry->name);
    }
}

int tally_make(struct tally *tally, const papi_set_t *set, int device) {
    tally->names = calloc(2 * set->count, sizeof *tally->names);
    tally->entries = calloc(2 * set->count, sizeof *tally->entries);
    if (!tally->names || !tally->entries) return set->host->fail(PAPI_ENOMEM, "out of memory");
    append(tally, set, device, TOTAL);
    tally->first_witness = tally->count;
    append(tally, set, device, WITNESS);
    tally->first_of_interval = tally->count;
    append(tally, set, device, OF_INTERVAL);
    tally_begin_interval(tally);
    return PAPI_OK;
}

void tally_free(struct tally *tally) {
    combiner_close(&tally->combiner);
    free(tally->names);
    free(tally->entries);
}

void tally_begin_interval(struct tally *tally) {
    combiner_clear(&tally->combiner);
    for (size_t i = tally->first_witness; i < tally->count; i++) {
        tally->entries[i].whole = 0;
        tally->entries[i].real = i < tally->first_of_interval ? 0 : NAN;
    }
}

/* Counters with `sass` in their names are code that CUPTI puts into kernels, so a range without a
 * kernel may have no value for them. */
static double or_zero_if_idle(const char *name, double value) {
    return isnan(value) && strstr(name, "_sass_") ? 0 : value;
}

static double total_of(const struct tally_entry *entry) {
    return (double)entry->whole + entry->real;
}

static int add_to_total(const papi_host_t *host, struct tally_entry *entry, double value) {
    value = or_zero_if_idle(entry->name, value);
    if (!(value > -0x1p63 && value < 0x1p63))
        return host->fail(PAPI_ECMP,
                          "the GPU gave no count for %s; a MIG instance or a virtual GPU lacks the "
                          "counters of units that it shares",
                          entry->name);
    long long whole = nearest_integer(entry->real + value);
    entry->whole += (uint64_t)whole;
    entry->real += value - (double)whole;
    return PAPI_OK;
}

static int evaluate_interval(const papi_host_t *host, struct tally *tally,
                             const struct profiler *profiler, double *values) {
    size_t first = tally->first_witness;
    int result = profiler_evaluate(host, profiler, tally->combiner.image, tally->names + first,
                                   tally->count - first, values + first);
    for (size_t i = first; i < tally->first_of_interval && result == PAPI_OK; i++) {
        double sum = total_of(&tally->entries[i]);
        double combined = or_zero_if_idle(tally->names[i], values[i]);
        if (!(fabs(combined - sum) <= 1 + 1e-9 * sum))
            result = host->fail(PAPI_ECMP,
                                "libnvperf_host makes %.0f of reads of %s that add up to %.0f, so "
                                "its minimum and maximum are unknown; count the sum or the mean",
                                combined, tally->names[i], sum);
    }
    for (size_t i = tally->first_of_interval; i < tally->count && result == PAPI_OK; i++)
        tally->entries[i].real = values[i];
    return result;
}

int tally_add_range(const papi_host_t *host, struct tally *tally, const struct profiler *profiler) {
    double values[tally->count];
    int result = profiler_evaluate(host, profiler, profiler->image, tally->names,
                                   tally->first_of_interval, values);
    for (size_t i = 0; i < tally->first_of_interval && result == PAPI_OK; i++)
        result = add_to_total(host, &tally->entries[i], values[i]);
    if (result != PAPI_OK || tally->first_of_interval == tally->count) return result;
    result = combiner_add(host, &tally->combiner, profiler->image);
    return result == PAPI_OK ? evaluate_interval(host, tally, profiler, values) : result;
}

void tally_give(const struct tally *tally, const papi_set_t *set, papi_sample_t *samples) {
    for (size_t i = 0; i < tally->count; i++) {
        if (i >= tally->first_witness && i < tally->first_of_interval) continue;
        const struct tally_entry *entry = &tally->entries[i];
        papi_sample_t *sample = &samples[entry->position];
        double real = total_of(entry);
        if (!isfinite(real))
            *sample = PAPI_SAMPLE_UNAVAILABLE;
        else if (set->events[entry->position]->data_type == PAPI_DATATYPE_FP64)
            memcpy(&sample->value, &real, sizeof real);
        else
            sample->value =
                i < tally->first_witness ? entry->whole : (uint64_t)nearest_integer(real);
    }
}
