#include "papi_stat/topdown.h"

#include "common/command/tool.h"
#include "common/topdown/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct row *row_of(const struct summary *summary,
                                const struct planned_metric *metric) {
    for (const struct row *row = summary->rows; row < summary->rows + summary->count; row++)
        if (row->kind == ROW_METRIC && strcmp(row->name, metric->name) == 0) return row;
    return NULL;
}

/* The caller frees the nodes. */
static struct topdown tree_of(const struct summary *summary) {
    struct topdown tree = {.nodes = tool_allocate(TOPDOWN_MOST_NODES, sizeof *tree.nodes)};
    for (const struct planned_metric *metric = summary->plan->metrics; metric;
         metric = metric->next) {
        const struct row *row = metric->parent ? row_of(summary, metric) : NULL;
        if (!row || tree.count == TOPDOWN_MOST_NODES) continue;
        tree.nodes[tree.count++] = (struct topdown_node){
            metric->name,  metric->parent,      metric->threshold,  metric->pmu,
            .source = row, .value = row->value, .share = row->share};
    }
    topdown_arrange(&tree);
    return tree;
}

/* An event that the user named is in no counter group of the tree's. */
static bool is_only_for_tree(const struct plan *plan, const char *key) {
    bool is_for_tree = false;
    for (const struct planned_metric *metric = plan->metrics; metric; metric = metric->next)
        for (size_t i = 0; i < metric->term_count; i++) {
            const struct planned_event *event = plan->events[metric->terms[i].position];
            if (!event->counter_group || strcmp(event->key, key) != 0) continue;
            if (!metric->parent) return false;
            is_for_tree = true;
        }
    return is_for_tree;
}

bool topdown_replaces(const struct summary *summary, const struct row *row) {
    if (!summary->plan->asks_for_tree) return false;
    if (row->kind == ROW_EVENT) return is_only_for_tree(summary->plan, row->name);
    if (row->kind != ROW_METRIC || !isnan(summary->at)) return false;
    struct topdown tree = tree_of(summary);
    bool is_node = false;
    for (size_t i = 0; i < tree.shown; i++) is_node |= tree.nodes[i].source == row;
    free(tree.nodes);
    return is_node;
}

void print_topdown(FILE *stream, struct summaries summaries) {
    for (size_t i = 1; i <= summaries.count && summaries.items->plan->asks_for_tree; i++) {
        const struct summary *summary = &summaries.items[i % summaries.count]; /* the whole last */
        struct topdown tree = tree_of(summary);
        if (tree.shown > 0)
            fprintf(stream, summary->cpu == NO_CPU ? "\nTopdown\n" : "\nTopdown of CPU%d\n",
                    summary->cpu);
        topdown_print(stream, &tree);
        free(tree.nodes);
    }
}

void print_json_topdown(struct json *json, const struct summary *summary) {
    struct topdown tree = tree_of(summary);
    topdown_write_json(json, &tree);
    free(tree.nodes);
}
