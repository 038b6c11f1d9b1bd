/* The public calls about a computed event's arithmetic. */
#include "base/error.h"
#include "base/library_state.h"
#include "definitions/formula_text.h"
#include "events/lookup.h"

/* What is read of a resolved event never changes, so the caller needs no lock. */
static int find_resolved(int code, struct event **event) {
    int result = event_enter(code, event);
    return result == PAPI_OK ? library_leave(event_resolve(*event)) : result;
}

int papillon_event_shape(int code) {
    static const int shapes[] = {[SHAPE_SUM] = PAPILLON_SHAPE_SUM,
                                 [SHAPE_AMOUNT] = PAPILLON_SHAPE_AMOUNT,
                                 [SHAPE_RATIO] = PAPILLON_SHAPE_RATIO};
    struct event *event;
    int result = find_resolved(code, &event);
    return result == PAPI_OK ? shapes[growth_shape(event->growth)] : result;
}

struct expansion {
    const struct event *event;
    papillon_term_namer *name_term;
    void *context;
};

static int write_event(FILE *out, const struct expansion *expansion);

static int write_term(FILE *out, size_t variable, const void *context) {
    struct expansion inner = *(const struct expansion *)context;
    inner.event = inner.event->terms[variable];
    return write_event(out, &inner);
}

static int write_event(FILE *out, const struct expansion *expansion) {
    const struct event *event = expansion->event;
    if (event->term_count > 0 && growth_shape(event->growth) == SHAPE_RATIO)
        return event->formula
                   ? formula_write(out, event->formula, event->hertz, write_term, expansion)
                   : write_term(out, 0, expansion);
    char symbol[PAPI_HUGE_STR_LEN];
    const char *name = expansion->name_term(event_symbol(event, symbol), expansion->context);
    if (!name) return failure(PAPI_EINVAL, "the caller has no name for the term %s", symbol);
    fputs(name, out);
    return PAPI_OK;
}

int papillon_event_formula(int code, papillon_term_namer *name_term, void *context, char **text) {
    if (!text) return fail_null("text");
    *text = NULL;
    if (!name_term) return fail_null("name_term");
    struct event *event;
    int result = find_resolved(code, &event);
    if (result != PAPI_OK) return result;
    size_t length;
    FILE *out = open_memstream(text, &length);
    if (!out) return fail_no_memory();
    result = write_event(out, &(struct expansion){event, name_term, context});
    return formula_finish_text(out, result, text);
}
