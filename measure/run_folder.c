/* Ranks may be on many nodes, where file locks often do not reach. So each step is one atomic
 * operation of the file system, and a process that loses a race looks again. */
#include "measure/run_folder.h"

#include "common/ascii.h"
#include "common/message/message.h"
#include "measure/folder_files.h"
#include "measure/problems.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RANK_SPAN = 1000000, /* a rank's further processes take numbers this far apart */
    LAUNCH_SECONDS = 60, /* how far apart the ranks of one run may start */
    MOST_ATTEMPTS = 100000
};

/* Functions that return an int here return 0 or an errno value. */

/* Looked up beforehand, since strerror may lock, and load a translation. */
static const char *error_texts[EHWPOISON + 1];

static void look_up_errors(void) {
    locale_t before = ascii_locale_begin();
    for (int error = 1; error <= EHWPOISON; error++) {
        char unknown[32];
        const char *text = strerror_r(error, unknown, sizeof unknown);
        error_texts[error] = text == unknown ? NULL : text;
    }
    ascii_locale_end(before);
}

static const char *error_text(int error) {
    return error > 0 && error <= EHWPOISON && error_texts[error] ? error_texts[error]
                                                                 : "unknown error";
}

/* ---- Entering the folder's parent ---- */

struct place {
    const char *path, *base; /* the folder, and the last part of that */
    int parent;
    struct run *run;
    int own_user, own_group;
    struct write_guard guard;
};

/* A set-user-ID program writes with its caller's rights, since the caller chose the place. */
static int enter(struct place *place, const char *path, struct run *run) {
    *place = (struct place){path, strrchr(path, '/') + 1, .run = run};
    write_guard_begin(&place->guard);
    if (getauxval(AT_SECURE)) {
        place->own_group = setfsgid((gid_t)getauxval(AT_GID));
        place->own_user = setfsuid((uid_t)getauxval(AT_UID));
    }
    place->parent = folder_open_parent(path);
    return place->parent < 0 ? errno : 0;
}

static void leave(const struct place *place) {
    if (place->parent >= 0) close(place->parent);
    if (getauxval(AT_SECURE)) {
        setfsuid((uid_t)place->own_user);
        setfsgid((gid_t)place->own_group);
    }
    write_guard_end(&place->guard);
}

static int check_writable(const char *folder) {
    struct place place;
    int error = enter(&place, folder, NULL);
    if (!error && faccessat(place.parent, ".", W_OK | X_OK, 0) != 0) error = errno;
    leave(&place);
    return error;
}

char *run_folder_locate(const char *name) {
    look_up_errors();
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
    if (folder) error = check_writable(folder);
    if (error)
        problem("cannot write in %s: %s; set PAPI_OUTPUT_DIRECTORY to a folder that can be written",
                folder ? folder : name, error_text(error));
    folder_note_time_zone();
    return folder;
}

/* ---- Whose folder it is ---- */

static bool is_before(struct timespec one, struct timespec other) {
    return one.tv_sec < other.tv_sec || (one.tv_sec == other.tv_sec && one.tv_nsec < other.tv_nsec);
}

static bool has_ended_before(const struct report_head *head, const struct run *run) {
    return is_before(head->written, run->began) && !head->is_running;
}

static void name_file(const struct run *run, long long process, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "rank_%06lld.json",
             (run->rank < 0 ? 0 : run->rank) + process * RANK_SPAN);
}

/* A rank whose regions are all in forked children has no file with its own number. */
static bool read_ranks_head(int folder, const struct run *run, struct report_head *head) {
    for (int process = 0; process < 2; process++) {
        char name[NAME_SIZE];
        name_file(run, process, name);
        if (folder_read_head(folder, name, run->host, head)) return true;
    }
    return false;
}

static bool is_earlier_run(int folder, const struct report_head *any, const struct run *run) {
    long number = run_number_in_job(run, any->run);
    if (number > 0) return number < run_number_in_job(run, run->id);
    if (!has_ended_before(any, run)) return false;
    if (strcmp(any->run, run->id) != 0) return true;
    if (run->kind != RUN_RANKS) return false;
    struct report_head own;
    if (read_ranks_head(folder, run, &own)) return has_ended_before(&own, run);
    return run->began.tv_sec - any->written.tv_sec > LAUNCH_SECONDS;
}

/* The folders of this job's runs, from the latest back. Begin with `folder` at -1. */
struct job_folders {
    int folder;
    long number; /* of the run in the job */
    char name[NAME_SIZE];
};

static void end_job_folders(struct job_folders *each) {
    if (each->folder >= 0) close(each->folder);
    each->folder = -1;
}

static bool next_job_folder(const struct place *place, struct job_folders *each) {
    for (;;) {
        end_job_folders(each);
        if (!*each->name)
            snprintf(each->name, NAME_SIZE, "%s", place->base);
        else if (!folder_find_earlier(place->parent, place->base, each->name))
            return false;
        each->folder = folder_open(place->parent, each->name, O_RDONLY | O_DIRECTORY);
        struct report_head any;
        if (each->folder < 0 || !folder_read_any_head(each->folder, place->run->host, &any))
            continue;
        each->number = run_number_in_job(place->run, any.run);
        return each->number > 0;
    }
}

/* A launcher names the job, and not each program that its ranks run one after another. So a rank's
 * run has the number after that of its previous one, whatever the other ranks have got to. */
static void number_run(const struct place *place) {
    struct job_folders each = {.folder = -1};
    long number = 1;
    while (next_job_folder(place, &each)) {
        struct report_head own;
        bool was_there = read_ranks_head(each.folder, place->run, &own);
        number = each.number + (was_there && has_ended_before(&own, place->run));
        if (was_there || each.number == 1) break;
    }
    end_job_folders(&each);
    run_set_number(place->run, number);
}

/* All who found the same folder try the same names in the same order, and rename does not replace a
 * folder that has files. So one of them moves it, and none moves the folder that comes after it. */
static int move_aside(const struct place *place, int folder, time_t written) {
    struct stat identity, found;
    if (fstat(folder, &identity) != 0) return errno;
    for (int number = 1; number < MOST_ATTEMPTS; number++) {
        char name[NAME_SIZE];
        folder_name_earlier(place->base, written, number, name);
        bool is_taken = fstatat(place->parent, name, &found, AT_SYMLINK_NOFOLLOW) == 0;
        if (fstatat(place->parent, place->base, &found, 0) != 0 || found.st_ino != identity.st_ino)
            return 0;
        if (is_taken) continue;
        if (renameat(place->parent, place->base, place->parent, name) == 0) return 0;
        return errno == ENOENT || errno == EEXIST || errno == ENOTEMPTY ? 0 : errno;
    }
    return EEXIST;
}

/* Faster ranks may have gone on to their next run, and renamed this one's folder. */
static int open_in_job(const struct place *place) {
    struct job_folders each = {.folder = -1};
    long own = run_number_in_job(place->run, place->run->id);
    while (next_job_folder(place, &each) && each.number >= own)
        if (each.number == own) return each.folder;
    end_job_folders(&each);
    return -1;
}

static int open_runs_folder(const struct place *place, int *folder) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (mkdirat(place->parent, place->base, 0777) != 0 && errno != EEXIST) return errno;
        *folder = folder_open(place->parent, place->base, O_RDONLY | O_DIRECTORY);
        if (*folder < 0 && errno == ENOENT) continue;
        if (*folder < 0) return errno;
        /* Only now, since what was opened may be the folder that has come after this run's. */
        int found = place->run->kind == RUN_JOB ? open_in_job(place) : -1;
        if (found >= 0) {
            close(*folder);
            *folder = found;
            return 0;
        }
        struct report_head any;
        if (!folder_read_any_head(*folder, place->run->host, &any) ||
            !is_earlier_run(*folder, &any, place->run))
            return 0;
        int error = move_aside(place, *folder, any.written.tv_sec);
        close(*folder);
        *folder = -1;
        if (error) return error;
    }
    return ENOENT; /* a link that leads nowhere */
}

/* ---- Writing ---- */

static struct {
    pid_t process; /* whose file it is; a forked child has none yet */
    char name[NAME_SIZE];
    struct stat identity;
} published;

static bool holds_published(int folder) {
    struct stat found;
    return published.process == getpid() &&
           fstatat(folder, published.name, &found, AT_SYMLINK_NOFOLLOW) == 0 &&
           found.st_ino == published.identity.st_ino &&
           !is_before(found.st_mtim, published.identity.st_mtim) &&
           !is_before(published.identity.st_mtim, found.st_mtim);
}

/* An unrelated run may have renamed the folder, with a checkpoint of this process in it. */
static void remove_stray_checkpoint(const struct place *place) {
    enum { MOST_FOLDERS = 100 };
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s", place->base);
    bool is_gone = published.process != getpid();
    for (int i = 0; !is_gone && i < MOST_FOLDERS; i++) {
        if (!folder_find_earlier(place->parent, place->base, name)) return;
        int folder = folder_open(place->parent, name, O_RDONLY | O_DIRECTORY);
        if (folder < 0) continue;
        is_gone = holds_published(folder) && unlinkat(folder, published.name, 0) == 0;
        close(folder);
    }
}

static int move_without_replacing(int parent, const char *draft, int folder, const char *name) {
    if (renameat2(parent, draft, folder, name, RENAME_NOREPLACE) == 0) return 0;
    if (errno != EINVAL && errno != ENOSYS) return errno;
    /* Network file systems lack that flag. */
    if (linkat(parent, draft, folder, name, 0) != 0) return errno;
    unlinkat(parent, draft, 0);
    return 0;
}

static int move_in(const struct place *place, const char *draft, int folder) {
    if (holds_published(folder))
        return renameat(place->parent, draft, folder, published.name) == 0 ? 0 : errno;
    remove_stray_checkpoint(place);
    int error = EEXIST;
    for (long long process = place->run->is_forked; error == EEXIST; process++) {
        name_file(place->run, process, published.name);
        error = move_without_replacing(place->parent, draft, folder, published.name);
    }
    return error;
}

static int place_draft(const struct place *place, const char *draft) {
    int folder = -1, error = open_runs_folder(place, &folder);
    if (error) return error;
    error = move_in(place, draft, folder);
    if (!error && fstatat(folder, published.name, &published.identity, AT_SYMLINK_NOFOLLOW) == 0)
        published.process = getpid();
    close(folder);
    return error;
}

static int write_draft(int parent, const char *draft, const struct report *report) {
    int file = folder_open(parent, draft, O_WRONLY | O_CREAT | O_EXCL);
    if (file < 0) return errno;
    int error = report_write_to(report, file);
    /* By the clock that a run's beginning is read from: the kernel's lags, and a server's differs.
     */
    struct timespec now[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &now[1]);
    futimens(file, now);
    if (close(file) != 0 && !error) error = errno;
    if (error) unlinkat(parent, draft, 0);
    return error;
}

static bool fail_to_write(const struct place *place, int error) {
    problem("cannot write the report in %s: %s", place->path, error_text(error));
    return false;
}

static bool publish(const struct place *place, const struct report *report) {
    /* Beside the folder, since PAPI's script takes everything in it for a report. */
    char draft[NAME_SIZE];
    snprintf(draft, sizeof draft, "%s.%d-%llx.part", place->base, getpid(), ticks_now());
    int error = write_draft(place->parent, draft, report);
    if (error) return fail_to_write(place, error);
    error = place_draft(place, draft);
    if (!error) return true;
    if (report_is_checkpoint(report)) {
        unlinkat(place->parent, draft, 0);
        return fail_to_write(place, error);
    }
    problem("cannot put the report in %s: %s; it is in %.*s%s", place->path, error_text(error),
            (int)(place->base - place->path), place->path, draft);
    return false;
}

static bool claim(const struct place *place, const struct report *report) {
    if (place->run->kind == RUN_JOB) {
        struct report empty = *report;
        empty.cut_short = CUT_SHORT_CHECKPOINT;
        empty.threads = NULL;
        empty.write_more = NULL;
        return publish(place, &empty);
    }
    int folder = -1, error = open_runs_folder(place, &folder);
    if (error) return fail_to_write(place, error);
    if (faccessat(folder, ".", W_OK | X_OK, 0) != 0) error = errno;
    close(folder);
    return !error || fail_to_write(place, error);
}

static bool in_place(const char *folder, struct report *report,
                     bool (*act)(const struct place *, const struct report *)) {
    struct place place;
    int error = enter(&place, folder, &report->run);
    if (!error && report->run.kind == RUN_JOB && report->run.number == 0) number_run(&place);
    bool is_done = error ? fail_to_write(&place, error) : act(&place, report);
    leave(&place);
    return is_done;
}

bool run_folder_claim(const char *folder, struct report *report) {
    return in_place(folder, report, claim);
}

bool run_folder_publish(const char *folder, struct report *report) {
    return in_place(folder, report, publish);
}
