#include "measure/report_timeline.h"

#include "common/rounding.h"

#include <math.h>

bool report_has_levels(const struct plan *plan, const long long *growth) {
    for (size_t i = 0; i < plan->count; i++)
        if (isfinite(reading_level(plan, growth, i).mean)) return true;
    return false;
}

void report_write_levels(struct json *json, const struct plan *plan, const long long *growth) {
    json_open(json, "levels", '{');
    for (size_t i = 0; i < plan->count; i++) {
        struct level level = reading_level(plan, growth, i);
        if (!isfinite(level.mean)) continue;
        json_open(json, plan->events[i]->key, '{');
        json_number(json, "mean", level.mean);
        json_number(json, "peak", level.peak);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static long long nanoseconds(const struct report *report, long long ticks) {
    return nearest_integer((double)ticks * report->tick.nanoseconds);
}

static void write_values(struct json *json, const struct plan *plan, const long long *growth) {
    json_open(json, "values", '{');
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *event = plan->events[i];
        struct estimate value = reading_estimate(plan, growth, i);
        if (!isfinite(value.real)) continue;
        /* Many readers refuse an integer past the signed range. */
        if (event->data_type == PAPI_DATATYPE_FP64 || (value.bits < 0 && value.real > 0))
            json_number(json, event->key, value.real);
        else
            json_whole(json, event->key, value.bits);
    }
    json_close(json, '}');
}

/* Both ends are rounded alike, so that a visit stays inside the one around it. */
static void write_entry(struct json *json, const struct report *report,
                        const struct timeline_entry *entry) {
    if (!entry->record->is_written) return;
    long long start = nanoseconds(report, entry->start - report->run.began_ticks);
    json_open(json, NULL, '{');
    json_whole(json, "region", entry->record->id);
    json_whole(json, "start", start);
    json_whole(json, "length", nanoseconds(report, entry->end - report->run.began_ticks) - start);
    if (entry->count > 1) json_whole(json, "count", entry->count);
    if (entry->growth[AT_TICKS] != entry->end - entry->start)
        json_whole(json, "time", nanoseconds(report, entry->growth[AT_TICKS]));
    if (entry == entry->record->open_visit) json_whole(json, "open", 1);
    write_values(json, report->plan, entry->growth);
    if (report_has_levels(report->plan, entry->growth))
        report_write_levels(json, report->plan, entry->growth);
    json_close(json, '}');
}

void report_write_timeline(struct json *json, const struct report *report,
                           const struct thread_records *thread) {
    const struct timeline *timeline = thread->timeline;
    size_t count = thread->is_snapshot ? thread->entries_shown : timeline->count;
    json->flat_depth++;
    json_open(json, "timeline", '{');
    json_whole(json, "resolution_nsec", nanoseconds(report, timeline->resolution));
    json_open(json, "visits", '[');
    for (size_t i = 0; i < count; i++) write_entry(json, report, timeline_entry(timeline, i));
    for (const struct record *record = thread->first; record; record = record->next)
        if (record->is_open) write_entry(json, report, record->open_visit);
    json_close(json, ']');
    json_close(json, '}');
    json->flat_depth--;
}
