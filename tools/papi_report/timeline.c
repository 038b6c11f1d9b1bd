#include "papi_report/timeline.h"

#include <math.h>
#include <stdlib.h>

struct timeline timeline_open(const struct view *view, struct report_file *file,
                              const struct groups *groups) {
    double offset = round(1e9 * (file->began - view->run->began));
    struct timeline timeline = {run_new(""),
                                .columns = tool_allocate(view->column_count, sizeof *view->columns),
                                .offset = isnan(offset) ? 0 : offset};
    link_columns(timeline.run, file, groups, &timeline.links);
    for (size_t i = 0; i < view->column_count; i++)
        timeline.columns[i] =
            run_find_column(timeline.run, view->columns[i]->kind, view->columns[i]->name);
    return timeline;
}

void timeline_close(struct timeline *timeline) {
    free(timeline->columns);
    links_free(&timeline->links);
    run_free(timeline->run);
}

void amounts_of_visit(const struct timeline *timeline, const struct visit *visit,
                      struct amounts *amounts) {
    values_of(timeline->run, &timeline->links, visit->readings, amounts->in);
    amounts->in[TIME_COLUMN].value[INCLUSIVE] = visit->nanoseconds;
    amounts->in[VISITS_COLUMN].value[INCLUSIVE] = visit->count;
}
