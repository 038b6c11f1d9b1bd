/* papi_report: merges the reports of a run's threads and ranks. */
#include "common/ascii.h"
#include "common/command/completion.h"
#include "common/pasted.h"
#include "papi_report/diff.h"
#include "papi_report/export.h"
#include "papi_report/listing.h"
#include "papi_report/origins.h"
#include "papi_report/page.h"
#include "papi_report/summary.h"
#include "papi_report/topdown.h"
#include "papi_report/trace.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct reading_settings settings = {.only_rank = -1};
static struct {
    bool json, csv, html, trace, diff;
    const char *by, *fail_above;
    text_list_t patterns, groups;
    long long depth;
} chosen = {.depth = INT_MAX};

static void complete_by(const char *begun) {
    (void)begun;
    puts("thread\nrank\nnode");
}

static const option_t options[] = {
    JSON_OPTION(&chosen.json),
    {0, "csv", NULL, "Print CSV.", .flag = &chosen.csv},
    {0, "html", NULL, "Print one self-contained web page.", .flag = &chosen.html},
    {0, "trace", NULL, "Print the timelines as trace-event JSON, which Perfetto opens.",
     .flag = &chosen.trace},
    {0, "flat", NULL, "Merge regions by name, wherever in the tree they lie.",
     .flag = &settings.merging.is_flat},
    {0, "by", "WHAT", "Give a row for each `thread`, `rank` or `node`.", .text = &chosen.by,
     .complete = complete_by},
    {0, "diff", NULL,
     "Compare BEFORE with AFTER. Either may be a folder of repeated runs, or list them as "
     "BEFORE... vs AFTER...",
     .flag = &chosen.diff},
    {0, "fail-above", "PERCENT",
     "With --diff, exit with 3 if a value that is shown grew by more, beyond the noise of repeated "
     "runs.",
     .text = &chosen.fail_above},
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
        "Reads the files rank_*.json of one run, written by Papillon or by PAPI 6 or 7, and prints "
        "the regions that take the most time, and then the tree of regions with their times, "
        "counts and metrics, and how these spread over "
        "ranks and threads. The default is papi_hl_output or papi_stat_output in the working "
        "directory.\n"
        "Inclusive values are totals over all threads; exclusive ones leave out inner regions. "
        "Imbalance is how far the maximum is above the mean. Metrics come from summed counts, a "
        "node-wide event is counted once for each node, and levels are never summed.",
    .manual = "EXIT STATUS\n"
              "1 if a file was damaged. It is named, and the others are still reported. Also if "
              "--fail-above cannot judge, as when ranks are missing.\n"
              "3 if --fail-above found growth.\n"
              "EXAMPLES\n"
              "  papi_report papi_hl_output\n"
              "  papi_report -e time,IPC -d 2\n"
              "  papi_report --flat --by thread -e time\n"
              "  papi_report --trace -o trace.json\n"
              "  papi_report --diff -e time --fail-above 5 old-* vs new-*\n"
              "  papi_report --html -o report.html papi_hl_output\n"
              "  papi_report --diff papi_hl_output-20260101-120000 papi_hl_output",
    .options = options};

/* Replaces each item by the names in it, which the caller frees. */
static void split_at_commas(text_list_t *list) {
    text_list_t names = {0};
    for (size_t i = 0; i < list->count; i++) {
        char *item = tool_format("%s", list->items[i]);
        pasted_clean(item, PASTED_PUNCTUATION_TOO);
        for (const char *at = item; *(at += strspn(at, ", "));) {
            size_t length = strcspn(at, ",");
            while (at[length - 1] == ' ') length--;
            text_list_add(&names, tool_format("%.*s", (int)length, at));
            at += length;
        }
        free(item);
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

static void check_settings(void) {
    if (settings.output && strcmp(settings.output, "-") == 0) settings.output = NULL;
    if (chosen.json + chosen.csv + chosen.html + chosen.trace > 1)
        tool_usage("give only one of --json, --csv, --html and --trace");
    if (chosen.diff && chosen.trace) tool_usage("--diff prints tables, --json, --csv or --html");
    if (chosen.by && (chosen.diff || chosen.html || chosen.trace))
        tool_usage("--by prints one run as tables, --json or --csv");
    if (chosen.fail_above && !chosen.diff) tool_usage("--fail-above needs --diff");
    if (chosen.html && !settings.output && isatty(STDOUT_FILENO))
        tool_usage("say where the page goes, as in --html -o report.html");
}

static enum over parse_by(const char *word) {
    for (enum over over = 0; over < OVER_DEVICES; over++) {
        const char *rest = ascii_after(over_names[over], word);
        if (rest && strlen(rest) <= 1) return over;
    }
    tool_usage("--by takes thread, rank or node, not \"%s\"", word);
}

static double parse_percent(const char *text) {
    char *end;
    double percent = strtod(text, &end);
    if (end == text || end[strspn(end, " %")] || !(percent >= 0) || isinf(percent))
        tool_usage("--fail-above takes a percentage of 0 or more, such as 2.5, not \"%s\"", text);
    return percent;
}

static _Noreturn void fail_to_write(void) {
    clearerr(stdout); /* so that it is said once */
    tool_fail("cannot write %s: %s", settings.output, strerror(errno));
}

/* Only once there is something to print, so that a mistake leaves the file as it was. */
static void open_output(void) {
    if (settings.output && !freopen(settings.output, "w", stdout)) fail_to_write();
}

static void flush_output(void) {
    if (settings.output && (fflush(stdout) != 0 || ferror(stdout))) fail_to_write();
}

static void print_run(const struct view *view) {
    const struct groups *groups = &settings.merging.groups;
    if (chosen.html || chosen.trace)
        (chosen.html ? print_page : export_trace)(view, groups);
    else if (chosen.json)
        export_json(view);
    else if (chosen.by)
        (chosen.csv ? export_samples_csv : print_samples)(view);
    else if (chosen.csv)
        export_csv(view);
    else
        print_summary(view, settings.wants_by_name);
}

static int report(const char *const *paths, size_t count) {
    bool is_export = chosen.json || chosen.csv || chosen.trace;
    settings.merging.keeps_bars = chosen.html;
    settings.merging.keeps_samples = chosen.by;
    if (chosen.by) settings.merging.samples_over = parse_by(chosen.by);
    settings.wants_by_name =
        chosen.html || (!is_export && !chosen.by && chosen.patterns.count == 0);
    struct runs runs = {0};
    read_runs(count > 0 ? paths : (const char *[]){"."}, count > 0 ? count : 1, &settings, &runs);
    struct run *run = runs.items[0];
    if (chosen.trace && run->timed_file_count == 0)
        tool_fail(
            "%s has no timeline; run the program with PAPI_HL_TIMELINE=1, or papi_stat with -I",
            run->source);
    if (chosen.trace && run->timed_file_count < run->file_count)
        run_note(run, tool_format("only %zu of %zu files have a timeline", run->timed_file_count,
                                  run->file_count));
    struct view view = view_new(run, &chosen.patterns, (size_t)chosen.depth);
    if (!is_export && !chosen.by && chosen.patterns.count == 0) view_prefer_trees(&view);
    open_output();
    print_run(&view);
    flush_output();
    char *ending = is_export ? ending_of(run) : NULL;
    if (ending) run_note(run, ending);
    say_notes(run);
    view_free(&view);
    runs_free(&runs);
    return EXIT_SUCCESS;
}

/* `folders` gets the names of the runs, which must last as long as they do. */
static void read_repeats(const char *const *paths, size_t count, text_list_t *folders,
                         struct runs *runs) {
    size_t first = folders->count;
    for (size_t i = 0; i < count; i++) list_repeats(paths[i], folders);
    for (size_t i = first; i < folders->count; i++)
        read_runs(&folders->items[i], 1, &settings, runs);
}

static int compare(const char *const *paths, size_t count) {
    double limit = chosen.fail_above ? parse_percent(chosen.fail_above) : NAN;
    size_t middle = 1;
    while (count > 2 && middle < count && !ascii_equal(paths[middle], "vs")) middle++;
    size_t first_after = count > 2 ? middle + 1 : middle;
    if (first_after >= count)
        tool_usage("--diff needs two runs, BEFORE AFTER, or repeated ones, BEFORE... vs AFTER...");

    struct comparison comparison = {0};
    text_list_t folders = {0};
    settings.splits_repeats = true;
    read_repeats(paths, middle, &folders, &comparison.runs[BEFORE]);
    read_repeats(paths + first_after, count - first_after, &folders, &comparison.runs[AFTER]);
    comparison_prepare(&comparison);
    struct view view = view_new(comparison.all, &chosen.patterns, (size_t)chosen.depth);
    open_output();
    (chosen.json   ? export_diff_json
     : chosen.csv  ? export_diff_csv
     : chosen.html ? print_diff_page
                   : print_diff)(&comparison, &view);
    flush_output();
    say_notes(comparison.all);
    int status = chosen.fail_above
                     ? judge_growth(&comparison, &view, limit, chosen.patterns.count > 0)
                     : EXIT_SUCCESS;
    view_free(&view);
    comparison_free(&comparison);
    for (size_t i = 0; i < folders.count; i++) free((char *)folders.items[i]);
    free(folders.items);
    return status;
}

int main(int argc, char **argv) {
    char **paths = tool_begin(&tool, argc, argv);
    size_t count = 0;
    while (paths[count]) count++;
    check_settings();
    setlocale(LC_CTYPE, "C.UTF-8"); /* as reports are */
    documents_begin();
    split_at_commas(&chosen.patterns);
    split_at_commas(&chosen.groups);
    load_groups(&settings.merging.groups);
    return (chosen.diff ? compare : report)((const char *const *)paths, count);
}
