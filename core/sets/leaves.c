#include "sets/leaves.h"

#include "definitions/formula.h"

/* A linear formula's factor for one term is its value where that term is 1 and the others are 0. If
 * that is a whole number for each term, then no step of the formula ever leaves the integers. */
static bool multiply_by_factor(const struct event *event, size_t term, int32_t *weight) {
    if (!event->formula) return true;
    if (!event->growth.is_linear) return false;
    struct number terms[PAPI_MAX_INFO_TERMS] = {0};
    terms[term].integer = 1;
    struct number factor = formula_evaluate(event->formula, terms, event->hertz);
    return !factor.is_real && !__builtin_mul_overflow(*weight, factor.integer, weight);
}

/* Returns whether the event is a weighted sum. */
static bool add_terms(struct set *set, const struct event *event, int32_t weight);

static inline bool add_event(struct set *set, const struct event *event, int32_t weight) {
    if (event->term_count > 0) return add_terms(set, event, weight);
    size_t position = 0;
    while (position < set->native_count && native_at(set, position) != event) position++;
    if (position == set->native_count) set->natives[set->native_count++] = &event->spec;
    set->leaves[set->leaf_count++] = (struct leaf){.weight = weight, .native = (uint16_t)position};
    return true;
}

static bool add_terms(struct set *set, const struct event *event, int32_t weight) {
    bool is_sum = true;
    for (size_t i = 0; i < event->term_count; i++) {
        int32_t term_weight = weight;
        is_sum &= multiply_by_factor(event, i, &term_weight);
        is_sum &= add_event(set, event->terms[i], term_weight);
    }
    return is_sum;
}

void set_add_leaves(struct set *set, struct member *member) {
    const papi_event_t *spec = &member->event->spec;
    struct leaf *first = &set->leaves[set->leaf_count];
    member->is_weighted_sum = add_event(set, member->event, 1) && spec->kind == PAPI_KIND_COUNTER &&
                              spec->data_type != PAPI_DATATYPE_FP64;
    set->leaves[set->leaf_count - 1].ends_member = true;
    first->is_member = first->ends_member && first->weight == 1;
}
