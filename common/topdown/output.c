/* The tree for a terminal, and in JSON. */
#include "common/topdown/tree.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static int indented_width(const struct topdown_node *node) {
    return 2 * node->level + (int)strlen(node->label);
}

static void print_node(FILE *stream, const struct topdown_node *node, int width) {
    fprintf(stream, "%*s%s%*s", 2 * node->level, "", node->label, width - indented_width(node), "");
    if (isnan(node->value))
        fprintf(stream, " %9s", "no value");
    else
        fprintf(stream, " %8.1f%%", fabs(node->value) < 0.05 ? 0 : node->value);
    fprintf(stream, "%s%s\n",
            node->is_over         ? " *"
            : node->is_bottleneck ? "  "
                                  : "",
            node->is_bottleneck ? " <==" : "");
}

static void print_tree(FILE *stream, struct topdown *all, size_t first) {
    const struct topdown_node *end = all->nodes + topdown_tree_end(all, first);
    char sentence[TOPDOWN_SENTENCE_SIZE], pmu[TOPDOWN_LABEL_SIZE];
    topdown_judge(all, first, sentence);
    int width = 0;
    double share = 1;
    bool has_marks = false;
    for (const struct topdown_node *node = all->nodes + first; node < end; node++) {
        width = MAX(width, indented_width(node));
        has_marks |= node->is_over;
        if (!isnan(node->value) && node->share < share) share = node->share;
    }
    topdown_label(pmu, all->nodes[first].pmu);
    if (*pmu) fprintf(stream, "  On %s:\n", pmu);
    for (const struct topdown_node *node = all->nodes + first; node < end; node++)
        print_node(stream, node, width);
    if (has_marks) fputs("  * is over the vendor's threshold.\n", stream);
    if (share < 1)
        fprintf(stream, "  These are estimates: some events counted only %.1f%% of the time.\n",
                floor(1000 * share) / 10);
    fprintf(stream, "  %s\n", sentence);
}

void topdown_print(FILE *stream, struct topdown *all) {
    for (size_t first = 0; first < all->shown; first = topdown_tree_end(all, first))
        if (topdown_has_news(all, first)) print_tree(stream, all, first);
}

static void write_node(struct json *json, const struct topdown_node *node) {
    json_open(json, NULL, '{');
    json_text(json, "name", node->name);
    json_number(json, "level", node->level);
    json_text(json, "parent", node->parent);
    json_number(json, "value", node->value);
    json_literal(json, "over_threshold", node->is_over ? "true" : "false");
    json_close(json, '}');
}

void topdown_write_json(struct json *json, struct topdown *all) {
    if (all->shown == 0) return;
    json_open(json, "topdown", '[');
    for (size_t first = 0, end; first < all->shown; first = end) {
        end = topdown_tree_end(all, first);
        char sentence[TOPDOWN_SENTENCE_SIZE];
        const struct topdown_node *bottleneck = topdown_judge(all, first, sentence);
        json_open(json, NULL, '{');
        json_text(json, "pmu", all->nodes[first].pmu);
        (bottleneck ? json_text : json_literal)(json, "bottleneck",
                                                bottleneck ? bottleneck->name : "null");
        json_text(json, "sentence", sentence);
        json_open(json, "nodes", '[');
        for (size_t i = first; i < end; i++) write_node(json, &all->nodes[i]);
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
}
