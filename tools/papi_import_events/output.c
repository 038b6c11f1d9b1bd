#include "output.h"

#include "common/command/tool.h"
#include "common/event_tables/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *folder;
static text_list_t drafts, targets;

static void remove_drafts(void) {
    for (size_t i = 0; i < drafts.count; i++) unlink(drafts.items[i]);
}

static _Noreturn void fail_to_write(void) {
    bool is_denied = errno == EACCES || errno == EROFS;
    tool_fail("cannot write to %s: %s%s", folder, strerror(errno),
              is_denied ? "; choose a folder with -o DIR, and set PAPI_EVENT_TABLES=DIR" : "");
}

void output_begin(const char *path) {
    folder = path;
    char *parents = tool_format("%s/", path);
    for (char *slash = parents; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(parents, 0777) != 0 && errno != EEXIST) fail_to_write();
        *slash = '/';
    }
    free(parents);
    atexit(remove_drafts);
}

FILE *output_open(const char *name, const char *suffix, const char *header) {
    char *draft = tool_format("%s/.%s.%s.%d", folder, name, suffix, (int)getpid());
    text_list_add(&drafts, draft);
    text_list_add(&targets, tool_format("%s/%s.%s", folder, name, suffix));
    FILE *file = fopen(draft, "we");
    if (!file) fail_to_write();
    fprintf(
        file,
        "%s\n# Made by papi_import_events from Linux's tools/perf/pmu-events, which is the work "
        "of the CPUs'\n# vendors and of perf's developers.\n",
        header);
    return file;
}

void output_close(FILE *file) {
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed) fail_to_write();
}

static bool is_blank(char c) { return (unsigned char)c <= ' '; }

/* Returns how many bytes it took of `room`. A text is not cut within a character. */
static size_t write_field(FILE *file, const char *text, size_t room) {
    size_t length = strnlen(text, room);
    while (length > 0 && ((text[length] & 0xc0) == 0x80 || is_blank(text[length - 1]))) length--;
    for (size_t i = 0; i < length; i++)
        if (!is_blank(text[i]))
            putc(text[i], file);
        else if (i > 0 && !is_blank(text[i - 1]))
            putc(' ', file);
    return length;
}

void output_row(FILE *file, const char *const *fields, size_t count) {
    size_t room = TABLE_LINE_SIZE - count - 2;
    while (count > 1 && (!fields[count - 1] || !*fields[count - 1])) count--;
    for (size_t i = 0; i < count; i++) {
        if (fields[i]) room -= write_field(file, fields[i], room);
        putc(i + 1 < count ? '\t' : '\n', file);
    }
}

void output_flag(char flags[OUTPUT_FLAGS_SIZE], const char *key, const char *value) {
    if (!value) return;
    size_t used = strlen(flags);
    snprintf(flags + used, OUTPUT_FLAGS_SIZE - used, "%s%s%s", used ? " " : "", key,
             *value ? "=" : "");
    for (used = strlen(flags); *value && used + 1 < OUTPUT_FLAGS_SIZE; value++)
        if (!is_blank(*value)) flags[used++] = *value;
    flags[used] = '\0';
}

void output_commit(void) {
    for (size_t i = 0; i < drafts.count; i++)
        if (rename(drafts.items[i], targets.items[i]) != 0) fail_to_write();
}
