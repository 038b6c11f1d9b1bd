/* Ranks may be on many nodes, where file locks often do not reach. So each step is one atomic
 * operation of the file system, and a process that loses a race looks again. */
#include "measure/run_folder.h"

#include "measure/problems.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_SIZE = PATH_MAX + 256,
    RANK_SPAN = 1000000, /* a rank's further processes take numbers this far apart */
    LAUNCH_SECONDS = 60, /* how far apart the ranks of one run may start */
    MOST_ATTEMPTS = 100000
};

/* The rest of this file returns 0 or an errno value. */

static int make_parents(const char *folder) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s", folder);
    char *last = strrchr(path, '/');
    for (char *slash = path; slash != last;) {
        slash = strchr(slash + 1, '/');
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST) return errno;
        *slash = '/';
    }
    last[1] = '\0';
    return access(path, W_OK | X_OK) == 0 ? 0 : errno;
}

char *run_folder_locate(const char *name) {
    const char *base = secure_getenv("PAPI_OUTPUT_DIRECTORY");
    if (!base) base = "";
    char *here = *base == '/' ? NULL : getcwd(NULL, 0), *folder = NULL;
    int error = *base == '/' || here ? 0 : errno;
    int length = (int)strcspn(base, "\r\n"); /* as from a file of variables with CRLF line ends */
    if (!error && asprintf(&folder, "%s%s%.*s/%s", here ? here : "", here && length ? "/" : "",
                           length, base, name) < 0) {
        folder = NULL;
        error = ENOMEM;
    }
    free(here);
    if (folder && strlen(folder) >= PATH_MAX) {
        free(folder);
        folder = NULL;
        error = ENAMETOOLONG;
    }
    if (folder) error = make_parents(folder);
    if (error)
        problem("cannot write in %s: %s; set PAPI_OUTPUT_DIRECTORY to a folder that can be written",
                folder ? folder : name, strerror(error));
    return folder;
}

/* ---- Whose folder it is ---- */

static bool is_before(struct timespec one, struct timespec other) {
    return one.tv_sec < other.tv_sec || (one.tv_sec == other.tv_sec && one.tv_nsec < other.tv_nsec);
}

static void name_file(const struct run *run, long long process, char name[NAME_MAX]) {
    snprintf(name, NAME_MAX, "rank_%06lld.json",
             (run->rank < 0 ? 0 : run->rank) + process * RANK_SPAN);
}

static bool has_same_id(int folder, const char *file, const struct run *run) {
    char head[256] = "", wanted[sizeof run->id + 16];
    snprintf(wanted, sizeof wanted, "\"run\": \"%s\"", run->id);
    int descriptor = openat(folder, file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    bool is_same = read(descriptor, head, sizeof head - 1) > 0 && strstr(head, wanted);
    close(descriptor);
    return is_same;
}

/* Judges by one of the folder's files, so that the cost does not grow with the number of ranks. */
static bool is_earlier_run(int folder, const char *file, struct timespec written,
                           const struct run *run) {
    if (!is_before(written, run->began)) return false;
    if (!has_same_id(folder, file, run)) return true;
    if (run->kind != RUN_RANKS) return false;
    char own[NAME_MAX];
    struct stat info;
    name_file(run, 0, own);
    if (fstatat(folder, own, &info, 0) == 0) return is_before(info.st_mtim, run->began);
    return run->began.tv_sec - written.tv_sec > LAUNCH_SECONDS;
}

/* All who found the same folder try the same names in the same order, and rename does not replace a
 * folder that has files. So one of them moves it, and none moves the folder that comes after it. */
static int move_aside(const char *folder, const struct stat *identity, time_t written) {
    char stamp[32], path[PATH_SIZE];
    struct tm local;
    if (!localtime_r(&written, &local)) return errno;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &local);
    for (int number = 1; number < MOST_ATTEMPTS; number++) {
        snprintf(path, sizeof path, number == 1 ? "%s-%s" : "%s-%s-%d", folder, stamp, number);
        struct stat taken;
        if (lstat(path, &taken) != 0) {
            if (rename(folder, path) == 0) return 0;
            return errno == ENOENT || errno == EEXIST || errno == ENOTEMPTY ? 0 : errno;
        }
        if (stat(path, &taken) == 0 && taken.st_ino == identity->st_ino) return 0;
    }
    return EEXIST;
}

/* ---- Writing ---- */

static int move_without_replacing(const char *draft, int folder, const char *name) {
    if (renameat2(AT_FDCWD, draft, folder, name, RENAME_NOREPLACE) == 0) return 0;
    if (errno != EINVAL && errno != ENOSYS) return errno;
    /* Network file systems lack that flag. */
    if (linkat(AT_FDCWD, draft, folder, name, 0) != 0) return errno;
    unlink(draft);
    return 0;
}

static int place(const char *draft, int folder, const struct run *run) {
    int error = EEXIST;
    for (long long process = run->is_forked; error == EEXIST; process++) {
        char name[NAME_MAX];
        name_file(run, process, name);
        error = move_without_replacing(draft, folder, name);
    }
    return error;
}

/* A user's own files, such as a page made of the reports, say nothing of whose folder it is. */
static const struct dirent *find_report(DIR *folder) {
    const struct dirent *file;
    do file = readdir(folder);
    while (file && fnmatch("rank_*.json", file->d_name, 0) != 0);
    return file;
}

/* EAGAIN means that the folder has changed. */
static int try_placing(const char *draft, const char *path, const struct run *run) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST) return errno;
    DIR *folder = opendir(path);
    if (!folder) return errno == ENOENT ? EAGAIN : errno;
    int descriptor = dirfd(folder), error;
    const struct dirent *file = find_report(folder);
    struct stat info, identity;
    if (file && fstatat(descriptor, file->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0 &&
        is_earlier_run(descriptor, file->d_name, info.st_mtim, run)) {
        error = fstat(descriptor, &identity) ? errno : move_aside(path, &identity, info.st_mtime);
        if (!error) error = EAGAIN;
    } else {
        error = place(draft, descriptor, run);
    }
    closedir(folder);
    return error;
}

static int write_draft(FILE *stream, const struct report *report) {
    report_write(report, stream);
    int error = fflush(stream) == 0 && !ferror(stream) ? 0 : errno ? errno : EIO;
    /* By the clock that a run's beginning is read from: the kernel's lags, and a server's differs.
     */
    struct timespec now[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &now[1]);
    futimens(fileno(stream), now);
    return fclose(stream) == 0 || error ? error : errno;
}

bool run_folder_publish(const char *folder, const struct report *report) {
    /* Beside the folder, since PAPI's script takes everything in it for a report. */
    char draft[PATH_SIZE];
    snprintf(draft, sizeof draft, "%s.%d-%llx.part", folder, getpid(), ticks_now());
    int error = make_parents(folder);
    FILE *stream = error ? NULL : fopen(draft, "wxe");
    if (stream) {
        error = write_draft(stream, report);
    } else if (!error) {
        error = errno;
    }
    bool is_whole = !error;
    for (int attempt = 0; is_whole && attempt < MOST_ATTEMPTS; attempt++)
        if ((error = try_placing(draft, folder, &report->run)) != EAGAIN) break;
    if (!error) return true;
    if (is_whole) {
        problem("cannot put the report in %s: %s; it is in %s", folder, strerror(error), draft);
    } else {
        problem("cannot write the report in %s: %s", folder, strerror(error));
        if (stream) unlink(draft);
    }
    return false;
}
