#include "papi_report/reader.h"

#include "papi_report/words.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_READERS = 4, LARGEST_FILE_MIB = 512 };
static const long long PROGRESS_NANOSECONDS = 250000000;

struct job {
    const struct reader *reader;
    _Atomic size_t next;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t turn_ended;
    size_t turn;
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
    if (job->shows_progress)
        fprintf(stderr, "\rRead %zu of %zu files", job->turn, job->reader->count);
}

static void skip_file(struct job *job, const char *reason) {
    char *path = printable(job->reader->sources[job->turn].path), *why = printable(reason);
    erase_progress(job);
    tool_fail_later("skipped %s: %s", path, why);
    if (job->reader->skipped) json_object_set_new(job->reader->skipped, path, json_string(why));
    free(path);
    free(why);
}

static void *read_in_turns(void *context) {
    struct job *job = context;
    for (size_t mine; (mine = job->next++) < job->reader->count;) {
        struct report_file file = {.wants_visits = job->reader->wants_visits};
        struct stat status = {0};
        int descriptor = open(job->reader->sources[mine].path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        bool is_sound = read_bytes(descriptor, &file, &status);
        if (descriptor >= 0) close(descriptor);

        pthread_mutex_lock(&job->lock);
        while (job->turn != mine) pthread_cond_wait(&job->turn_ended, &job->lock);
        if (!is_sound || !job->reader->take(&file, mine, &status, job->reader->context))
            skip_file(job, file.damage);
        job->turn++;
        show_progress(job);
        pthread_cond_broadcast(&job->turn_ended);
        pthread_mutex_unlock(&job->lock);
        report_file_free(&file);
    }
    return NULL;
}

void read_files(const struct reader *reader) {
    struct job *job = &(struct job){reader, .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .turn_ended = PTHREAD_COND_INITIALIZER,
                                    .progress_due = PAPI_get_real_nsec() + PROGRESS_NANOSECONDS};
    cpu_set_t cpus;
    size_t wanted = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    pthread_t others[MOST_READERS - 1];
    size_t started = 0;
    while (started < COUNT_OF(others) && started + 1 < wanted && started + 1 < job->reader->count &&
           pthread_create(&others[started], NULL, read_in_turns, job) == 0)
        started++;
    read_in_turns(job);
    while (started > 0) pthread_join(others[--started], NULL);
    erase_progress(job);
}
