#include "measure/folder_files.h"

#include "common/ascii.h"
#include "measure/process_state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* ---- Opening ---- */

/* Closes `old` and returns `new`, whose errno it keeps. */
static int replace(int old, int new) {
    int error = errno;
    close(old);
    errno = error;
    return new;
}

int folder_open(int parent, const char *name, int flags) {
    int no_links = getauxval(AT_SECURE) ? O_NOFOLLOW : 0;
    int opened = openat(parent, name, flags | no_links | O_CLOEXEC | O_NOCTTY, 0666);
    if (opened < 0 || opened > STDERR_FILENO) return opened;
    return replace(opened, fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

int folder_open_parent(const char *path) {
    enum { FLAGS = O_PATH | O_DIRECTORY };
    int folder = folder_open(AT_FDCWD, "/", FLAGS);
    for (const char *end; folder >= 0 && (end = strchr(path, '/')); path = end + 1) {
        char name[NAME_SIZE + 1]; /* so that one that is too long stays so */
        if (end == path) continue;
        snprintf(name, sizeof name, "%.*s", (int)(end - path), path);
        int inner = folder_open(folder, name, FLAGS);
        if (inner < 0 && errno == ENOENT && (mkdirat(folder, name, 0777) == 0 || errno == EEXIST))
            inner = folder_open(folder, name, FLAGS);
        folder = replace(folder, inner);
    }
    return folder;
}

/* ---- Listing, without the memory that opendir takes ---- */

struct listing {
    int folder;
    ssize_t at, length;
    _Alignas(struct dirent64) char entries[2048];
};

static const char *next_name(struct listing *listing) {
    if (listing->at >= listing->length) {
        listing->at = 0;
        listing->length =
            syscall(SYS_getdents64, listing->folder, listing->entries, sizeof listing->entries);
        if (listing->length <= 0) return NULL;
    }
    const struct dirent64 *entry = (const struct dirent64 *)(listing->entries + listing->at);
    listing->at += entry->d_reclen;
    return entry->d_name;
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* ---- Reports ---- */

/* Returns the rest of the text after `key`, or "". Inside a value each quote is escaped. */
static const char *find_value(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

/* The number may since have gone to another process, which then began after the file. */
static bool is_running(const char *text, const char *own_host, struct timespec written) {
    const char *host_end = after(find_value(text, "\"host\": \""), own_host);
    long pid = strtol(find_value(text, "\"pid\": "), NULL, 10);
    if (!strstr(text, "\"cut_short\": \"" CUT_SHORT_CHECKPOINT "\"") || !host_end ||
        *host_end != '"' || pid == getpid())
        return false;
    struct process_state state = process_state(pid);
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    long long age = uptime.tv_sec - state.started / (long long)getauxval(AT_CLKTCK);
    return state.exists && !state.main_has_ended && time(NULL) - age <= written.tv_sec + 2;
}

bool folder_read_head(int folder, const char *file, const char *own_host,
                      struct report_head *head) {
    struct stat info;
    if (fstatat(folder, file, &info, AT_SYMLINK_NOFOLLOW) != 0) return false;
    char text[640] = "";
    int descriptor = folder_open(folder, file, O_RDONLY | O_NONBLOCK);
    if (descriptor >= 0) {
        (void)!read(descriptor, text, sizeof text - 1);
        close(descriptor);
    }
    const char *run = find_value(text, "\"run\": \"");
    snprintf(head->run, sizeof head->run, "%.*s", (int)strcspn(run, "\""), run);
    head->written = info.st_mtim;
    head->is_running = is_running(text, own_host, info.st_mtim);
    return true;
}

/* A user's own files, such as a page made of the reports, say nothing of whose folder it is. */
static bool is_report(const char *name) {
    const char *suffix = strrchr(name, '.');
    return after(name, "rank_") && suffix && strcmp(suffix, ".json") == 0;
}

bool folder_read_any_head(int folder, const char *own_host, struct report_head *head) {
    struct listing listing = {.folder = folder};
    lseek(folder, 0, SEEK_SET);
    for (const char *name; (name = next_name(&listing));)
        if (is_report(name) && folder_read_head(folder, name, own_host, head)) return true;
    return false;
}

/* ---- Earlier runs ---- */

static bool is_of_earlier_run(const char *name, const char *base) {
    const char *stamp = after(name, base);
    return stamp && *stamp == '-' && ascii_is_digit(stamp[1]) &&
           !stamp[strspn(stamp, "-0123456789")];
}

bool folder_find_earlier(int parent, const char *base, char name[NAME_SIZE]) {
    struct listing listing = {.folder = folder_open(parent, ".", O_RDONLY | O_DIRECTORY)};
    if (listing.folder < 0) return false;
    bool is_first = strcmp(name, base) == 0;
    char latest[NAME_SIZE] = "";
    for (const char *each; (each = next_name(&listing));)
        if (is_of_earlier_run(each, base) && (is_first || strverscmp(each, name) < 0) &&
            strverscmp(each, latest) > 0)
            snprintf(latest, sizeof latest, "%s", each);
    close(listing.folder);
    memcpy(name, latest, NAME_SIZE);
    return *latest;
}

static atomic_long seconds_east;

void folder_note_time_zone(void) {
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local)) seconds_east = local.tm_gmtoff;
}

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month] + (month == 1 && is_leap);
}

/* Even gmtime_r takes a lock. */
void folder_name_earlier(const char *base, time_t written, int number, char name[NAME_SIZE]) {
    enum { DAY = 24 * 60 * 60 };
    long long local = written + seconds_east > 0 ? written + seconds_east : 0;
    long long days = local / DAY, second = local % DAY;
    int year = 1970, month = 0;
    while (days >= days_in_month(year, month)) {
        days -= days_in_month(year, month);
        month = (month + 1) % 12;
        year += month == 0;
    }
    snprintf(name, NAME_SIZE,
             number == 1 ? "%.100s-%d%02d%02lld-%02lld%02lld%02lld"
                         : "%.100s-%d%02d%02lld-%02lld%02lld%02lld-%d",
             base, year, month + 1, days + 1, second / 3600, second / 60 % 60, second % 60, number);
}
