/* The page's pictures. */
#ifndef TOOLS_PAPI_REPORT_CHARTS_H
#define TOOLS_PAPI_REPORT_CHARTS_H

#include "papi_report/figures.h"

enum { COLOURS = 8 }; /* the classes c1 to c8 of page.css; c0 is for all other regions */

/* The regions with the most exclusive time have a colour each, the same in every chart. */
struct palette {
    const struct region *regions[COLOURS];
    size_t count;
};
struct palette palette_of(const struct run *run);
size_t colour_of(const struct palette *palette, const struct region *region);

/* Returns at most `most` regions of the view, those with the most inclusive time, in its order. */
struct view longest_regions(const struct view *view, size_t most);

/* Each prints a section, or nothing if the run has nothing for it. */
void print_region_chart(const struct view *view, const struct palette *palette);
void print_topdown_chart(const struct view *view);
void print_rank_chart(const struct run *run, const struct palette *palette);

/* A small chart of the cell's values by rank. */
void print_rank_strip(const struct run *run, const struct cell *cell);

#endif
