#include "common/plugin_files/lines.h"

#include "common/ascii.h"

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
        if (offset == got && held >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0)
            line += 3, held -= 3;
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
    if (!event->label)
        return number == event->line || event->flags & PAPI_FILES_SUM_LINES ? line : NULL;
    line += strspn(line, BLANKS);
    size_t length = strlen(event->label);
    if (strncmp(line, event->label, length) != 0 || !strchr(BLANKS ":", line[length])) return NULL;
    return line + length + (line[length] == ':');
}

static const char *next_word(const char *word) {
    word += strcspn(word, BLANKS);
    return word + strspn(word, BLANKS);
}

static const char *number_among(const papi_file_event_t *event, const char *words) {
    const char *word = words + strspn(words, BLANKS);
    if (!event->key) {
        for (unsigned column = 0; column < event->column && *word; column++) word = next_word(word);
        return word;
    }
    size_t length = strlen(event->key);
    while (*word && (strncmp(word, event->key, length) != 0 || word[length] != '='))
        word = next_word(word);
    return *word ? word + length + 1 : word;
}

/* Returns the end of the fraction, or NULL if the number is too large. */
static const char *take_fraction(const char *end, bool is_negative, uint64_t *value) {
    int64_t fraction = 0, whole;
    if (*end == '.') end++;
    for (int place = 0; place < 6; place++)
        fraction = 10 * fraction + (ascii_is_digit(*end) ? *end++ - '0' : 0);
    if (__builtin_mul_overflow((int64_t)*value, 1000000, &whole)) return NULL;
    *value = (uint64_t)whole + (uint64_t)(is_negative ? -fraction : fraction);
    return end + strspn(end, "0123456789");
}

bool papi_files__number_in(const papi_file_event_t *event, const char *line, unsigned number,
                           uint64_t *value) {
    const char *words = columns_of(event, line, number);
    if (!words) return false;
    const char *word = number_among(event, words);
    char *after_digits;
    errno = 0;
    *value = strtoull(word, &after_digits, 10);
    const char *end = after_digits;
    if (end == word || errno) return false;
    if (event->flags & PAPI_FILES_MILLIONTHS) end = take_fraction(end, *word == '-', value);
    return end && strchr(BLANKS, *end);
}

bool papi_files__search_line(const char *line, unsigned number, void *context) {
    struct number_search *search = context;
    uint64_t value;
    if (!papi_files__number_in(search->event, line, number, &value)) {
        const char *words = columns_of(search->event, line, number);
        bool is_named = search->event->label || !(search->event->flags & PAPI_FILES_SUM_LINES);
        search->is_malformed |= words && is_named && *number_among(search->event, words);
        return true;
    }
    *search->value += value;
    search->found = true;
    return search->event->flags & PAPI_FILES_SUM_LINES;
}

int papi_files__judge_search(const struct number_search *search, int error) {
    const papi_file_event_t *event = search->event;
    if (error) return error;
    if (!search->found && (search->is_malformed || !(event->flags & PAPI_FILES_ZERO_IF_ABSENT)))
        return ENODATA;
    return event->ceiling && *search->value == event->ceiling ? EOVERFLOW : 0;
}

int papi_files__read_number(const papi_file_event_t *event, int descriptor, uint64_t *value) {
    struct number_search search = {event, value, false, false};
    *value = 0;
    return papi_files__judge_search(
        &search, papi_files__each_line(descriptor, papi_files__search_line, &search));
}
