/* papi_report: merges the reports of a run's threads and ranks. */
#include "common/command/completion.h"
#include "papi_report/diff.h"
#include "papi_report/export.h"
#include "papi_report/page.h"
#include "papi_report/sources.h"
#include "papi_report/summary.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct reading_settings settings = {.only_rank = -1};
static struct {
    bool json, csv, html, diff;
    text_list_t patterns, groups;
    long long depth;
} chosen = {.depth = INT_MAX};

static const option_t options[] = {
    JSON_OPTION(&chosen.json),
    {0, "csv", NULL, "Print CSV.", .flag = &chosen.csv},
    {0, "html", NULL, "Print one self-contained web page.", .flag = &chosen.html},
    {0, "diff", NULL, "Compare two runs: the first FOLDER is before, the second after.",
     .flag = &chosen.diff},
    {'o', "output", "FILE", "Print to FILE.", .text = &settings.output},
    {'e', "events", "NAMES",
     "Show only these events and metrics, or `time` or `visits`, separated by commas. A * stands "
     "for any text. May be repeated.",
     .list = &chosen.patterns},
    {'g', "group", "GROUPS",
     "Also compute these metric groups, by name or file, as far as their events were counted. May "
     "be repeated.",
     .list = &chosen.groups, .complete = complete_groups},
    {'d', "depth", "N", "Show only N levels of regions.", .number = &chosen.depth, .lowest = 1,
     .highest = INT_MAX},
    {0, "rank", "N", "Take only this rank.", .number = &settings.only_rank, .highest = INT_MAX},
    {0, "ranks-per-node", "N",
     "For PAPI's own files, which name no host: each node ran N consecutive ranks. Totals of "
     "node-wide events need it.",
     .number = &settings.ranks_per_node, .lowest = 1, .highest = INT_MAX},
    {0}};

static const tool_t tool = {
    "papi_report",
    "merge and show the reports of regions and papi_stat",
    .operands = "[FOLDER | FILE]...",
    .description =
        "Reads the files rank_*.json of one run, written by Papillon or by PAPI 7, and prints "
        "the tree of regions with their times, counts and metrics, and how these spread over "
        "ranks and threads. The default is papi_hl_output or papi_stat_output in the working "
        "directory.\n"
        "Inclusive values are totals over all threads; exclusive ones leave out inner regions. "
        "Imbalance is how far the maximum is above the mean. Metrics come from summed counts, a "
        "node-wide event is counted once for each node, and levels are never summed.",
    .manual = "EXIT STATUS\n"
              "1 if a file was damaged. It is named, and the others are still reported.\n"
              "EXAMPLES\n"
              "  papi_report papi_hl_output\n"
              "  papi_report -e time,IPC -d 2\n"
              "  papi_report --html -o report.html papi_hl_output\n"
              "  papi_report --diff papi_hl_output-20260101-120000 papi_hl_output",
    .options = options};

/* Replaces each item by the names in it, which the caller frees. */
static void split_at_commas(text_list_t *list) {
    text_list_t names = {0};
    for (size_t i = 0; i < list->count; i++) {
        for (const char *at = list->items[i]; *(at += strspn(at, ", "));) {
            size_t length = strcspn(at, ",");
            while (at[length - 1] == ' ') length--;
            text_list_add(&names, tool_format("%.*s", (int)length, at));
            at += length;
        }
    }
    free(list->items);
    *list = names;
}

static int load_group(const char *name, void *context) {
    struct groups *groups = context;
    groups->items = with_room(groups->items, groups->count, sizeof *groups->items);
    if (papillon_group_load(name, &groups->items[groups->count]) == PAPI_OK)
        groups->count++;
    else if (groups->are_chosen)
        tool_fail("%s", papillon_error_detail());
    else
        tool_warn("%s", papillon_error_detail());
    return PAPI_OK;
}

static void load_groups(struct groups *groups) {
    groups->are_chosen = chosen.groups.count > 0;
    for (size_t i = 0; i < chosen.groups.count; i++) load_group(chosen.groups.items[i], groups);
    if (!groups->are_chosen && papillon_visit_groups(load_group, groups) != PAPI_OK)
        tool_warn("%s", papillon_error_detail());
}

static void say_notes(const struct run *run) {
    enum { MOST_NOTES = 20 };
    size_t said = 0;
    const char *note;
    json_t *count;
    json_object_foreach(run->notes, note, count) {
        if (said++ == MOST_NOTES) break;
        char *text = printable(note);
        tool_warn(json_integer_value(count) > 1 ? "note: %s (%lld files)" : "note: %s", text,
                  json_integer_value(count));
        free(text);
    }
    if (said > MOST_NOTES)
        tool_warn("%zu more notes are in --json", json_object_size(run->notes) - MOST_NOTES);
}

static void check_settings(size_t operand_count) {
    if (settings.output && strcmp(settings.output, "-") == 0) settings.output = NULL;
    if (chosen.json + chosen.csv + chosen.html > 1)
        tool_usage("give only one of --json, --csv and --html");
    if (chosen.diff && chosen.html) tool_usage("--diff prints tables, --json or --csv");
    if (chosen.diff && operand_count != 2) tool_usage("--diff needs two runs: before and after");
    if (chosen.html && !settings.output && isatty(STDOUT_FILENO))
        tool_usage("say where the page goes, as in --html -o report.html");
}

static void print_chosen_form(const struct run *before, const struct view *view) {
    if (before)
        (chosen.json ? export_diff_json : chosen.csv ? export_diff_csv : print_diff)(before, view);
    else if (chosen.html)
        print_page(view);
    else
        (chosen.json ? export_json : chosen.csv ? export_csv : print_summary)(view);
}

static void print_result(const struct run *before, const struct view *view) {
    bool is_open = !settings.output || freopen(settings.output, "w", stdout);
    if (is_open) print_chosen_form(before, view);
    if (!settings.output || (is_open && fflush(stdout) == 0 && !ferror(stdout))) return;
    clearerr(stdout); /* so that it is said once */
    tool_fail("cannot write %s: %s", settings.output, strerror(errno));
}

int main(int argc, char **argv) {
    char **paths = tool_begin(&tool, argc, argv), *here[] = {"."};
    size_t count = 0;
    while (paths[count]) count++;
    check_settings(count);
    setlocale(LC_CTYPE, "C.UTF-8"); /* as reports are */
    documents_begin();
    split_at_commas(&chosen.patterns);
    split_at_commas(&chosen.groups);
    load_groups(&settings.groups);

    struct run *before = chosen.diff ? read_run(paths++, --count, &settings) : NULL;
    struct run *run = count > 0 ? read_run(paths, count, &settings) : read_run(here, 1, &settings);
    if (before) align_runs(before, run);
    struct view view = view_new(run, &chosen.patterns, (size_t)chosen.depth);
    print_result(before, &view);
    if (before) {
        say_notes(before);
        run_free(before);
    }
    say_notes(run);
    view_free(&view);
    run_free(run);
    return 0;
}
