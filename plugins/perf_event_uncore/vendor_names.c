#include "perf_event_uncore/vendor_names.h"

#include <string.h>

/* Too large for the stack of a user's thread. */
static vendor_name_t found;

static bool has_a_box(const vendor_event_t *row) {
    for (size_t i = 0; i < box_count; i++)
        if (perf_vendor_row_fits(row, &boxes[i].pmu)) return true;
    return false;
}

/* A table that cannot be used is perf_event's to explain. */
static int look_up(const char *name) {
    int result = perf_vendor_find(NULL, name, &found);
    if ((result == PAPI_OK || result == PAPI_ENOEVNT) && found.count == 0)
        result = perf_vendor_find_in_system(name, has_a_box, &found);
    if (result == PAPI_ESYS || result == PAPI_ENOMEM)
        return perf_fail(result, "%s", perf_vendor_problem());
    return found.count > 0 && !vendor_event_is_core(found.rows) ? PAPI_OK : VENDOR_LACKS_NAME;
}

static const box_t *next_box(const box_t *after) {
    if (*found.pmu) return box_of_pmu(found.pmu, after);
    const box_t *next = after ? after + 1 : boxes;
    return next < boxes + box_count ? next : NULL;
}

/* A family's boxes have the same formats, and reading those of a hundred would take milliseconds.
 */
static int add_part(const box_t *box, const vendor_event_t *row, parts_t *parts) {
    struct part *part = &parts->parts[parts->count++];
    part->box = box;
    const struct part *before = parts->count > 1 ? part - 1 : NULL;
    if (!before || strcmp(before->box->family, box->family) != 0 ||
        row != perf_vendor_row_for(&found, &before->box->pmu))
        return perf_vendor_encode(&found, row, &box->pmu, &part->code);
    part->code = before->code;
    part->code.type = box->pmu.type;
    return PAPI_OK;
}

int vendor_names_encode(const char *name, parts_t *parts, event_texts_t *texts) {
    int result = look_up(name);
    if (result != PAPI_OK) return result;
    if (!perf_vendor_has_valid_modifiers(&found)) return perf_vendor_refuse_modifiers(&found);
    for (const box_t *box = NULL; result == PAPI_OK && (box = next_box(box));) {
        const vendor_event_t *row = perf_vendor_row_for(&found, &box->pmu);
        if (!row) continue;
        if (parts->count == 0) {
            vendor_event_describe(row, texts->description);
            vendor_event_note(row, texts->note);
        }
        result = add_part(box, row, parts);
    }
    if (result != PAPI_OK || parts->count > 0) return result;
    if (*found.pmu && has_a_box(found.rows))
        return perf_fail(PAPI_ENOEVNT, "%s is an event of %s, and not of %s", found.rows->name,
                         found.rows->pmu, found.pmu);
    return perf_fail(PAPI_ENOEVNT,
                     "%s is an event of %s, and the kernel offers no such PMU in " PERF_PMU_FOLDER
                     "; that takes bare metal, and a kernel whose uncore driver knows this CPU",
                     found.rows->name, found.rows->pmu);
}

int vendor_names_correct(const char *name, struct part *part) {
    int result = part->box ? look_up(strstr(name, "::") + 2) : VENDOR_LACKS_NAME;
    if (result != PAPI_OK) return result == VENDOR_LACKS_NAME ? PAPI_OK : result;
    const vendor_event_t *row = perf_vendor_row_for(&found, &part->box->pmu);
    if (!row || !perf_vendor_has_valid_modifiers(&found)) return PAPI_OK;
    return perf_vendor_encode(&found, row, &part->box->pmu, &part->code);
}

int vendor_names_list(papi_emit_fn *emit, void *sink) {
    int result = perf_vendor_list(NULL, has_a_box, emit, sink);
    return result == PAPI_OK ? perf_vendor_list_system(has_a_box, emit, sink) : result;
}
