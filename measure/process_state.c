#include "measure/process_state.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct process_state process_state(long pid) {
    enum { FIELDS_FROM_NAME_TO_START_TIME = 20 };
    char path[48], text[512] = "";
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return (struct process_state){0};
    const char *name_end = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    const char *at = name_end;
    for (int i = 0; at && i < FIELDS_FROM_NAME_TO_START_TIME; i++) at = strchr(at + 1, ' ');
    if (!at) return (struct process_state){0};
    return (struct process_state){true, name_end[2] == 'Z', strtoll(at, NULL, 10)};
}
