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

/* Takes only those of perf's letters that are in `allowed`. Some mean nothing to one counter: S is
 * about samples, and W about a group. */
static bool apply_letters(const char *letters, const char *allowed, perf_code_t *code) {
    if (letters[strspn(letters, allowed)]) return false;
    perf_code_t changed = *code;
    for (const char *letter = letters; *letter; letter++) {
        if (*letter != 'H') changed.domain |= level_of(*letter);
        if (*letter == 'p' && ++changed.precise > 3) return false;
    }
    bool guest = strchr(letters, 'G'), host = strchr(letters, 'H');
    if (guest || host) changed.exclude_guest = !guest, changed.exclude_host = !host;
    if (strchr(letters, 'P')) changed.most_precise = true, changed.precise = 1;
    if (strchr(letters, 'I')) changed.exclude_idle = true;
    if (strchr(letters, 'D')) changed.pinned = true;
    if (strchr(letters, 'e')) changed.exclusive = true;
    if (strpbrk(letters, "hHpP")) changed.case_matters = true;
    /* A PMU that knows no modes refuses to leave anything out, and counts only on the host. */
    if (host && changed.source == PERF_SOURCE_DEVICE) changed.exclude_guest = false;
    *code = changed;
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

static bool apply_setting(const char *item, perf_code_t *code) {
    uint64_t value;
    if (level_of(*item) && item[1] && is_setting(item + 1, "", 1, &value))
        *(value ? &code->domain : &code->domain_off) |= level_of(*item);
    else if (is_setting(item, "cpu", PERF_MAX_CPUS - 1, &value))
        code->cpu = (int)value;
    else if (is_setting(item, "precise", 3, &value))
        code->precise = (unsigned char)value;
    else if (is_setting(item, "excl", 1, &value))
        code->exclusive = value;
    else if (is_setting(item, "pinned", 1, &value))
        code->pinned = value;
    else if (is_setting(item, "mg", 1, &value))
        code->exclude_guest = !value;
    else if (is_setting(item, "mh", 1, &value))
        code->exclude_host = !value;
    else if (is_setting(item, "period", UINT64_MAX, &value))
        code->period = value;
    else
        return is_setting(item, "freq", UINT64_MAX, &value);
    return true;
}

/* After a vendor's name, e is the edge and I inverts, and S or W is likelier a mistaken mask. */
bool perf_modifier_apply(const char *item, perf_code_t *code) {
    return apply_setting(item, code) ||
           (strcmp(item, "e") != 0 && apply_letters(item, "uUkKhHGpPDe", code));
}

static int refuse(const char *item) {
    if (*item && !item[strspn(item, "ukhHGpPDeISWb")] && strchr(item, 'b'))
        return perf_fail(PAPI_ENOEVNT, "perf's modifier `b`, which counts through BPF, is not "
                                       "supported; the count is the same without it");
    return perf_fail(PAPI_ENOEVNT,
                     "`%s` is not a valid modifier; these are perf's letters ukhHGIpPSDWe, :cpu=N, "
                     ":precise=N, :period=N, :excl, :pinned, :mg and :mh",
                     item);
}

int perf_modifiers_apply(const char *modifiers, perf_code_t *code) {
    char copy[PERF_MAX_NAME], *list = copy;
    snprintf(copy, sizeof copy, "%s", modifiers);
    for (char *item; (item = strsep(&list, ":"));)
        if (!apply_setting(item = perf_trim(item), code) &&
            !apply_letters(item, "uUkKhHGpPDeISW", code))
            return refuse(item);
    return PAPI_OK;
}
