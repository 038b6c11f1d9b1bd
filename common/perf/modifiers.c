/* What may follow an event's name: perf's letters, as in ":uk", and libpfm4's ":key=value". */
#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"

#include <stdio.h>
#include <string.h>

static int level_of(char letter) {
    switch (letter | ' ') {
    case 'u': return PAPI_DOM_USER;
    case 'k': return PAPI_DOM_KERNEL;
    case 'h': return PAPI_DOM_SUPERVISOR;
    default: return 0;
    }
}

static bool apply_letters(const char *letters, perf_code_t *code) {
    int domain = 0, precise = code->precise;
    for (; *letters; letters++) {
        bool is_precise = (*letters | ' ') == 'p';
        if (is_precise ? ++precise > 3 : !level_of(*letters)) return false;
        domain |= level_of(*letters);
    }
    code->domain |= domain;
    code->precise = (unsigned char)precise;
    return true;
}

/* Whether `item` is "key" or "key=NUMBER", with a number up to `highest`. A bare key gives 1. */
static bool is_setting(const char *item, const char *key, uint64_t highest, uint64_t *value) {
    const char *rest = ascii_after(item, key);
    if (!rest) return false;
    *value = 1;
    if (!*rest) return highest == 1;
    return *rest == '=' && perf_parse_number(rest + 1, value) && *value <= highest;
}

bool perf_modifier_apply(const char *item, perf_code_t *code) {
    uint64_t value;
    if (level_of(*item) && is_setting(item + 1, "", 1, &value))
        *(value ? &code->domain : &code->domain_off) |= level_of(*item);
    else if (is_setting(item, "cpu", PERF_MAX_CPUS - 1, &value))
        code->cpu = (int)value;
    else if (is_setting(item, "precise", 3, &value))
        code->precise = (unsigned char)value;
    else if (is_setting(item, "excl", 1, &value))
        code->exclusive = value;
    else if (is_setting(item, "mg", 1, &value))
        code->exclude_guest = !value;
    else if (is_setting(item, "mh", 1, &value))
        code->exclude_host = !value;
    else if (is_setting(item, "period", UINT64_MAX, &value))
        code->period = value;
    else if (!is_setting(item, "freq", UINT64_MAX, &value) &&
             !is_setting(item, "pinned", 1, &value))
        return apply_letters(item, code);
    return true;
}

int perf_modifiers_apply(const char *modifiers, perf_code_t *code) {
    char copy[PERF_MAX_NAME], *list = copy;
    snprintf(copy, sizeof copy, "%s", modifiers);
    for (char *item; (item = strsep(&list, ":"));)
        if (!perf_modifier_apply(item = perf_trim(item), code))
            return perf_fail(PAPI_ENOEVNT,
                             "`%s` is not a valid modifier; these are :u, :k, :h, :cpu=N, "
                             ":precise=N, :excl, :mg and :mh",
                             item);
    return PAPI_OK;
}
