#include "papi_report/findings.h"

#include "papi_report/topdown.h"
#include "papi_report/words.h"

#include <math.h>
#include <stdlib.h>

/* In percent: of all time, above the mean, and of the pipeline's slots. */
enum { LEAST_SHARE = 5, LEAST_IMBALANCE = 10, LEAST_BOTTLENECK = 25 };

static char *imbalance_in(const struct run *run, const struct region *region, enum side side) {
    struct statistics time =
        figure_of(run, region, run->columns[TIME_COLUMN], side).over[OVER_THREADS];
    if (!(time.imbalance >= LEAST_IMBALANCE)) return NULL;
    char highest[NUMBER_SIZE], mean[NUMBER_SIZE], *name = name_of(run, time.highest_at);
    char *remark = tool_format("Imbalance: %s took %s s, %.0Lf%% above the mean of %zu %s (%s s).",
                               name, show_number(time.highest, false, highest), time.imbalance,
                               time.count, over_names[finest_over(run, run->columns[TIME_COLUMN])],
                               show_number(time.mean, false, mean));
    free(name);
    return remark;
}

static char *bottleneck_of_tree(const struct run *run, const struct region *region,
                                enum side side) {
    struct topdown tree = tree_of(run, region, side);
    char sentence[TOPDOWN_SENTENCE_SIZE], *remark = NULL;
    for (size_t first = 0; first < tree.shown && !remark; first = topdown_tree_end(&tree, first)) {
        const char *pmu = tree.nodes[first].pmu;
        if (topdown_judge(&tree, first, sentence))
            remark = tool_format(*pmu ? "On %s: %s" : "%s%s", pmu, sentence);
    }
    free(tree.nodes);
    return remark;
}

static char *bottleneck_in(const struct run *run, const struct region *region, enum side side) {
    char *remark = bottleneck_of_tree(run, region, side);
    if (remark) return remark;
    static const char *const losses[] = {"Bad speculation", "Front-end bound", "Back-end bound"};
    const char *worst = NULL;
    struct figure most = {.total = LEAST_BOTTLENECK};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        struct figure figure =
            figure_of(run, region, run_find_column(run, KIND_METRIC, losses[i]), side);
        if (!(figure.total >= most.total)) continue;
        most = figure;
        worst = losses[i];
    }
    return worst ? tool_format("Bottleneck: %s takes %s%.0Lf%% of the pipeline's slots.", worst,
                               most.share < 1 ? "~" : "", most.total)
                 : NULL;
}

struct findings findings_of(const struct run *run) {
    if (run->by_name) run = run->by_name;
    double all = run_seconds(run);
    enum side side = isnan(all) ? INCLUSIVE : EXCLUSIVE;
    struct findings findings = {.title = side == EXCLUSIVE
                                             ? "Most time, in all threads and without inner regions"
                                             : "Most time, in all threads"};
    size_t count = run->region_count;
    if (count == 0) return findings;
    const struct region **regions = longest_of(run->regions, &count, MOST_FINDINGS, side);
    for (size_t i = 0; i < count; i++) {
        double seconds = seconds_in(regions[i], side), share = 100 * seconds / all;
        if (seconds <= 0 || (i > 0 && share < LEAST_SHARE)) break;
        char number[NUMBER_SIZE];
        show_number(seconds, false, number);
        struct finding finding = {
            regions[i]->name,
            isnan(share) ? tool_format("%s s", number) : tool_format("%s s, %.0f%%", number, share),
            {imbalance_in(run, regions[i], side), bottleneck_in(run, regions[i], side)}};
        findings.items[findings.count++] = finding;
        if (run->region_count == 1 && !finding.remarks[REMARK_IMBALANCE] &&
            !finding.remarks[REMARK_BOTTLENECK])
            findings_free(&findings);
    }
    free(regions);
    return findings;
}

void findings_free(struct findings *findings) {
    while (findings->count > 0) {
        struct finding *finding = &findings->items[--findings->count];
        free(finding->time);
        for (enum remark remark = 0; remark < REMARKS; remark++) free(finding->remarks[remark]);
    }
}

static void print_indented(const char *text, size_t indent) {
    char *shown = printable(text);
    printf("%*s", (int)indent, "");
    print_wrapped(shown, indent, indent);
    free(shown);
}

void print_findings(const struct run *run) {
    struct findings findings = findings_of(run);
    if (findings.count > 0) printf("\n%s:\n", findings.title);
    for (const struct finding *finding = findings.items; finding < findings.items + findings.count;
         finding++) {
        char *line = tool_format("%s: %s", finding->name, finding->time);
        print_indented(line, 2);
        free(line);
        for (enum remark remark = 0; remark < REMARKS; remark++)
            if (finding->remarks[remark]) print_indented(finding->remarks[remark], 4);
    }
    findings_free(&findings);
}
