#include "papi_stat/metric_list.h"

#include "common/ascii.h"
#include "common/command/completion.h"
#include "common/command/text.h"
#include "common/json/json.h"
#include "measure/vendor/choose.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 6 };

static bool is_level(const char *text) {
    return text && *text >= '1' && *text <= '0' + DEEPEST_LEVEL && !text[1];
}

char *join_metric_options(const text_list_t *lists, const char *level, char **command) {
    if (level && *level && !is_level(level))
        tool_usage("--topdown takes a level from 1 to %d, not '%s'", DEEPEST_LEVEL, level);
    if (level && !*level && is_level(*command)) tool_usage("write --topdown=%s", *command);
    char *joined = level ? tool_format(TOPDOWN_WORD "%s%s", *level ? "=" : "", level) : NULL;
    for (size_t i = 0; i < lists->count; i++) {
        char *longer = tool_format("%s,%s", joined ? joined : "", lists->items[i]);
        free(joined);
        joined = longer;
    }
    return joined;
}

static int compare_names(const void *one, const void *other) {
    return ascii_compare(*(const char *const *)one, *(const char *const *)other);
}

static bool has_name(const text_list_t *list, const char *text, size_t length) {
    for (size_t i = 0; i < list->count; i++)
        if (ascii_span_is(text, length, list->items[i])) return true;
    return false;
}

/* In alphabetical order. Free them with free_names. */
static text_list_t group_names(const struct metric_table *table) {
    text_list_t names = {0};
    for (const struct metric_row *row = table->rows; row < table->rows + table->count; row++) {
        const char *at = row->is.groups;
        for (size_t length; (length = next_metric_group(&at)); at += length)
            if (!has_name(&names, at, length))
                text_list_add(&names, tool_format("%.*s", (int)length, at));
    }
    if (names.count > 0) qsort(names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

static void free_names(text_list_t names) {
    for (size_t i = 0; i < names.count; i++) free((char *)names.items[i]);
    free(names.items);
}

static void print_paragraph(const char *label, const char *text) {
    if (!*text) return;
    char *paragraph = tool_format("%s%s", label, text);
    printf("%*s", INDENT, "");
    print_filled(stdout, paragraph, INDENT);
    free(paragraph);
}

static void print_groups(const struct metric_table *table) {
    text_list_t names = group_names(table);
    if (names.count > 0) puts("\nGroups:");
    for (size_t i = 0; i < names.count; i++) {
        char *members = tool_format("%s", "");
        const char *last = "";
        for (const struct metric_row *row = table->rows; row < table->rows + table->count; row++) {
            if (!metric_is_in_group(row, names.items[i]) || strcmp(row->is.name, last) == 0)
                continue;
            char *longer =
                tool_format("%s%s%s", members, *members ? ", " : "", last = row->is.name);
            free(members);
            members = longer;
        }
        printf("  %s\n", names.items[i]);
        print_paragraph("", members);
        free(members);
    }
    free_names(names);
}

static void print_metrics(struct vendor *vendor) {
    const struct metric_table *table = &vendor->table;
    printf("Metrics of the table %s, in %s:\n", table->source.name, table->source.folder);
    for (const struct metric_row *row = table->rows; row < table->rows + table->count; row++) {
        printf(*row->unit ? "  %s [%s]\n" : "  %s\n", row->name, row->unit);
        print_paragraph("", row->is.description);
        if (!metric_is_computable(vendor, row))
            print_paragraph("Cannot be computed here: ", vendor_brief_reason(vendor));
    }
    print_groups(table);
}

static void write_metric(struct json *json, struct vendor *vendor, const struct metric_row *row) {
    json_open(json, NULL, '{');
    json_text(json, "name", row->is.name);
    json_text(json, "pmu", row->is.pmu);
    json_text(json, "unit", row->unit);
    json_number(json, "scale", row->scale);
    json_text(json, "formula", row->is.formula);
    json_text(json, "threshold", row->is.threshold);
    json_text(json, "description", row->is.description);
    json_open(json, "groups", '[');
    const char *at = row->is.groups;
    for (size_t length; (length = next_metric_group(&at)); at += length) {
        char *group = tool_format("%.*s", (int)length, at);
        json_text(json, NULL, group);
        free(group);
    }
    json_close(json, ']');
    if (row->level) json_number(json, "level", row->level);
    if (row->level) json_text(json, "parent", row->parent ? row->parent->is.name : "");
    if (!metric_is_computable(vendor, row)) json_text(json, "refusal", vendor->reason);
    json_close(json, '}');
}

static void write_metrics(struct vendor *vendor) {
    struct json json = {.stream = stdout, .flat_depth = 2};
    json_open(&json, NULL, '{');
    json_text(&json, "table", vendor->table.source.name);
    json_open(&json, "metrics", '[');
    for (size_t i = 0; i < vendor->table.count; i++)
        write_metric(&json, vendor, &vendor->table.rows[i]);
    json_close(&json, ']');
    json_close(&json, '}');
}

static struct vendor *load(void) {
    struct vendor *vendor = vendor_new(&(struct target){.kind = TARGET_TASK});
    if (!vendor) tool_fail("out of memory");
    metric_table_load(&vendor->table);
    return vendor;
}

void list_metrics(bool as_json) {
    struct vendor *vendor = load();
    if (vendor->table.count == 0) tool_fail("%s", vendor->table.source.problem);
    tool_start_library();
    papillon_mute_errors();
    (as_json ? write_metrics : print_metrics)(vendor);
    papillon_unmute_errors();
    vendor_free(vendor);
}

void complete_metrics(const char *begun) {
    struct vendor *vendor = load();
    text_list_t groups = group_names(&vendor->table);
    offer(TOPDOWN_WORD, begun);
    for (size_t i = 0; i < vendor->table.count; i++) offer(vendor->table.rows[i].is.name, begun);
    for (size_t i = 0; i < groups.count; i++) offer(groups.items[i], begun);
    free_names(groups);
    vendor_free(vendor);
}
