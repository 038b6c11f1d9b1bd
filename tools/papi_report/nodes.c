#include "papi_report/nodes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The value that stands for a node or device in one column. A region keeps them by place, and then
 * by column. */
struct pick {
    uint32_t place, column;
    uint32_t node; /* of the process that gave it */
    float nanoseconds;
    double value[SIDES];
};

void keep_better_coverage(struct amount *kept, const struct amount *other,
                          const struct column *column) {
    double peak = fmax(kept->value[PEAK], other->value[PEAK]);
    double old = kept->value[INCLUSIVE], new = other->value[INCLUSIVE];
    bool is_better = column->combine == COMBINE_MAXIMUM   ? new > old
                     : column->combine == COMBINE_MINIMUM ? new < old
                                                          : other->nanoseconds > kept->nanoseconds;
    if (!isnan(new) && (isnan(old) || is_better)) *kept = *other;
    if (column->is_level) kept->value[PEAK] = peak;
}

size_t sample_position(const struct region *region, uint32_t place) {
    size_t at = 0;
    for (size_t end = region->sample_count; at < end;) {
        size_t middle = (at + end) / 2;
        if (region->samples[middle].place < place)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

static struct pick *pick_of(struct region *region, uint32_t place, uint32_t column, uint32_t node) {
    size_t at = 0;
    for (size_t end = region->pick_count; at < end;) {
        size_t middle = (at + end) / 2;
        const struct pick *pick = &region->picks[middle];
        if (pick->place < place || (pick->place == place && pick->column < column))
            at = middle + 1;
        else
            end = middle;
    }
    if (at < region->pick_count && region->picks[at].place == place &&
        region->picks[at].column == column)
        return &region->picks[at];
    region->picks = with_room(region->picks, region->pick_count, sizeof *region->picks);
    memmove(region->picks + at + 1, region->picks + at,
            (region->pick_count++ - at) * sizeof *region->picks);
    region->picks[at] = (struct pick){place, column, node, 0, {NAN, NAN}};
    return &region->picks[at];
}

void nodes_offer(struct run *run, struct region *region, const struct amounts *amounts,
                 const struct links *links, uint32_t node) {
    pick_of(region, node, TIME_COLUMN, node); /* these tell on how many nodes it ran */
    for (size_t i = 0; i < links->node_count; i++) {
        const struct node_link *link = &links->node_items[i];
        uint32_t place = link->device ? run_device(run, link->device) : node;
        struct pick *pick = pick_of(region, place, (uint32_t)link->column, node);
        struct amount kept = {{pick->value[0], pick->value[1]}, pick->nanoseconds, 1};
        struct amount offered = amounts->in[link->part];
        offered.nanoseconds = (float)offered.nanoseconds;
        keep_better_coverage(&kept, &offered, run->columns[link->column]);
        if ((float)kept.nanoseconds != pick->nanoseconds) pick->node = node;
        pick->nanoseconds = (float)kept.nanoseconds;
        memcpy(pick->value, kept.value, sizeof pick->value);
    }
}

/* While this runs, an amount's `nanoseconds` counts its devices. A level's mean is over them, but
 * a variable is a sum by its definition. */
static void add_devices_to_samples(const struct run *run, struct region *region) {
    for (size_t at = 0; at < region->sample_count; at++)
        for (size_t i = 0; i < run->column_count; i++)
            if (run->columns[i]->has_devices) {
                struct amount *amount = &region->samples[at].amounts->in[i];
                *amount = (struct amount){{NAN, NAN}, 0, amount->share};
            }
    for (const struct pick *pick = region->picks; pick < region->picks + region->pick_count;
         pick++) {
        const struct column *column = run->columns[pick->column];
        if (!column->has_devices) continue;
        struct amount *sum =
            &region->samples[sample_position(region, pick->node)].amounts->in[pick->column];
        if (sum->nanoseconds++ == 0) {
            memcpy(sum->value, pick->value, sizeof sum->value);
        } else if (column->is_level && column->kind == KIND_EVENT) {
            double *kept = &sum->value[INCLUSIVE], value = pick->value[INCLUSIVE];
            *kept = column->combine == COMBINE_MAXIMUM   ? fmax(*kept, value)
                    : column->combine == COMBINE_MINIMUM ? fmin(*kept, value)
                    : column->combine == COMBINE_NONE    ? NAN
                                                      : *kept + (value - *kept) / sum->nanoseconds;
            sum->value[PEAK] = fmax(sum->value[PEAK], pick->value[PEAK]);
        } else {
            for (enum side side = 0; side < SIDES; side++) sum->value[side] += pick->value[side];
        }
    }
}

void nodes_finish(const struct run *run, struct region *region, bool has_samples) {
    if (has_samples) add_devices_to_samples(run, region);
    struct amounts *amounts = NULL;
    for (size_t at = 0; at < region->pick_count; at++) {
        const struct pick *pick = &region->picks[at];
        if (pick->column == TIME_COLUMN) {
            region->node_count++;
            continue;
        }
        amounts = amounts_widen(amounts, run->column_count);
        memcpy(amounts->in[pick->column].value, pick->value, sizeof pick->value);
        if (isnan(pick->value[INCLUSIVE]) && run->columns[pick->column]->has_devices)
            cell_to_change(run, region, pick->column)->lacks_device = true;
        if (at + 1 < region->pick_count && pick[1].place == pick->place) continue;
        tally_add(&region->nodes, amounts, pick->place);
        free(amounts);
        amounts = NULL;
    }
    free(amounts);
    free(region->picks);
    region->picks = NULL;
}
