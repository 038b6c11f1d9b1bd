#include "common/ascii.h"
#include "common/command/json.h"
#include "common/command/tool.h"
#include "common/event_tables/tables.h"
#include "events.h"
#include "mapfile.h"
#include "metrics.h"
#include "omissions.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

static struct {
    const char *folder;
    text_list_t only;
    bool facts_only, verbose;
} chosen;

static const option_t options[] = {
    {'o', "output", "DIR",
     "Write to this folder, which PAPI_EVENT_TABLES=DIR then selects, and not to the site's.",
     .text = &chosen.folder},
    {0, "only", "TABLE",
     "Import only this table, such as amdzen5, or those that match a pattern, such as "
     "'neoverse-*'. May be repeated.",
     .list = &chosen.only},
    {0, "facts-only", NULL, "Leave out the vendors' descriptions.", .flag = &chosen.facts_only},
    {'v', "verbose", NULL, "List everything that was left out.", .flag = &chosen.verbose},
    {0}};

static const tool_t tool = {
    "papi_import_events",
    "make tables of the CPU vendors' events from perf's files",
    .operands = "SOURCE",
    .description =
        "Makes the tables by which the vendors' events and metrics are used by name. SOURCE is a "
        "Linux "
        "source tree, or its folder tools/perf/pmu-events. Every x86 and arm64 CPU in it is "
        "imported, with the vendors' descriptions, and what was left out is reported.\n"
        "The tables go to etc/papi/events of this installation, where they replace an earlier "
        "import and take precedence over the shipped ones.",
    .manual = "EXAMPLES\n"
              "  sudo papi_import_events /usr/src/linux\n"
              "  papi_import_events -o ~/tables pmu-events && export PAPI_EVENT_TABLES=~/tables\n"
              "SEE ALSO\n"
              "papi_native_avail(1)",
    .options = options};

typedef struct {
    const char *architecture, *root;
    json_t *standard;
    /* These two span the architectures. */
    json_t *tables; /* the folder of each table that was written, by its name */
    json_t *map;    /* pairs of a name and a pattern */
} import_t;

enum { MAX_DEPTH = 4 };

static bool is_chosen(const char *name) {
    for (size_t i = 0; i < chosen.only.count; i++)
        if (ascii_matches(chosen.only.items[i], name)) return true;
    return chosen.only.count == 0;
}

/* Returns whether the table is part of the import. */
static bool import_table(import_t *import, const char *name, const char *folder) {
    if (!is_chosen(name)) return false;
    const char *earlier = entry_text(import->tables, name);
    if (earlier && strcmp(earlier, folder) != 0)
        tool_fail("%s and %s would both be the table %s", earlier, folder, name);
    if (earlier) return true;
    if (!ascii_is_word(*name) || strlen(name) >= EVENT_TABLE_NAME_SIZE || strpbrk(name, "\t\r\n"))
        tool_fail("the folder %s cannot give a table its name", folder);
    json_object_set_new_nocheck(import->tables, name, json_string_nocheck(folder));
    source_table_t table = {.name = name, .architecture = import->architecture};
    source_read_table(folder, import->standard, &table);
    size_t events = write_events(&table, chosen.facts_only);
    printf("%-20s %5zu events %4zu metrics\n", name, events,
           write_metrics(&table, chosen.facts_only));
    json_decref(table.entries);
    json_decref(table.group_descriptions);
    return true;
}

static void add_to_map(import_t *import, const char *name, const char *pattern) {
    put(import->map, NULL, json_pack("[oo]", new_text(name), new_text(pattern)));
}

static void import_row(import_t *import, const json_t *row) {
    char *folder = tool_format("%s/%s", import->root, entry_text(row, "folder"));
    const char *name = strrchr(folder, '/') + 1;
    json_t *pattern;
    size_t i;
    if (!source_is_folder(folder))
        leave_out(import->architecture, name, "mapfile.csv names a folder that is not there");
    else if (import_table(import, name, folder))
        json_array_foreach(json_object_get(row, "patterns"), i, pattern)
            add_to_map(import, name, json_string_value(pattern));
    free(folder);
}

/* A folder named `sys` holds the events of a device that is no part of a CPU, and mapfile.csv does
 * not name it. */
static void import_unmapped(import_t *import, const char *folder, int depth) {
    json_t *paths = source_list(folder), *item;
    const char *own_name = strrchr(folder, '/') + 1;
    bool has_files = false;
    size_t i;
    json_array_foreach(paths, i, item) {
        const char *path = json_string_value(item);
        if (!source_is_folder(path)) {
            has_files = true;
        } else if (strcmp(strrchr(path, '/'), "/sys") == 0) {
            char *name = tool_format("%s-sys", own_name);
            if (import_table(import, name, path)) add_to_map(import, name, EVENT_TABLES_SYSTEM);
            free(name);
        } else if (depth < MAX_DEPTH) {
            import_unmapped(import, path, depth + 1);
        }
    }
    if (depth > 0 && has_files && is_chosen(own_name) && !json_object_get(import->tables, own_name))
        leave_out(import->architecture, own_name, "mapfile.csv gives the folder no CPU");
    json_decref(paths);
}

static void import_architecture(import_t *import, const char *root) {
    import->root = root;
    import->architecture = strrchr(root, '/') + 1;
    if (strcmp(import->architecture, "x86") != 0 && strcmp(import->architecture, "arm64") != 0) {
        leave_out("arch", import->architecture, "only x86 and arm64 are imported");
        return;
    }
    import->standard = source_read_standard(root);
    json_t *rows = mapfile_read(root, import->architecture), *row;
    size_t i;
    json_array_foreach(rows, i, row) import_row(import, row);
    import_unmapped(import, root, 0);
    json_decref(rows);
    json_decref(import->standard);
}

static void check_choices(json_t *tables) {
    for (size_t i = 0; i < chosen.only.count; i++) {
        bool matches = false;
        for (void *at = json_object_iter(tables); at; at = json_object_iter_next(tables, at))
            matches |= ascii_matches(chosen.only.items[i], json_object_iter_key(at));
        if (!matches) tool_fail("the source has no table %s", chosen.only.items[i]);
    }
    if (json_object_size(tables) == 0) tool_fail("the source has no tables");
}

static void write_map(const json_t *map) {
    FILE *file = output_open("cpus", "map", EVENT_TABLES_MAP_HEADER);
    json_t *pair;
    size_t i;
    json_array_foreach(map, i, pair)
        fprintf(file, "%s\t%s\n", json_string_value(json_array_get(pair, 0)),
                json_string_value(json_array_get(pair, 1)));
    output_close(file);
}

int main(int argc, char **argv) {
    char **operands = tool_begin(&tool, argc, argv);
    if (!operands[0] || operands[1]) tool_usage("name one kernel tree or pmu-events folder");
    if (chosen.folder && !*chosen.folder) tool_usage("-o needs a folder");
    json_t *state = new_document();
    import_t import = {.tables = put_object(state, "tables"), .map = put_array(state, "map")};
    char *source = source_find(operands[0]);
    char *site = tool_format("%s/" EVENT_TABLES_FOLDER, papillon_config_folder());
    const char *folder = chosen.folder ? chosen.folder : site;
    output_begin(folder);
    json_t *path;
    size_t i;
    json_t *paths = put(state, "architectures", source_list(source));
    json_array_foreach(paths, i, path) {
        if (source_is_folder(json_string_value(path)))
            import_architecture(&import, json_string_value(path));
    }
    check_choices(import.tables);
    write_map(import.map);
    output_commit();
    print_omissions(chosen.verbose);
    printf("Wrote %zu tables to %s.\n", json_object_size(import.tables), folder);
    if (chosen.folder) printf("To use them, set " EVENT_TABLES_VARIABLE " to that folder.\n");
    json_decref(state);
    free(site);
    free(source);
    return 0;
}
