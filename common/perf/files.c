#include "common/perf/files.h"

#include "common/ascii.h"
#include "common/perf/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char SPACES[] = " \t\r\n";

static void trim_end(char *text) {
    for (size_t end = strlen(text); end > 0 && strchr(SPACES, text[end - 1]);) text[--end] = '\0';
}

char *perf_trim(char *text) {
    trim_end(text);
    return text + strspn(text, SPACES);
}

bool perf_read_text(char *text, size_t size, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    ssize_t length = read(fd, text, size);
    int error = length < 0 ? errno : EFBIG;
    close(fd);
    if (length < 0 || (size_t)length == size) {
        errno = error;
        return false;
    }
    text[length] = '\0';
    trim_end(text);
    return true;
}

int perf_check_absent(const char *path) {
    if (errno == ENOENT || errno == ENOTDIR) return PAPI_OK;
    return perf_fail(PAPI_ESYS, "cannot read %s: %s", path, strerror(errno));
}

int perf_read_if_any(char *text, size_t size, const char *path, ...) {
    char full[PATH_MAX];
    va_list arguments;
    va_start(arguments, path);
    vsnprintf(full, sizeof full, path, arguments);
    va_end(arguments);
    if (perf_read_text(text, size, full)) return PAPI_OK;
    *text = '\0';
    return perf_check_absent(full);
}

long perf_sysctl(const char *name, long fallback) {
    char text[32], path[64];
    snprintf(path, sizeof path, "/proc/sys/kernel/%s", name);
    return perf_read_text(text, sizeof text, path) ? strtol(text, NULL, 10) : fallback;
}

bool perf_parse_number(const char *text, uint64_t *number) {
    if (*text < '0' || *text > '9') return false;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, ascii_after(text, "0x") ? 16 : 10);
    return errno == 0 && *end == '\0';
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

int perf_visit_folder(const char *folder, perf_name_fn *visit, void *context) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort), result = PAPI_OK;
    if (count < 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == EACCES) return PAPI_OK;
        return perf_fail(errno == ENOMEM ? PAPI_ENOMEM : PAPI_ESYS, "cannot list %s: %s", folder,
                         strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        if (result == PAPI_OK) result = visit(entries[i]->d_name, context);
        free(entries[i]);
    }
    free(entries);
    return result;
}

enum { FOUND = 1 };

static int take_spelling(const char *entry, void *name) {
    if (!ascii_equal(entry, name)) return PAPI_OK;
    memcpy(name, entry, strlen(entry) + 1);
    return FOUND;
}

int perf_find_entry(const char *folder, const char *name, char found[PERF_NAME_SIZE]) {
    if (!*name || *name == '.' || strchr(name, '/') || strlen(name) >= PERF_NAME_SIZE)
        return PAPI_ENOEVNT;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    memcpy(found, name, strlen(name) + 1);
    if (access(path, F_OK) == 0) return PAPI_OK;
    int result = perf_visit_folder(folder, take_spelling, found);
    return result == FOUND ? PAPI_OK : result == PAPI_OK ? PAPI_ENOEVNT : result;
}

bool perf_kernel_is_at_least(const char *release) {
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, release) >= 0;
}
