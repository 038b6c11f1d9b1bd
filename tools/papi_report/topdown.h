/* The vendor's topdown tree of each region, where a run has its nodes among the metrics. */
#ifndef TOOLS_PAPI_REPORT_TOPDOWN_H
#define TOOLS_PAPI_REPORT_TOPDOWN_H

#include "common/topdown/tree.h"
#include "papi_report/figures.h"

/* It shows nothing if the run has no tree. The caller frees the nodes. */
struct topdown tree_of(const struct run *run, const struct region *region, enum side side);

/* If the run has a tree, has the view show that in place of the tables of its nodes and events. */
void view_prefer_trees(struct view *view);

/* For a terminal, and as a section of the page. */
void print_trees(const struct view *view);
void print_tree_section(const struct view *view);

#endif
