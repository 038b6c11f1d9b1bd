#include "papi_stat/result_file.h"

#include "common/ascii.h"
#include "common/command/tool.h"
#include "papi_stat/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail_to_write(const struct result_file *file) {
    tool_fail("cannot write %s: %s", file->path ? file->path : "to standard output",
              strerror(errno));
}

static bool is_open_as(const struct stat *file, int descriptor) {
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == file->st_dev &&
           open.st_ino == file->st_ino;
}

/* Such as a pipe, a terminal, or the log that /dev/stdout or /dev/fd/3 leads to. */
static bool is_shared(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || is_open_as(&file, STDOUT_FILENO) ||
                                      is_open_as(&file, STDERR_FILENO) ||
                                      ascii_after(path, "/dev/fd/") || ascii_after(path, "/proc/"));
}

/* out.json becomes out.3.json for rank 3. */
static char *path_for_rank(const char *name, const struct run *run) {
    const char *dot = strrchr(basename(name), '.');
    if (!dot || dot == basename(name)) dot = strchr(name, '\0');
    bool has_peers = run->ranks > 1 || (run->rank >= 0 && run->ranks < 0 && run->kind == RUN_JOB);
    if ((!has_peers && run->rank <= 0) || is_shared(name)) return tool_format("%s", name);
    return tool_format("%.*s.%ld%s", (int)(dot - name), name, run->rank, dot);
}

/* Writing nothing fails on a full device and on what is not open for writing. */
static void check_stream(const struct result_file *file) {
    struct pollfd stream = {fileno(file->stream), .events = POLLOUT};
    if (poll(&stream, 1, 0) > 0 && (stream.revents & POLLERR))
        errno = EPIPE;
    else if (isatty(stream.fd) || write(stream.fd, "", 0) == 0)
        return;
    fail_to_write(file);
}

/* An earlier job may have had more ranks. */
static void retire_further_ranks(const char *name, struct run run) {
    for (run.rank = run.ranks;; run.rank++) {
        struct result_file file = {.path = path_for_rank(name, &run), .is_plain = true};
        bool exists = access(file.path, F_OK) == 0;
        if (exists) result_file_retire(&file);
        free(file.path);
        if (!exists) return;
    }
}

struct result_file result_file_find(const char *name, const struct run *run) {
    struct result_file file = {.stream = name ? stdout : stderr};
    if (name && strcmp(name, "-") != 0) {
        file.path = path_for_rank(name, run);
        file.is_plain = !is_shared(file.path);
        if (file.is_plain && run->rank == 0 && run->ranks > 1 && !is_shared(name))
            retire_further_ranks(name, *run);
        file.stream = file.is_plain ? NULL : fopen(file.path, "ae");
        if (!file.is_plain && !file.stream) fail_to_write(&file);
    }
    if (name && file.stream) check_stream(&file);
    return file;
}

/* A trial write finds a full disk, a quota and `ulimit -f` now, and not when the run is over. */
void result_file_begin(struct result_file *file) {
    if (!file->is_plain) return;
    char trial[1024];
    memset(trial, '\n', sizeof trial);
    file->stream = fopen(file->path, "we");
    if (!file->stream) fail_to_write(file);
    int error = result_file_put(file, trial, sizeof trial, true) ? 0 : errno;
    if (result_file_put(file, "", 0, true) && !error) return;
    if (error) errno = error;
    fail_to_write(file);
}

static bool holds_results(const char *path) {
    char head[1024] = "";
    FILE *stream = fopen(path, "re");
    if (!stream) return false;
    head[fread(head, 1, sizeof head - 1, stream)] = '\0';
    fclose(stream);
    return ascii_after(head, STARTED_ON) || ascii_after(head, CSV_HEADER) ||
           (*head == '{' && (strstr(head, "\"papi_stat\"") || ascii_after(head, "{\"at\"")));
}

void result_file_retire(const struct result_file *file) {
    if (!file->is_plain || file->stream || !holds_results(file->path)) return;
    char *old = tool_format("%s.old", file->path);
    if (rename(file->path, old) == 0)
        tool_warn("the results of an earlier run are now in %s", old);
    else
        tool_warn("%s still holds the results of an earlier run", file->path);
    free(old);
}

/* The old text is overwritten and only then cut, so that a kill finds the file full. */
bool result_file_put(struct result_file *file, const char *text, size_t size, bool replaces) {
    int descriptor = fileno(file->stream);
    replaces &= file->is_plain;
    if (replaces && lseek(descriptor, 0, SEEK_SET) != 0) return false;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, text + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* the command has made a shared pipe non-blocking */
            poll(&(struct pollfd){descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return !replaces || ftruncate(descriptor, (off_t)size) == 0;
}

bool result_file_close(struct result_file *file) {
    return !file->path || fclose(file->stream) == 0;
}
