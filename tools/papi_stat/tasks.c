#include "papi_stat/tasks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_SIZE = 512 };

/* Returns 0 or an errno value. */
static int read_head(int thread, const char *file, char head[HEAD_SIZE]) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread, thread, file);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = descriptor < 0 ? -1 : read(descriptor, head, HEAD_SIZE - 1);
    int error = got >= 0 ? 0 : errno == ENOENT ? ESRCH : errno;
    head[got < 0 ? 0 : got] = '\0';
    if (descriptor >= 0) close(descriptor);
    return error;
}

int process_of(int thread) {
    char head[HEAD_SIZE];
    int error = read_head(thread, "status", head);
    const char *line = strstr(head, "\nTgid:");
    errno = error ? error : ESRCH;
    return line ? (int)strtol(line + strlen("\nTgid:"), NULL, 10) : 0;
}

void process_list_threads(int process, struct numbers *threads) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (*entry->d_name != '.') numbers_add(threads, (int)strtol(entry->d_name, NULL, 10));
    if (folder) closedir(folder);
}

bool thread_is_live(int thread) {
    enum { FLAGS_AFTER_NAME = 7, PF_EXITING = 4 };
    char head[HEAD_SIZE];
    int error = read_head(thread, "stat", head);
    const char *field = strrchr(head, ')');
    for (int i = 0; field && i < FLAGS_AFTER_NAME; i++) field = strchr(field + 1, ' ');
    return field ? !(strtoul(field, NULL, 10) & PF_EXITING) : error && error != ESRCH;
}

bool process_is_live(int process) {
    if (thread_is_live(process)) return true;
    struct numbers threads = {0};
    process_list_threads(process, &threads);
    free(threads.items);
    /* Only the first thread stays listed when it is dead. */
    return threads.count > 1;
}
