#include "events.h"

#include "common/ascii.h"
#include "common/command/tool.h"
#include "common/event_tables/events.h"
#include "encoding.h"
#include "omissions.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 200 };

typedef struct {
    char *name;
    size_t position;
    const json_t *entry;
    encoding_t encoding;
} row_t;

static bool is_made_of(const char *text, const char *marks) {
    for (; *text; text++)
        if (!ascii_is_word(*text) && !strchr(marks, *text)) return false;
    return true;
}

/* Old offcore names such as "OFFCORE_RESPONSE:request=A:response=B" are among those refused. */
static const char *problem_of(const row_t *row) {
    if (!ascii_is_word(*row->name) || strlen(row->name) > MAX_NAME || !is_made_of(row->name, ".-"))
        return "its name is not made of up to 200 letters, digits, dots, dashes and underscores";
    if (*row->encoding.problem) return row->encoding.problem;
    if (!is_made_of(row->encoding.pmu, ",-")) return "its Unit is no PMU's name";
    return is_made_of(row->encoding.terms, ",=") ? NULL : "its Filter is not a list of TERM=NUMBER";
}

static int compare_events(const row_t *one, const row_t *other) {
    int order = strcmp(one->name, other->name);
    return order ? order : strcmp(one->encoding.pmu, other->encoding.pmu);
}

static int compare_rows(const void *first, const void *second) {
    const row_t *one = first, *other = second;
    int order = compare_events(one, other);
    return order ? order : one->position < other->position ? -1 : 1;
}

static void write_row(FILE *file, const row_t *row, bool facts_only) {
    const json_t *entry = row->entry;
    const char *counter = entry_text(entry, "Counter");
    char flags[OUTPUT_FLAGS_SIZE] = "";
    output_flag(flags, "fixed", counter && ascii_prefix(counter, "fixed") ? "" : NULL);
    output_flag(flags, "deprecated", entry_is_set(entry, "Deprecated") ? "" : NULL);
    output_flag(flags, "scale", entry_fact(entry, "ScaleUnit"));
    output_flag(flags, "compat", entry_fact(entry, "Compat"));
    const char *fields[] = {row->name,
                            row->encoding.pmu,
                            row->encoding.terms,
                            entry_text(entry, "Topic"),
                            flags,
                            entry_fact(entry, "Errata"),
                            facts_only ? NULL : entry_description(entry)};
    output_row(file, fields, COUNT_OF(fields));
}

static size_t gather_rows(const source_table_t *table, row_t *rows) {
    size_t count = 0, i;
    json_t *entry;
    json_array_foreach(table->entries, i, entry) {
        const char *name = entry_text(entry, "EventName");
        if (!name) {
            if (json_object_get(entry, "EventCode"))
                leave_out(table->name, entry_text(entry, "Topic"), "it has no EventName");
            continue;
        }
        row_t *row = &rows[count];
        *row = (row_t){lowered(name), i, entry, encoding_of(entry, table->architecture)};
        const char *problem = problem_of(row);
        if (problem) {
            leave_out(table->name, row->name, "%s", problem);
            free(row->name);
        } else {
            count++;
        }
    }
    return count;
}

size_t write_events(const source_table_t *table, bool facts_only) {
    row_t *rows = tool_allocate(json_array_size(table->entries) + 1, sizeof *rows);
    size_t count = gather_rows(table, rows), written = 0;
    qsort(rows, count, sizeof *rows, compare_rows);
    FILE *file = output_open(table->name, EVENT_TABLE_SUFFIX, EVENT_TABLE_HEADER);
    for (const row_t *row = rows, *last = NULL; row < rows + count; row++) {
        if (!last || compare_events(last, row) != 0) {
            write_row(file, last = row, facts_only);
            written++;
        } else if (strcmp(last->encoding.terms, row->encoding.terms) != 0) {
            leave_out(table->name, row->name, "an earlier event has its name and another encoding");
        }
    }
    output_close(file);
    for (size_t i = 0; i < count; i++) free(rows[i].name);
    free(rows);
    return written;
}
