#include "papi_report/topdown.h"

#include "papi_report/charts.h"
#include "papi_report/html.h"

#include <math.h>
#include <stdlib.h>

struct topdown tree_of(const struct run *run, const struct region *region, enum side side) {
    struct topdown tree = {0};
    for (size_t i = 0; i < run->column_count && tree.count < TOPDOWN_MOST_NODES; i++) {
        const struct column *column = run->columns[i];
        if (!column->parent) continue;
        struct figure figure = figure_of(run, region, column, side);
        tree.nodes = with_room(tree.nodes, tree.count, sizeof *tree.nodes);
        tree.nodes[tree.count++] = (struct topdown_node){
            column->name,         column->parent,   column->threshold,
            column->pmu,          .source = column, .value = (double)figure.total,
            .share = figure.share};
    }
    topdown_arrange(&tree);
    return tree;
}

static bool is_shown(const struct topdown *tree, const struct column *column) {
    for (size_t i = 0; i < tree->shown; i++)
        if (tree->nodes[i].source == column) return true;
    return false;
}

void view_prefer_trees(struct view *view) {
    struct topdown tree = tree_of(view->run, NULL, INCLUSIVE);
    view->shows_trees = tree.shown > 0;
    size_t count = 0;
    for (size_t i = 0; i < view->column_count; i++)
        if (!view->shows_trees ||
            !(view->columns[i]->is_term_of_tree || is_shown(&tree, view->columns[i])))
            view->columns[count++] = view->columns[i];
    view->column_count = count;
    free(tree.nodes);
}

static const char MORE[] = "With -e '*', the nodes and their events have tables too.";

void print_trees(const struct view *view) {
    if (!view->shows_trees) return;
    for (size_t i = 0; i < view->region_count; i++) {
        char *path = path_of(view->regions[i]), *title = printable(path);
        struct topdown tree = tree_of(view->run, view->regions[i], INCLUSIVE);
        static const char lead[] = "Topdown of ";
        printf("\n%s", lead);
        print_wrapped(title, sizeof lead - 1, sizeof lead - 1);
        topdown_print(stdout, &tree);
        free(tree.nodes);
        free(title);
        free(path);
    }
    printf("\n%s\n", MORE);
}

static void print_node(const struct topdown_node *node) {
    printf("<span style=\"padding-left:%dem\">%s", node->level - 1,
           node->is_bottleneck ? "<b>" : "");
    print_escaped(node->label);
    printf("%s</span><span>", node->is_bottleneck ? "</b>" : "");
    if (!isnan(node->value))
        printf("%s%.1f%%", node->share < 1 ? "~" : "", fabs(node->value) < 0.05 ? 0 : node->value);
    printf("%s</span><div>", isnan(node->value) ? "no value" : "");
    if (node->value > 0)
        printf("<i class=\"%s\" style=\"width:%.2f%%\"></i>",
               node->is_over || node->is_bottleneck ? "grew" : "unsure", fmin(node->value, 100));
    puts("</div>");
}

static void print_panel(const struct run *run, const struct region *region) {
    struct topdown tree = tree_of(run, region, INCLUSIVE);
    fputs("<div class=\"panel\">", stdout);
    for (size_t first = 0, end; first < tree.shown; first = end) {
        end = topdown_tree_end(&tree, first);
        if (!topdown_has_news(&tree, first)) continue;
        char sentence[TOPDOWN_SENTENCE_SIZE];
        topdown_judge(&tree, first, sentence);
        if (*tree.nodes[first].pmu) print_element("h3", tree.nodes[first].pmu);
        print_element("p", sentence);
        fputs("<div class=\"tree\">", stdout);
        for (size_t i = first; i < end; i++) print_node(&tree.nodes[i]);
        puts("</div>");
    }
    puts("</div>");
    free(tree.nodes);
}

void print_tree_section(const struct view *view) {
    enum { MOST_TREES = 40 };
    if (!view->shows_trees || view->region_count == 0) return;
    struct view fewer = longest_regions(view, MOST_TREES);
    puts("<section class=\"wide\"><h2>Topdown tree <small>Inclusive. ~ marks an "
         "estimate.</small></h2><div class=\"tabs\">");
    for (size_t i = 0; i < fewer.region_count; i++) {
        char *path = path_of(fewer.regions[i]);
        print_tab("tree", i, path);
        print_panel(view->run, fewer.regions[i]);
        free(path);
    }
    puts("</div><ul class=\"keys\"><li><i class=\"grew\"></i>the bottleneck, or over the vendor's "
         "threshold</li></ul>");
    say_if_fewer(&fewer, view);
    print_element("p", MORE);
    puts("</section>");
    free(fewer.regions);
}
