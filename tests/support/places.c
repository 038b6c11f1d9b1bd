#include "support/places.h"

#include "support/check.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

const char *source_path(const char *relative) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", SOURCE_FOLDER, relative);
    return path;
}

const char *build_path(const char *relative) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", BUILD_FOLDER, relative);
    return path;
}

void write_file(const char *path, const char *format, ...) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0755);
    }
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

int count_open_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    require(folder, "cannot list /proc/self/fd");
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count - 3; /* ".", ".." and the listing's own */
}

bool allow_descriptors(unsigned count) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = count;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}
