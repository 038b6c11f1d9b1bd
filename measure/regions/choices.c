#include "measure/regions/choices.h"

#include "common/ascii.h"
#include "common/pasted.h"
#include "measure/choose.h"
#include "measure/problems.h"

#include <stdlib.h>

struct choices choices;

const char *choices_list(const char *variable) {
    const char *list = secure_getenv(variable);
    return list ? pasted_skip(list, LIST_SEPARATORS) : "";
}

static bool is_only(const char *list, const char *word) {
    size_t length = ascii_prefix(list, word);
    return length > 0 && !*pasted_skip(list + length, LIST_SEPARATORS);
}

static bool says_no(const char *text) {
    return is_only(text, "0") || is_only(text, "no") || is_only(text, "off") ||
           is_only(text, "false");
}

static bool is_switched_on(const char *variable) {
    const char *text = choices_list(variable);
    return *text && !says_no(text);
}

double choices_checkpoint_seconds(void) {
    static const double USUAL = 60, LEAST = 0.01, MOST = 1e9;
    const char *text = choices_list("PAPI_HL_CHECKPOINT");
    if (!*text) return USUAL;
    if (says_no(text)) return 0;
    char *end;
    locale_t before = ascii_locale_begin();
    double seconds = strtod(text, &end);
    ascii_locale_end(before);
    const char *rest = pasted_skip(end, LIST_SEPARATORS);
    bool is_number = end > text && (!*rest || is_only(rest, "s"));
    if (is_number && (seconds == 0 || (seconds >= LEAST && seconds <= MOST))) return seconds;
    problem("PAPI_HL_CHECKPOINT is \"%.100s\", and must be a number of seconds from 0.01 to 1e9, "
            "or 0 for no checkpoints; 60 is used",
            text);
    return USUAL;
}

void choices_read(void) {
    choices.is_off = is_only(choices_list("PAPI_EVENTS"), "NONE");
    if (choices.is_off) return;
    /* PAPI's own variables are switched on by any value, even 0. */
    choices.is_multiplexed = secure_getenv("PAPI_MULTIPLEX") || *choices_list("PAPI_METRICS");
    choices.prints_report = secure_getenv("PAPI_REPORT");
    choices.is_verbose = secure_getenv("PAPI_HL_VERBOSE");
    choices.keeps_each_visit = is_switched_on("PAPI_HL_EACH_VISIT");
    choices.has_timeline = is_switched_on("PAPI_HL_TIMELINE");
    choices.checkpoint_seconds = choices_checkpoint_seconds();
}
