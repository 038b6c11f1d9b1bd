#include "papi_report/sources.h"

#include "papi_report/origins.h"
#include "papi_report/reader.h"

#include <stdlib.h>

/* One run that is being put together. */
struct assembly {
    struct merger merger, by_name;
    struct origins origins;
};

struct job {
    const struct reading_settings *settings;
    const char *name;
    struct source *sources;
    size_t count;
    json_t *seen_files;
    struct assembly *assemblies;
    size_t assembly_count;
};

/* A copy of one of our files is known by its contents; PAPI's only if it is the very same file. */
static bool is_new(struct job *job, struct report_file *file, size_t position,
                   const struct stat *status) {
    const struct thread *first = file->thread_count > 0 ? file->threads : NULL;
    char *identity =
        file->run && file->host
            ? tool_format("%s\n%s\n%lld %lld %a", file->run, file->host, file->pid, file->rank,
                          first && first->count > 0 ? first->records->nanoseconds : 0)
            : tool_format("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    const json_t *earlier = json_object_get(job->seen_files, identity);
    if (earlier)
        damaged(file, "it repeats %s", job->sources[json_integer_value(earlier)].path);
    else
        json_object_set_new_nocheck(job->seen_files, identity, json_integer((json_int_t)position));
    free(identity);
    return !earlier;
}

static struct assembly *assembly_at(struct job *job, size_t repeat) {
    if (repeat < job->assembly_count) return &job->assemblies[repeat];
    job->assemblies = with_room(job->assemblies, job->assembly_count, sizeof *job->assemblies);
    struct assembly *assembly = &job->assemblies[job->assembly_count++];
    const struct merge_settings *merging = &job->settings->merging;
    *assembly = (struct assembly){.merger = {.run = run_new(job->name), .settings = *merging}};
    if (job->settings->wants_by_name && !merging->is_flat) {
        assembly->by_name.run = assembly->merger.run->by_name = run_new(job->name);
        assembly->by_name.settings = (struct merge_settings){merging->groups, .is_flat = true};
        assembly->by_name.settings.groups.only_topdown = true;
    }
    return assembly;
}

static bool add_file(struct job *job, size_t repeat, struct report_file *file, size_t position) {
    struct assembly *assembly = assembly_at(job, repeat);
    struct run *run = assembly->merger.run;
    long long per_node = job->settings->ranks_per_node;
    char *host = file->host ? tool_format("%s", file->host)
                 : per_node ? tool_format("node %lld", file->rank / per_node)
                            : tool_format("rank %lld", file->rank);
    size_t bin = position * MOST_BINS / job->count, ranks = run->rank_count;
    bool is_merged = merge_file(&assembly->merger, file, host, bin);
    if (is_merged && run->by_name) merge_file(&assembly->by_name, file, host, bin);
    free(host);
    if (!is_merged) return false;
    run->lacks_hosts |= !file->host && !per_node;
    origins_add(&assembly->origins, run, file);
    if (!file->has_timeline) return true;
    struct place place = run->places[assembly->merger.rank_place];
    place.pid = file->pid;
    place.is_further_process = run->rank_count == ranks;
    run->timed_files = with_room(run->timed_files, run->timed_file_count, sizeof *run->timed_files);
    run->timed_files[run->timed_file_count++] =
        (struct timed_file){tool_format("%s", job->sources[position].path), place};
    return true;
}

static bool add_repeats(struct job *job, struct report_file *file, size_t repeats,
                        size_t position) {
    struct report_file one = *file;
    one.threads = tool_allocate(file->thread_count, sizeof *one.threads);
    bool is_sound = true;
    for (size_t repeat = 0; repeat < repeats && is_sound; repeat++) {
        for (size_t i = 0; i < file->thread_count; i++)
            one.threads[i] = (struct thread){file->threads[i].ordinal,
                                             file->threads[i].records + repeat, .count = 1};
        one.cut_short = repeat + 1 == repeats ? file->cut_short : NULL;
        is_sound = add_file(job, repeat, &one, position) || damaged(file, "%s", one.damage);
    }
    free(one.threads);
    return is_sound;
}

static bool take_file(struct report_file *file, size_t position, const struct stat *status,
                      void *context) {
    struct job *job = context;
    long long number = job->sources[position].number;
    if (file->rank < 0 && file->run) file->rank = 0;
    if (file->rank < 0) file->rank = number < 0 ? (long long)position : number;
    if (job->settings->only_rank >= 0 && file->rank != job->settings->only_rank) return true;
    if (!is_new(job, file, position, status)) return false;
    size_t repeats = job->settings->splits_repeats ? repeats_in(file) : 1;
    return repeats > 1 ? add_repeats(job, file, repeats, position)
                       : add_file(job, 0, file, position);
}

static void protect_sources(const struct job *job) {
    struct stat output, source;
    if (!job->settings->output || stat(job->settings->output, &output) != 0) return;
    for (size_t i = 0; i < job->count; i++)
        if (stat(job->sources[i].path, &source) == 0 && source.st_dev == output.st_dev &&
            source.st_ino == output.st_ino)
            tool_fail("%s is one of the reports, and is not overwritten", job->settings->output);
}

static struct run *finish(struct assembly *assembly, const struct reading_settings *settings) {
    struct run *run = assembly->merger.run;
    if (run->file_count == 0 && settings->only_rank >= 0)
        tool_fail("%s has no report of rank %lld", run->source, settings->only_rank);
    if (run->file_count == 0) tool_fail("%s has no sound report", run->source);
    merge_finish(&assembly->merger);
    origins_finish(&assembly->origins, run, settings->only_rank < 0);
    if (!run->by_name) return run;
    merge_finish(&assembly->by_name);
    run->by_name->launched_ranks = run->launched_ranks;
    return run;
}

void read_runs(const char *const *paths, size_t count, const struct reading_settings *settings,
               struct runs *runs) {
    struct job job = {settings, paths[0], .seen_files = json_object()};
    job.sources = list_sources(paths, count, &job.count);
    protect_sources(&job);
    json_t *skipped = assembly_at(&job, 0)->merger.run->skipped;
    read_files(&(struct reader){job.sources, job.count, false, take_file, &job, skipped});
    for (size_t i = 0; i < job.assembly_count; i++) {
        struct run *run = finish(&job.assemblies[i], settings);
        run->lacks_files |= json_object_size(skipped) > 0;
        runs->items = with_room(runs->items, runs->count, sizeof *runs->items);
        runs->items[runs->count++] = run;
    }
    sources_free(job.sources, job.count);
    free(job.assemblies);
    json_decref(job.seen_files);
}

void runs_free(struct runs *runs) {
    for (size_t i = 0; i < runs->count; i++) run_free(runs->items[i]);
    free(runs->items);
}

struct timeline_job {
    const struct run *run;
    take_timeline_fn *take;
    void *context;
};

static bool take_timeline(struct report_file *file, size_t position, const struct stat *status,
                          void *context) {
    (void)status;
    const struct timeline_job *job = context;
    job->take(file, job->run->timed_files[position].place, job->context);
    return true;
}

void read_timelines(const struct run *run, take_timeline_fn *take, void *context) {
    struct source *sources = tool_allocate(run->timed_file_count, sizeof *sources);
    for (size_t i = 0; i < run->timed_file_count; i++) sources[i].path = run->timed_files[i].path;
    read_files(&(struct reader){sources, run->timed_file_count, true, take_timeline,
                                &(struct timeline_job){run, take, context}, NULL});
    free(sources);
}
