#include "papi_report/sources.h"

#include "papi_report/listing.h"
#include "papi_report/merge.h"
#include "papi_report/origins.h"
#include "papi_report/words.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_READERS = 4, LARGEST_FILE_MIB = 512 };
static const long long PROGRESS_NANOSECONDS = 250000000;

/* Readers parse files at the same time, and then take turns to merge them in the list's order, so
 * that the result never varies. */
struct job {
    const struct reading_settings *settings;
    struct source *sources;
    size_t count;
    _Atomic size_t next;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t turn_ended;
    size_t turn;
    struct merger merger;
    struct origins origins;
    json_t *seen_files;
    long long progress_due;
    bool shows_progress;
};

static bool read_bytes(int descriptor, struct report_file *file, struct stat *status) {
    if (descriptor < 0 || fstat(descriptor, status) != 0)
        return damaged(file, "%s", strerror(errno));
    if (!S_ISREG(status->st_mode)) return damaged(file, "it is not a regular file");
    if (status->st_size >> 20 >= LARGEST_FILE_MIB)
        return damaged(file, "it has %d MiB or more", LARGEST_FILE_MIB);
    size_t room = (size_t)status->st_size, size = 0;
    char *bytes = tool_resize(NULL, room, 1);
    ssize_t got = 0;
    while (size < room && (got = read(descriptor, bytes + size, room - size)) > 0)
        size += (size_t)got;
    bool is_sound =
        got < 0 ? damaged(file, "%s", strerror(errno)) : report_file_parse(file, bytes, size);
    free(bytes);
    return is_sound;
}

static void erase_progress(struct job *job) {
    if (job->shows_progress) fputs("\r\033[K", stderr);
    job->shows_progress = false;
}

static void show_progress(struct job *job) {
    long long now = PAPI_get_real_nsec();
    if (now < job->progress_due) return;
    job->progress_due = now + PROGRESS_NANOSECONDS;
    job->shows_progress = isatty(STDERR_FILENO);
    if (job->shows_progress) fprintf(stderr, "\rRead %zu of %zu files", job->turn, job->count);
}

/* A copy of one of our files is known by its contents; PAPI's only if it is the very same file. */
static bool is_new(struct job *job, struct report_file *file, const struct stat *status) {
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
        json_object_set_new_nocheck(job->seen_files, identity, json_integer((json_int_t)job->turn));
    free(identity);
    return !earlier;
}

static bool take_file(struct job *job, struct report_file *file, const struct stat *status) {
    long long number = job->sources[job->turn].number, per_node = job->settings->ranks_per_node;
    if (file->rank < 0 && file->run) file->rank = 0;
    if (file->rank < 0) file->rank = number < 0 ? (long long)job->turn : number;
    if (job->settings->only_rank >= 0 && file->rank != job->settings->only_rank) return true;
    if (!is_new(job, file, status)) return false;

    char *host = file->host ? tool_format("%s", file->host)
                 : per_node ? tool_format("node %lld", file->rank / per_node)
                            : tool_format("rank %lld", file->rank);
    bool is_merged = merge_file(&job->merger, file, host, job->turn * MOST_BINS / job->count);
    free(host);
    if (!is_merged) return false;
    job->merger.run->lacks_hosts |= !file->host && !per_node;
    origins_add(&job->origins, job->merger.run, file);
    return true;
}

static void skip_file(struct job *job, const char *reason) {
    char *path = printable(job->sources[job->turn].path), *why = printable(reason);
    erase_progress(job);
    tool_fail_later("skipped %s: %s", path, why);
    json_object_set_new(job->merger.run->skipped, path, json_string(why));
    free(path);
    free(why);
}

static void *read_files(void *context) {
    struct job *job = context;
    for (size_t mine; (mine = job->next++) < job->count;) {
        struct report_file file = {0};
        struct stat status = {0};
        int descriptor = open(job->sources[mine].path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        bool is_sound = read_bytes(descriptor, &file, &status);
        if (descriptor >= 0) close(descriptor);

        pthread_mutex_lock(&job->lock);
        while (job->turn != mine) pthread_cond_wait(&job->turn_ended, &job->lock);
        if (!is_sound || !take_file(job, &file, &status)) skip_file(job, file.damage);
        job->turn++;
        show_progress(job);
        pthread_cond_broadcast(&job->turn_ended);
        pthread_mutex_unlock(&job->lock);
        report_file_free(&file);
    }
    return NULL;
}

static void read_in_parallel(struct job *job) {
    cpu_set_t cpus;
    size_t wanted = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    pthread_t others[MOST_READERS - 1];
    size_t started = 0;
    while (started < COUNT_OF(others) && started + 1 < wanted && started + 1 < job->count &&
           pthread_create(&others[started], NULL, read_files, job) == 0)
        started++;
    read_files(job);
    while (started > 0) pthread_join(others[--started], NULL);
    erase_progress(job);
}

static void protect_sources(const struct job *job) {
    struct stat output, source;
    if (!job->settings->output || stat(job->settings->output, &output) != 0) return;
    for (size_t i = 0; i < job->count; i++)
        if (stat(job->sources[i].path, &source) == 0 && source.st_dev == output.st_dev &&
            source.st_ino == output.st_ino)
            tool_fail("%s is one of the reports, and is not overwritten", job->settings->output);
}

struct run *read_run(char *const *paths, size_t count, const struct reading_settings *settings) {
    struct run *run = run_new(paths[0]);
    struct job job = {settings,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .turn_ended = PTHREAD_COND_INITIALIZER,
                      .merger = {.run = run, .groups = &settings->groups},
                      .seen_files = json_object(),
                      .progress_due = PAPI_get_real_nsec() + PROGRESS_NANOSECONDS};
    job.sources = list_sources(paths, count, &job.count);
    protect_sources(&job);
    read_in_parallel(&job);
    merge_finish(&job.merger);
    if (run->file_count == 0 && settings->only_rank >= 0)
        tool_fail("%s has no report of rank %lld", run->source, settings->only_rank);
    if (run->file_count == 0) tool_fail("%s has no sound report", run->source);
    origins_finish(&job.origins, run, settings->only_rank < 0);

    for (size_t i = 0; i < job.count; i++) free(job.sources[i].path);
    free(job.sources);
    json_decref(job.seen_files);
    return run;
}
