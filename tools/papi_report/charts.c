#include "papi_report/charts.h"

#include "papi_report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int in_tree_order(const void *one, const void *other) {
    const struct region *a = *(struct region *const *)one, *b = *(struct region *const *)other;
    return ORDER_OF(a->id, b->id);
}

/* Returns a copy of the list with its `*count` longest first, in the tree's order. */
static const struct region **longest(const void *regions, size_t *count, size_t most,
                                     enum side side) {
    const struct region **copy = longest_of(regions, count, most, side);
    qsort(copy, *count, sizeof *copy, in_tree_order);
    return copy;
}

struct view longest_regions(const struct view *view, size_t most) {
    struct view fewer = *view;
    fewer.regions = longest(view->regions, &fewer.region_count, most, INCLUSIVE);
    return fewer;
}

struct palette palette_of(const struct run *run) {
    struct palette palette = {.count = run->region_count};
    const struct region **regions = longest(run->regions, &palette.count, COLOURS, EXCLUSIVE);
    memcpy(palette.regions, regions, palette.count * sizeof *regions);
    free(regions);
    return palette;
}

size_t colour_of(const struct palette *palette, const struct region *region) {
    for (size_t i = 0; i < palette->count; i++)
        if (palette->regions[i] == region) return i + 1;
    return 0;
}

static void print_path(const struct region *region) {
    char *path = path_of(region);
    print_escaped(path);
    free(path);
}

static void print_key(const char *class, size_t number, const char *name) {
    printf("<li><i class=\"%s%zu\"></i><span>", class, number);
    print_escaped(name);
    puts("</span></li>");
}

/* ---- Regions ---- */

void print_region_chart(const struct view *view, const struct palette *palette) {
    enum { MOST_LEVELS = 16 };
    const double narrowest = 0.15, room_for_name = 3, room_for_share = 12,
                 all = run_seconds(view->run);
    if (view->run->region_count < 2 || !(all > 0)) return;
    enum side side = view->run->is_flat ? EXCLUSIVE : INCLUSIVE;
    printf("<section class=\"wide\"><h2>Where the time went <small>Width is time in all threads%s"
           "</small></h2><div class=\"icicle\">\n",
           side == EXCLUSIVE ? ", without inner regions."
                             : ". Inner regions hang below their parent.");
    double next[MOST_LEVELS + 1] = {0}, end[MOST_LEVELS + 1] = {100}; /* in percent, by depth */
    for (size_t i = 0; i < view->region_count; i++) {
        const struct region *region = view->regions[i];
        size_t depth = region->depth;
        if (depth >= MOST_LEVELS) continue;
        double share = 100 * seconds_in(region, side) / all, left = next[depth];
        double width = fmin(share, end[depth] - left);
        next[depth + 1] = left;
        end[depth + 1] = next[depth] = left + width;
        if (width < narrowest) continue;
        char whole[NUMBER_SIZE];
        printf(
            "<div class=\"c%zu\" style=\"grid-row:%zu;margin-left:%.3f%%;width:%.3f%%\" title=\"",
            colour_of(palette, region), depth + 1, left, width);
        print_path(region);
        printf(": %s s, %.1f%%\"><span><bdi>", show_number(seconds_in(region, side), true, whole),
               share);
        print_escaped(width >= room_for_name ? region->name : "");
        fputs("</bdi>", stdout);
        if (width >= room_for_share) printf(" <small>%.0f%%</small>", share);
        puts("</span></div>");
    }
    puts("</div></section>");
}

/* ---- Topdown ---- */

static const char *const topdown_names[] = {"Retiring", "Bad speculation", "Front-end bound",
                                            "Back-end bound"};
enum { CATEGORIES = COUNT_OF(topdown_names) };

static void print_topdown_bar(const struct run *run, const struct region *region,
                              const struct column *const *metrics) {
    fputs("<span title=\"", stdout);
    print_path(region);
    printf("\" style=\"padding-left:%zuem\">", region->depth < 6 ? region->depth : 6);
    print_escaped(region->name);
    fputs("</span><div>", stdout);
    for (size_t i = 0; i < CATEGORIES; i++) {
        struct figure figure = figure_of(run, region, metrics[i], INCLUSIVE);
        const char *mark = figure.share < 1 ? "~" : "";
        if (!(figure.total > 0)) continue;
        printf("<b class=\"t%zu\" style=\"width:%.2Lf%%\" title=\"%s: %s%.1Lf%%\">", i,
               fminl(figure.total, 100), topdown_names[i], mark, figure.total);
        if (figure.total >= 8) printf("%s%.0Lf%%", mark, figure.total);
        fputs("</b>", stdout);
    }
    puts("</div>");
}

void print_topdown_chart(const struct view *view) {
    enum { MOST_BARS = 10 };
    const struct column *metrics[CATEGORIES];
    for (size_t i = 0; i < CATEGORIES; i++)
        if (!(metrics[i] = run_find_column(view->run, KIND_METRIC, topdown_names[i]))) return;
    struct view fewer = longest_regions(view, MOST_BARS);
    puts("<section><h2>Topdown <small>Share of pipeline slots, inclusive</small></h2>"
         "<div class=\"topdown\">");
    for (size_t i = 0; i < fewer.region_count; i++)
        print_topdown_bar(view->run, fewer.regions[i], metrics);
    puts("</div><ul class=\"keys\">");
    for (size_t i = 0; i < CATEGORIES; i++) print_key("t", i, topdown_names[i]);
    puts("</ul></section>");
    free(fewer.regions);
}

/* ---- Ranks ---- */

static void print_ranks_of(const struct bin *bin) {
    printf(bin->rank_count > 1 ? "ranks %lld to %lld" : "rank %lld", bin->first_rank,
           bin->last_rank);
}

static void print_rank_column(const struct bin *bin, const double *seconds, double tallest,
                              const struct palette *palette, bool has_label) {
    fputs("<div>", stdout);
    for (size_t step = 1; step <= COLOURS + 1; step++) {
        size_t colour = step % (COLOURS + 1); /* the rest goes on top */
        if (seconds[colour] <= 0) continue;
        char number[NUMBER_SIZE];
        printf("<i class=\"c%zu\" style=\"height:%.2f%%\" title=\"", colour,
               100 * seconds[colour] / tallest);
        print_escaped(colour ? palette->regions[colour - 1]->name : "others");
        printf(": %s s in ", show_number(seconds[colour], true, number));
        print_ranks_of(bin);
        fputs("\"></i>", stdout);
    }
    if (has_label) printf("<span>%lld</span>", bin->first_rank);
    puts("</div>");
}

/* With its parent's name if another in the palette has the same. */
static void print_region_key(const struct palette *palette, size_t index) {
    const struct region *region = palette->regions[index];
    size_t namesakes = 0;
    for (size_t i = 0; i < palette->count; i++)
        namesakes += strcmp(palette->regions[i]->name, region->name) == 0;
    char *name = namesakes > 1 && region->depth > 0
                     ? tool_format("%s/%s", region->parent->name, region->name)
                     : tool_format("%s", region->name);
    print_key("c", index + 1, name);
    free(name);
}

void print_rank_chart(const struct run *run, const struct palette *palette) {
    enum { MOST_LABELS = 8 };
    double seconds[MOST_BINS][COLOURS + 1] = {0}, heights[MOST_BINS] = {0}, tallest = 0;
    for (size_t i = 0; i < run->region_count; i++) {
        const struct cell *time = cell_of(run->regions[i], TIME_COLUMN);
        for (size_t at = 0; at < time->bar_count; at++) {
            const struct bar *bar = &time->bars[at];
            double mean = bar->exclusive / 1e9 / (double)run->bins[bar->bin].rank_count;
            seconds[bar->bin][colour_of(palette, run->regions[i])] += mean;
            tallest = fmax(tallest, heights[bar->bin] += mean);
        }
    }
    if (run->rank_count < 2 || tallest <= 0) return;
    char top[NUMBER_SIZE];
    printf("<section><h2>Time by rank <small>Exclusive, in all its threads%s</small></h2>"
           "<div class=\"stacks\"><span>%s s</span>\n",
           run->rank_count > run->bin_count ? "; means of neighbouring ranks" : "",
           show_number(tallest, true, top));
    for (size_t bin = 0; bin < run->bin_count; bin++)
        print_rank_column(&run->bins[bin], seconds[bin], tallest, palette,
                          bin % ((run->bin_count + MOST_LABELS - 1) / MOST_LABELS) == 0);
    puts("</div><ul class=\"keys\">");
    for (size_t i = 0; i < palette->count; i++) print_region_key(palette, i);
    if (run->region_count > palette->count) print_key("c", 0, "others");
    puts("</ul></section>");
}

/* Each bar is solid up to the least of its ranks and pale up to the greatest, so that one slow rank
 * among thousands still shows. */
void print_rank_strip(const struct run *run, const struct cell *cell) {
    enum { HEIGHT = 100, STEP = 8 };
    double top = 0, bottom = 0;
    for (size_t i = 0; i < cell->bar_count; i++) {
        top = fmax(top, cell->bars[i].highest);
        bottom = fmin(bottom, cell->bars[i].lowest);
    }
    if (top <= bottom || !isfinite(top - bottom)) return;
    printf("<svg viewBox=\"0 0 %zu %d\" preserveAspectRatio=\"none\" role=\"img\" "
           "aria-label=\"Values by rank\">",
           STEP * run->bin_count, HEIGHT);
    for (int is_solid = run->rank_count == run->bin_count; is_solid < 2; is_solid++) {
        printf("<path%s d=\"", is_solid ? "" : " class=\"pale\"");
        for (const struct bar *bar = cell->bars; bar < cell->bars + cell->bar_count; bar++)
            printf("M%zu %.0fh%dv%.0fh-%dz", STEP * bar->bin, HEIGHT * (top / (top - bottom)),
                   STEP - 1, -HEIGHT * ((is_solid ? bar->lowest : bar->highest) / (top - bottom)),
                   STEP - 1);
        fputs("\"/>", stdout);
    }
    fputs("</svg>", stdout);
}
