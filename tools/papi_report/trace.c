#include "papi_report/trace.h"

#include "papi_report/export.h"
#include "papi_report/sources.h"
#include "papi_report/timeline.h"

#include <math.h>
#include <stdlib.h>

/* Starts and lengths are rounded apart, so two ends that were one may differ by this much. */
static const double ROUNDING_NANOSECONDS = 2;

/* Perfetto drops a slice that overlaps another of its track without lying inside it, as the merged
 * visits of two siblings can. A thread has as many tracks as that takes. */
struct track {
    long long id;
    const struct visit **enclosing; /* of the last slice, and that slice itself */
    size_t depth;
};

struct tracer {
    const struct view *view;
    const struct groups *groups;
    struct json json;
    long long process_id, track_count; /* ours, since pids repeat across nodes */

    const struct timeline *timeline;
    const struct thread *thread;
    struct track *tracks;
    size_t count;
};

static void begin_event(struct tracer *tracer, const char *phase, const char *name,
                        long long track) {
    json_open(&tracer->json, NULL, '{');
    json_text(&tracer->json, "name", name);
    json_text(&tracer->json, "ph", phase);
    write_number(&tracer->json, "pid", tracer->process_id);
    if (track > 0) write_number(&tracer->json, "tid", track);
}

/* Takes `name`, which came from malloc. */
static void write_name(struct tracer *tracer, long long track, char *name) {
    begin_event(tracer, "M", track > 0 ? "thread_name" : "process_name", track);
    json_open(&tracer->json, "args", '{');
    json_text(&tracer->json, "name", name);
    json_close(&tracer->json, '}');
    json_close(&tracer->json, '}');
    free(name);
}

static double end_of(const struct visit *visit) { return visit->start + visit->length; }

/* Puts the visit on the track if it fits there, and then removes any overlap from rounding. */
static bool enter(struct track *track, struct visit *visit) {
    double start = visit->start, end = end_of(visit);
    const struct visit *outer;
    for (; (outer = track->depth > 0 ? track->enclosing[track->depth - 1] : NULL); track->depth--) {
        bool is_parent = outer->record == visit->record->parent;
        if (is_parent && end <= end_of(outer) + ROUNDING_NANOSECONDS) break;
        if (end_of(outer) > visit->start + ROUNDING_NANOSECONDS) return false;
        start = fmax(start, end_of(outer));
    }
    if (outer) end = fmin(end, end_of(outer));
    visit->start = fmin(start, end);
    visit->length = end - visit->start;
    track->enclosing = with_room(track->enclosing, track->depth, sizeof *track->enclosing);
    track->enclosing[track->depth++] = visit;
    return true;
}

static long long track_for(struct tracer *tracer, struct visit *visit) {
    for (size_t i = 0; i < tracer->count; i++)
        if (enter(&tracer->tracks[i], visit)) return tracer->tracks[i].id;
    tracer->tracks = with_room(tracer->tracks, tracer->count, sizeof *tracer->tracks);
    struct track *track = &tracer->tracks[tracer->count++];
    *track = (struct track){.id = ++tracer->track_count};
    write_name(tracer, track->id,
               tool_format("thread %lld%s", tracer->thread->ordinal,
                           tracer->count > 1 ? ", overlapping" : ""));
    enter(track, visit);
    return track->id;
}

static void write_microseconds(struct json *json, const char *key, double nanoseconds) {
    write_number(json, key, roundl(nanoseconds) / 1000);
}

static void write_visit(struct tracer *tracer, struct visit *visit, struct amounts *amounts) {
    struct json *json = &tracer->json;
    long long track = track_for(tracer, visit);
    begin_event(tracer, "X", visit->record->name, track);
    write_microseconds(json, "ts", tracer->timeline->offset + visit->start);
    write_microseconds(json, "dur", visit->length);
    amounts_of_visit(tracer->timeline, visit, amounts);
    evaluate_metrics(tracer->timeline->run, amounts, INCLUSIVE);
    json_open(json, "args", '{');
    for (size_t i = 0; i < tracer->view->column_count; i++) {
        const struct column *column = tracer->timeline->columns[i];
        if (!column || column->kind <= KIND_VISITS) continue;
        const double *value = amounts->in[column->position].value;
        if (isfinite(value[INCLUSIVE])) write_number(json, column->name, value[INCLUSIVE]);
        if (column->kind != KIND_EVENT || !isfinite(value[PEAK])) continue;
        char *key = tool_format("%s peak", column->name);
        write_number(json, key, value[PEAK]);
        free(key);
    }
    if (visit->count > 1) write_number(json, "merged visits", visit->count);
    if (visit->count > 1) write_microseconds(json, "microseconds inside", visit->nanoseconds);
    if (visit->was_open) json_literal(json, "still open", "true");
    json_close(json, '}');
    json_close(json, '}');
}

/* A parent has the lower id. */
static int earliest_first(const void *one, const void *other) {
    const struct visit *a = one, *b = other;
    return a->start != b->start ? ORDER_OF(a->start, b->start)
                                : ORDER_OF(a->record->id, b->record->id);
}

static void write_thread(struct tracer *tracer, const struct thread *thread) {
    if (thread->visit_count == 0) return;
    struct amounts *amounts = amounts_widen(NULL, tracer->timeline->run->column_count);
    size_t *depths = tool_allocate(thread->count, sizeof *depths);
    for (size_t i = 0; i < thread->count; i++)
        if (thread->records[i].parent)
            depths[i] = 1 + depths[thread->records[i].parent - thread->records];
    qsort(thread->visits, thread->visit_count, sizeof *thread->visits, earliest_first);
    tracer->thread = thread;
    for (size_t i = 0; i < thread->visit_count; i++)
        if (depths[thread->visits[i].record - thread->records] < tracer->view->depth)
            write_visit(tracer, &thread->visits[i], amounts);
    while (tracer->count > 0) free(tracer->tracks[--tracer->count].enclosing);
    free(depths);
    free(amounts);
}

static void write_process(struct report_file *file, struct place process, void *context) {
    struct tracer *tracer = context;
    struct timeline timeline = timeline_open(tracer->view, file, tracer->groups);
    tracer->timeline = &timeline;
    /* Perfetto takes a track whose id is a process's for that process's first thread. */
    tracer->process_id = tracer->track_count + 1;
    write_name(tracer, 0,
               tool_format("rank %lld (pid %lld on %s)", process.rank, process.pid, process.host));
    for (size_t i = 0; i < file->thread_count; i++) write_thread(tracer, &file->threads[i]);
    if (tracer->track_count < tracer->process_id) tracer->track_count++;
    tracer->timeline = NULL;
    timeline_close(&timeline);
}

void export_trace(const struct view *view, const struct groups *groups) {
    struct tracer tracer = {view, groups, .json = {.stream = stdout, .flat_depth = 2}};
    json_open(&tracer.json, NULL, '{');
    json_open(&tracer.json, "traceEvents", '[');
    read_timelines(view->run, write_process, &tracer);
    json_close(&tracer.json, ']');
    json_text(&tracer.json, "displayTimeUnit", "ms");
    json_open(&tracer.json, "otherData", '{');
    write_run(&tracer.json, view->run);
    json_close(&tracer.json, '}');
    json_close(&tracer.json, '}');
    free(tracer.tracks);
}
