/* Reads lines and finds numbers in them. All of it is safe in a signal handler. The names have a
 * prefix because they are linked into others' plugins. */
#ifndef COMMON_PLUGIN_FILES_LINES_H
#define COMMON_PLUGIN_FILES_LINES_H

#include <papi_plugin_files.h>
#include <stdbool.h>

/* The rest of a longer line is passed over. Small, since it may lie on a signal handler's stack. */
enum { LONGEST_LINE = 2048 };

/* Gets a line without its end, and returns whether it wants more. */
typedef bool line_visit_fn(const char *line, unsigned number, void *context);

/* Reads from the start of the file. Returns 0 or an errno value. */
int papi_files__each_line(int descriptor, line_visit_fn *visit, void *context);
int papi_files__each_line_at(const char *path, line_visit_fn *visit, void *context);

/* Whether this line holds the event's number. A negative one is stored in two's complement. */
bool papi_files__number_in(const papi_file_event_t *event, const char *line, unsigned number,
                           uint64_t *value);

/* A line_visit_fn that looks for one event's number, and its context. `*value` begins as 0. */
bool papi_files__search_line(const char *line, unsigned number, void *context);
struct number_search {
    const papi_file_event_t *event;
    uint64_t *value;
    bool found;
    bool is_malformed; /* its line is there, with something else than a number */
};

/* What a whole search comes to, given the errno value of its reading. */
int papi_files__judge_search(const struct number_search *search, int error);

/* Returns 0 or an errno value, which is ENODATA if the file lacks the number, and EOVERFLOW if that
 * is at its ceiling. */
int papi_files__read_number(const papi_file_event_t *event, int descriptor, uint64_t *value);

#endif
