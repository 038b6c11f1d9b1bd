#include "common/plugin_files/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r"

static _Atomic uint64_t calls_made, bytes_read;

void papi_files_traffic(uint64_t *calls, uint64_t *bytes) {
    *calls = calls_made;
    *bytes = bytes_read;
}

static ssize_t read_at(int descriptor, char *buffer, size_t size, off_t offset) {
    ssize_t got;
    do {
        got = pread(descriptor, buffer, size, offset);
        calls_made++;
    } while (got < 0 && errno == EINTR);
    if (got > 0) bytes_read += (uint64_t)got;
    return got;
}

/* A word that the buffer cut short would pass for a smaller number. */
static void drop_last_word(char *line, size_t length) {
    while (length > 0 && !strchr(BLANKS, line[length - 1])) length--;
    line[length] = '\0';
}

int papi_files__each_line(int descriptor, line_visit_fn *visit, void *context) {
    char buffer[LONGEST_LINE + 1];
    size_t held = 0;
    unsigned number = 0;
    bool in_long_line = false; /* whose start has been visited */
    for (off_t offset = 0;;) {
        ssize_t got = read_at(descriptor, buffer + held, LONGEST_LINE - held, offset);
        if (got < 0) return errno;
        if (got == 0 && held == 0) return 0;
        offset += got;
        held += (size_t)got;
        if (got == 0) buffer[held++] = '\n';

        char *line = buffer, *end;
        for (; (end = memchr(line, '\n', held)); held -= (size_t)(end + 1 - line), line = end + 1) {
            *end = '\0';
            if (!in_long_line && !visit(line, number++, context)) return 0;
            in_long_line = false;
        }
        if (held == LONGEST_LINE) {
            drop_last_word(line, held);
            if (!in_long_line && !visit(line, number++, context)) return 0;
            in_long_line = true;
            held = 0;
        }
        memmove(buffer, line, held);
    }
}

int papi_files__each_line_at(const char *path, line_visit_fn *visit, void *context) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    int error = papi_files__each_line(descriptor, visit, context);
    close(descriptor);
    return error;
}

/* What follows the event's label on this line; NULL if the line is not the event's. */
static const char *columns_of(const papi_file_event_t *event, const char *line, unsigned number) {
    if (!event->label) return number == event->line ? line : NULL;
    line += strspn(line, BLANKS);
    size_t length = strlen(event->label);
    if (strncmp(line, event->label, length) != 0 || !strchr(BLANKS ":", line[length])) return NULL;
    return line + length + (line[length] == ':');
}

bool papi_files__number_in(const papi_file_event_t *event, const char *line, unsigned number,
                           uint64_t *value) {
    const char *word = columns_of(event, line, number);
    if (!word) return false;
    for (unsigned column = 0; column < event->column; column++) {
        word += strspn(word, BLANKS);
        word += strcspn(word, BLANKS);
    }
    char *end;
    errno = 0;
    *value = strtoull(word, &end, 10);
    return end != word && errno == 0 && strchr(BLANKS, *end);
}

bool papi_files__search_line(const char *line, unsigned number, void *context) {
    struct number_search *search = context;
    search->found = papi_files__number_in(search->event, line, number, search->value);
    return !search->found;
}

int papi_files__read_number(const papi_file_event_t *event, int descriptor, uint64_t *value) {
    struct number_search search = {event, value, false};
    int error = papi_files__each_line(descriptor, papi_files__search_line, &search);
    return error ? error : search.found ? 0 : ENODATA;
}
