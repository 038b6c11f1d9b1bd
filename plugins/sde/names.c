#include "sde/names.h"

#include "common/ascii.h"
#include "sde/event.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *suffix, *meaning;
} views[] = {[SDE_WHOLE] = {"", "The address of a copy of all values, which the reader frees."},
             [SDE_COUNT] = {":CNT", "The number of values."},
             [SDE_MIN] = {":MIN", "The least value"},
             [SDE_Q1] = {":Q1", "The first quartile"},
             [SDE_MEDIAN] = {":MED", "The median"},
             [SDE_Q3] = {":Q3", "The third quartile"},
             [SDE_MAX] = {":MAX", "The greatest value"}};

static bool has_view(struct sde_shape shape, unsigned view) {
    if (view == SDE_WHOLE) return true;
    return shape.form == SDE_RECORDER &&
           (view == SDE_COUNT || (view & SDE_AS_NUMBER ? shape.has_numbers : shape.has_order));
}

static int emit_view(struct sde_counter *counter, unsigned view, const char *name,
                     papi_emit_fn *emit, void *sink) {
    struct sde_shape shape = sde->shape(counter);
    char note[PAPI_MAX_STR_LEN] = "";
    if (shape.form == SDE_RECORDER)
        snprintf(note, sizeof note, "%s%s", views[view % SDE_AS_NUMBER].meaning,
                 view < SDE_MIN         ? ""
                 : view & SDE_AS_NUMBER ? "."
                                        : ", as the address of a copy, which the reader frees.");
    return emit(sink, &(papi_event_t){.name = name,
                                      .description = sde->description(counter),
                                      .note = shape.form == SDE_SET
                                                  ? "The address of a list of cset_list_object_t."
                                                  : note,
                                      .units = gives_address(shape, view) ? "pointer" : NULL,
                                      .id = (uintptr_t)counter | view,
                                      .kind = kind_of(shape),
                                      .data_type = data_type_of(shape, view),
                                      .case_matters = 1});
}

struct listing {
    papi_emit_fn *emit;
    void *sink;
};

static int list_counter(struct sde_counter *counter, void *context) {
    const struct listing *listing = context;
    int status = PAPI_OK;
    for (unsigned part = SDE_WHOLE; part <= SDE_MAX; part++)
        for (unsigned view = part; view <= (part < SDE_MIN ? part : part + SDE_AS_NUMBER);
             view += SDE_AS_NUMBER) {
            if (status != PAPI_OK || !has_view(sde->shape(counter), view)) continue;
            char name[SDE_LONGEST_NAME + PAPI_MIN_STR_LEN];
            snprintf(name, sizeof name, "%s%s%s", sde->name(counter), views[part].suffix,
                     view == part ? "" : ":VALUE");
            status = emit_view(counter, view, name, listing->emit, listing->sink);
        }
    return status;
}

int names_list(__attribute__((unused)) const papi_host_t *host, const papi_event_t *parent,
               papi_emit_fn *emit, void *sink) {
    return parent ? PAPI_OK : sde->visit(list_counter, &(struct listing){emit, sink});
}

static bool cut_suffix(char *name, const char *suffix) {
    size_t length = strlen(name), cut = strlen(suffix);
    if (length <= cut || !ascii_equal(name + length - cut, suffix) || name[length - cut - 1] == ':')
        return false;
    name[length - cut] = '\0';
    return true;
}

static unsigned cut_view(char *name) {
    char rest[SDE_LONGEST_NAME + PAPI_MIN_STR_LEN];
    snprintf(rest, sizeof rest, "%s", name);
    unsigned as_number = cut_suffix(rest, ":VALUE") ? SDE_AS_NUMBER : 0;
    for (unsigned view = as_number ? SDE_MIN : SDE_COUNT; view <= SDE_MAX; view++) {
        if (!cut_suffix(rest, views[view].suffix)) continue;
        name[strlen(rest)] = '\0';
        return view | as_number;
    }
    return SDE_WHOLE;
}

static bool is_known(const struct sde_counter *counter) {
    return counter && sde->shape(counter).form != SDE_NONE;
}

int names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    char base[SDE_LONGEST_NAME + PAPI_MIN_STR_LEN];
    const char *separator = strstr(name, "::");
    if (!separator || separator == name || !separator[2]) return PAPI_ENOEVNT;
    if (snprintf(base, sizeof base, "%s", name) >= (int)sizeof base) return PAPI_ENOEVNT;
    struct sde_counter *counter = sde->find(base, false);
    if (is_known(counter)) return emit_view(counter, SDE_WHOLE, name, emit, sink);

    bool is_real = cut_suffix(base, ":fp64"), is_level = cut_suffix(base, ":level");
    is_real = is_real || cut_suffix(base, ":fp64");
    unsigned view = cut_view(base);
    if (!(counter = sde->find(base, true))) return host->fail(PAPI_ENOMEM, "out of memory");
    if (is_known(counter) && !has_view(sde->shape(counter), view))
        return host->fail(PAPI_ENOEVNT,
                          "%s is no recorder with such a part: quartiles need a comparison, and "
                          ":VALUE one of libsde's",
                          base);
    if (is_known(counter)) return emit_view(counter, view, name, emit, sink);
    bool is_address = view > SDE_COUNT && !(view & SDE_AS_NUMBER);
    return emit(
        sink, &(papi_event_t){
                  .name = name,
                  .description = "An event that its library had not registered when it was named.",
                  .units = is_address ? "pointer" : NULL,
                  .id = (uintptr_t)counter | view,
                  .kind = is_level || view != SDE_WHOLE ? PAPI_KIND_GAUGE : PAPI_KIND_COUNTER,
                  .data_type = is_real ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64,
                  .case_matters = 1,
                  .provisional = 1});
}
