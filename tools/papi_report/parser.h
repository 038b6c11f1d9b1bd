/* What the readers of a file's parts share. Each that returns false or NULL has set the file's
 * `damage`. */
#ifndef TOOLS_PAPI_REPORT_PARSER_H
#define TOOLS_PAPI_REPORT_PARSER_H

#include "papi_report/report_file.h"

enum { MOST_EVENTS = 4096 };

struct parser {
    struct report_file *file;
    const char *bytes;
    struct document scratch;
    size_t reading_count;
};

/* The first lasts as long as the file, and the second until the scratch document is cleared. */
json_t *parse_to_keep(struct parser *parser, struct span text);
json_t *parse_briefly(struct parser *parser, struct span text);

/* After members_next has returned false. */
bool ended_soundly(struct parser *parser, const struct members *members);

/* Sets each of the `values` whose name, of a list that ends in NULL, is a key of the object. */
bool find_members(struct parser *parser, struct span object, const char *const *names,
                  struct span *values);

/* Returns one for each event, without values. */
struct reading *new_readings(struct parser *parser);
struct thread *add_thread(struct report_file *file, long long ordinal);
/* Its readings have no values yet. It moves when the next is added. */
struct record *add_record(struct parser *parser, struct thread *thread);

/* These return NAN for what is not a number, be it in a string or not. */
double number_of(const json_t *value);
double number_at(const json_t *object, const char *key, double fallback);
/* Of a key that is a whole number, 0 or more; or else -1. */
long long id_in(struct span key);
bool is_id(double number);

/* PAPI's files give no scope, nor say whether `instant` marks a level, but its components are
 * known. */
enum scope scope_in_papi(const char *component);
bool has_sensors(const char *component);

#endif
