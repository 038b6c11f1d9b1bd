/* Listing and describing this device's events. */
#include "common/command/events.h"
#include "common/listing/machine_text.h"
#include "requests.h"

#include <stdlib.h>
#include <string.h>

/* A batch ends after this long, so that a slow device stays far from the host's time-out. */
enum { BATCH_MICROSECONDS = 50000 };

/* Every event that has been enumerated so far, each followed by its masks. */
static struct {
    struct entry {
        int code;
        bool is_mask;
    } * entries;
    size_t count;
    int component; /* the one being enumerated, */
    int last;      /* and its latest event, or 0 */
} listing;

bool covers_device(int component) {
    return component_info(component)->available_granularities & PAPI_GRN_SYS_CPU;
}

static void note_entry(int code, bool is_mask) {
    if ((listing.count & (listing.count - 1)) == 0)
        listing.entries = tool_resize(listing.entries, 2 * listing.count, sizeof *listing.entries);
    listing.entries[listing.count++] = (struct entry){code, is_mask};
}

/* Enters one more event with its masks, or moves on to the next component. */
static int enumerate_further(void) {
    int code = listing.last ? listing.last : PAPI_NATIVE_MASK;
    int result = PAPI_enum_cmp_event(&code, listing.last ? PAPI_ENUM_EVENTS : PAPI_ENUM_FIRST,
                                     listing.component);
    if (result == PAPI_ENOEVNT || result == PAPI_ENOCMP) {
        listing.component++;
        listing.last = 0;
        return PAPI_OK;
    }
    if (result != PAPI_OK) return result;
    note_entry(listing.last = code, false);
    while ((result = PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, listing.component)) ==
           PAPI_OK)
        note_entry(code, true);
    return result == PAPI_ENOEVNT ? PAPI_OK : result;
}

/* The texts of the result are those of `info`, whose note this may extend. */
static papi_event_t event_from(PAPI_event_info_t *info) {
    if (!covers_device(info->component_index)) {
        size_t length = strlen(info->note);
        snprintf(info->note + length, sizeof info->note - length,
                 "%sCovers only the agent's own work, not the whole device.", length ? " " : "");
    }
    bool is_gauge = info->value_type == PAPI_VALUETYPE_ABSOLUTE;
    papi_event_t event = {.name = info->symbol,
                          .description = info->long_descr,
                          .units = info->units,
                          .note = info->note,
                          .kind = is_gauge ? PAPI_KIND_GAUGE : PAPI_KIND_COUNTER,
                          .data_type = info->data_type};
    /* This fails for an event that needs a mask, which then keeps the listed units. */
    papillon_event_scale((int)info->event_code, &event.scale, &event.units);
    return event;
}

static int put_entry(mic_cursor_t *reply, struct entry entry) {
    static const char masks[] = ", masks:";
    PAPI_event_info_t info;
    int result = PAPI_get_event_info(entry.code, &info);
    if (result != PAPI_OK) return result;
    papi_event_t event = event_from(&info);
    /* The host's library puts the event's description before the mask's again. */
    const char *own = entry.is_mask ? strstr(event.description, masks) : NULL;
    if (own) event.description = own + strlen(masks);
    if (strlen(event.name) > MIC_MAX_NAME) info.symbol[MIC_MAX_NAME] = '\0'; /* the host drops it */
    mic_put_event(reply, &event, entry.is_mask);
    return PAPI_OK;
}

int serve_list(mic_cursor_t *request, mic_cursor_t *reply) {
    size_t next = mic_get_u32(request);
    finish_reading(request);
    long long end = PAPI_get_real_usec() + BATCH_MICROSECONDS;
    int result = PAPI_OK;
    while (result == PAPI_OK && (reply->at == 0 || PAPI_get_real_usec() < end)) {
        mic_cursor_t longer = *reply;
        if (next < listing.count)
            result = put_entry(&longer, listing.entries[next++]);
        else if (listing.component < PAPI_num_components())
            result = enumerate_further();
        else
            break;
        if (longer.failed) break;
        *reply = longer;
    }
    return relay(reply, result);
}

static int describe_device(mic_cursor_t *reply) {
    char *text = machine_to_text(this_machine());
    mic_put_event(reply, &(papi_event_t){.description = "An attached device.", .note = text},
                  false);
    free(text);
    return PAPI_OK;
}

static bool is_sum(const PAPI_event_info_t *info) {
    static const char *const sums[] = {"NOT_DERIVED", "DERIVED_ADD", "DERIVED_SUB", "DERIVED_CMPD"};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        if (strcmp(info->derived, sums[i]) == 0) return true;
    return false;
}

/* The host resets a set by subtracting, which is right only for counters and their sums. It must
 * compute anything else, such as a percentage, from the terms. Returns false if it cannot. */
static bool hand_over_formula(const PAPI_event_info_t *info, papi_event_t *event,
                              const char **terms) {
    if (info->count == 0 || (is_sum(info) && event->kind == PAPI_KIND_COUNTER)) return true;
    event->formula = info->count == 1 && is_sum(info) ? "N0" : info->postfix;
    event->terms = terms;
    for (unsigned i = 0; i < info->count; i++)
        if (!*(terms[i] = info->name[i])) return false;
    return *event->formula && !strchr(event->formula, '#');
}

int serve_describe(mic_cursor_t *request, mic_cursor_t *reply) {
    const char *name = mic_get_text(request);
    finish_reading(request);
    if (!*name) return describe_device(reply);
    int code, result = PAPI_event_name_to_code(name, &code);
    /* A preset has a code even where it does not exist. */
    if (result == PAPI_OK && !IS_NATIVE(code)) result = PAPI_query_event(code);
    PAPI_event_info_t info;
    if (result == PAPI_OK) result = PAPI_get_event_info(code, &info);
    if (result != PAPI_OK) return relay(reply, result);
    papi_event_t event = event_from(&info);
    event.name = name;
    const char *terms[PAPI_MAX_INFO_TERMS + 1] = {NULL};
    if (!hand_over_formula(&info, &event, terms))
        return refuse(
            reply, PAPI_ENOSUPP,
            "the host cannot compute this event, such as one that depends on the device's "
            "clock rate; count its terms");
    mic_put_event(reply, &event, false);
    return PAPI_OK;
}
