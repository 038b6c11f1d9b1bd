/* What every command shares. One description drives its parsing, --help, man page and completion:
 *
 *     static struct { bool json; long long count; } chosen = {.count = 10};
 *     static const option_t options[] = {
 *         {'n', "count", "N", "Repeat N times.", .number = &chosen.count, .highest = 99},
 *         JSON_OPTION(&chosen.json),
 *         {0}};
 *     static const tool_t tool = {"papi_x", "do it", .description = "...", .options = options};
 *
 *     int main(int argc, char **argv) {
 *         char **operands = tool_begin(&tool, argc, argv);
 *         tool_start_library();
 *         tool_check(PAPI_start(set), "cannot start %s", name);
 *
 * In its .mk, `$(eval $(call command,papi_x,SOURCES,LIBS))` links it with libpapi, Jansson and this
 * folder, and installs it with its man page and its completion. */
#ifndef COMMON_COMMAND_TOOL_H
#define COMMON_COMMAND_TOOL_H

#include <papillon.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct text_list {
    const char **items;
    size_t count;
} text_list_t;

/* Prints, one a line, the words that may follow `begun`; see completion.h. Where there is none,
 * the shell offers file names. */
typedef void completer_fn(const char *begun);

/* A table of these ends in {0}. -h, --help and --version are added. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered as a row of a table reads.
typedef struct tool_option {
    char letter;          /* or 0 */
    const char *name;     /* without the dashes, or NULL */
    const char *argument; /* such as "FILE"; NULL for `flag` and `bits` */
    const char *help;     /* whole sentences */

    /* Where it goes: one of these, or none for an option that is accepted and has no effect. */
    bool *flag;
    unsigned *bits; /* gains `bit` */
    const char **text;
    text_list_t *list; /* for an option that may be repeated */
    long long *number; /* from `lowest` to `highest`, as is `real` */
    double *real;

    unsigned bit;
    double lowest, highest;
    bool blank_if_missing; /* `text` becomes "", for a tool that has more to say than the parser */
    const char *implied;   /* makes the value optional: what `--name` without `=VALUE` stands for */
    completer_fn *complete;
} option_t;

#define JSON_OPTION(target)                                                                        \
    { 0, "json", NULL, "Print JSON.", .flag = (target) }

/* In `description` and `manual` each line is a paragraph, which is filled. One that begins with a
 * space is kept as it is. In `manual`, a line in capitals is a heading. */
typedef struct tool {
    const char *name;
    const char *summary;     /* a phrase, as in `whatis` */
    const char *operands;    /* such as "EVENT..."; with NULL, operands are refused */
    const char *description; /* for --help and the man page */
    const char *manual;      /* more for the man page, such as "EXAMPLES\n  papi_x -n 3"; or NULL */
    const option_t *options;
    const option_t *shared_options; /* a second table, or NULL */
    completer_fn *complete_operand;
    bool runs_command;  /* options end at the first operand */
    int failure_status; /* 0 means 1 */
} tool_t;

/* Parses the command line and returns the operands, ending in NULL. Exits on a mistake and after
 * --help. From now on a failed write to standard output makes `exit` fail, so a forked child should
 * leave through _exit. */
char **tool_begin(const tool_t *tool, int argc, char **argv);

/* Initialises the library, or fails with the reason. */
void tool_start_library(void);

/* Print "NAME: message" on standard error. tool_usage adds a pointer to --help. */
void tool_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void tool_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void tool_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Warns and goes on, but the exit status will be that of a failure. */
void tool_fail_later(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns `result` of a library call unless it is negative, and else fails with
 * "NAME: message: reason". No other argument may call the library. */
int tool_check(int result, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The reason for the library call that just returned `code`. It lasts until the next one. */
const char *tool_reason(int code);

/* As realloc of `count` elements, calloc and asprintf, but they fail the tool if memory is out. */
void *tool_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *tool_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *tool_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Keeps the pointer, not a copy. */
void text_list_add(text_list_t *list, const char *text);

#endif
