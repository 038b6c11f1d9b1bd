/* From "event=0xc0,umask=1" to config bits, by a PMU's format/ and events/ folders. */
#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/pmu.h"
#include "common/perf/ranges.h"

#include <limits.h>
#include <linux/perf_event.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 2 * PERF_NAME_SIZE, TERMS_SIZE = 1024, NOT_THERE = 1 };

/* Returns N for "configN" up to `end`, or -1. */
static int config_index(const char *name, char end) {
    const char *rest = ascii_after(name, "config");
    if (!rest) return -1;
    if (*rest == end) return 0;
    return *rest >= '1' && *rest <= '3' && rest[1] == end ? *rest - '0' : -1;
}

perf_format_result_t perf_format_apply(const char *format, uint64_t value, uint64_t config[4]) {
    int index = config_index(format, ':');
    uint64_t mask, bits = 0;
    if (index < 0 || !perf_ranges_parse(strchr(format, ':') + 1, &mask, 64) || mask == 0)
        return PERF_FORMAT_MALFORMED;
    for (uint64_t left = mask; left; left &= left - 1, value >>= 1)
        if (value & 1) bits |= left & -left;
    if (value != 0) return PERF_FORMAT_TOO_BIG;
    config[index] = (config[index] & ~mask) | bits;
    return PERF_FORMAT_OK;
}

typedef struct {
    const perf_pmu_t *pmu;
    perf_code_t *code;
    const char *users_terms;
    char file[PATH_SIZE], text[TERMS_SIZE]; /* the last one that read_entry found */
} encoder_t;

/* Returns PAPI_OK, NOT_THERE or a failure. */
static int read_entry(encoder_t *encoder, const char *kind, const char *name) {
    char folder[PATH_SIZE], found[PERF_NAME_SIZE];
    snprintf(folder, sizeof folder, PERF_PMU_FOLDER "/%s/%s", encoder->pmu->name, kind);
    int result = perf_find_entry(folder, name, found);
    if (result != PAPI_OK) return result == PAPI_ENOEVNT ? NOT_THERE : result;
    snprintf(encoder->file, sizeof encoder->file, "%s/%s", kind, found);
    result = perf_pmu_read(encoder->pmu, encoder->file, encoder->text, sizeof encoder->text);
    return result == PAPI_OK && !*encoder->text ? NOT_THERE : result;
}

static int unknown_term(const encoder_t *encoder, const char *term) {
    const char *pmu = encoder->pmu->name;
    return perf_fail(PAPI_ENOEVNT,
                     "the PMU %s has no event or term `%s`; it has those in " PERF_PMU_FOLDER
                     "/%s/events and format",
                     pmu, term, pmu);
}

/* Returns NOT_THERE for a term that has no format. */
static int set_term(encoder_t *encoder, const char *term, const char *text) {
    int index = config_index(term, '\0');
    int result = index < 0 ? read_entry(encoder, "format", term) : PAPI_OK;
    if (result != PAPI_OK) return result;
    uint64_t value = 1;
    if (text && !perf_parse_number(text, &value))
        return perf_fail(PAPI_ENOEVNT, "`%s=%s` needs a decimal or 0x number of up to 64 bits",
                         term, text);
    if (index >= 0) {
        encoder->code->config[index] = value;
        return PAPI_OK;
    }
    perf_format_result_t applied = perf_format_apply(encoder->text, value, encoder->code->config);
    if (applied == PERF_FORMAT_OK) return PAPI_OK;
    if (applied == PERF_FORMAT_TOO_BIG)
        return perf_fail(PAPI_ENOEVNT, "%s=%#llx does not fit: the PMU %s keeps it in %s", term,
                         (unsigned long long)value, encoder->pmu->name, encoder->text);
    return perf_fail(PAPI_ENOEVNT, PERF_PMU_FOLDER "/%s/%s holds the unknown format `%s`",
                     encoder->pmu->name, encoder->file, encoder->text);
}

/* Splits off the next "term[=value]" that is not empty. `*value` is NULL for a bare term. */
static char *next_term(char **list, char **value) {
    while ((*value = strsep(list, ","))) {
        char *term = perf_trim(strsep(value, "="));
        if (*value) *value = perf_trim(*value);
        if (*term || *value) return term;
    }
    return NULL;
}

static bool user_gives(const encoder_t *encoder, const char *wanted) {
    char copy[TERMS_SIZE], *list = copy, *value;
    snprintf(copy, sizeof copy, "%s", encoder->users_terms);
    for (char *term; (term = next_term(&list, &value));)
        if (ascii_equal(term, wanted)) return true;
    return false;
}

/* A missing file leaves `text` empty. */
static int read_attribute(const perf_pmu_t *pmu, const char *event, const char *suffix, char *text,
                          size_t size) {
    char file[PATH_SIZE + 16];
    snprintf(file, sizeof file, "%s.%s", event, suffix);
    return perf_pmu_read(pmu, file, text, size);
}

static int read_attributes(const perf_pmu_t *pmu, const char *event, perf_code_t *code) {
    char scale[128], snapshot[8], per_package[8], *end;
    int result = read_attribute(pmu, event, "unit", code->unit, sizeof code->unit);
    if (!result) result = read_attribute(pmu, event, "scale", scale, sizeof scale);
    if (!result) result = read_attribute(pmu, event, "snapshot", snapshot, sizeof snapshot);
    if (!result) result = read_attribute(pmu, event, "per-pkg", per_package, sizeof per_package);
    if (result != PAPI_OK) return result;
    code->snapshot = *snapshot == '1';
    code->per_package = *per_package == '1';
    if (!*scale) return PAPI_OK;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return perf_fail_no_memory();
    code->scale = strtod_l(scale, &end, plain);
    freelocale(plain);
    if (!*end && isfinite(code->scale) && code->scale > 0) return PAPI_OK;
    return perf_fail(PAPI_ENOEVNT, PERF_PMU_FOLDER "/%s/%s.scale holds `%s`, which is no scale",
                     pmu->name, event, scale);
}

static int set_named_event(encoder_t *encoder, const char *name) {
    int result = read_entry(encoder, "events", name);
    if (result == PAPI_OK) result = read_attributes(encoder->pmu, encoder->file, encoder->code);
    if (result != PAPI_OK) return result;
    char copy[TERMS_SIZE], *list = memcpy(copy, encoder->text, sizeof copy), *value;
    for (char *term; result == PAPI_OK && (term = next_term(&list, &value));) {
        if (user_gives(encoder, term) || strcmp(term, "period") == 0) continue;
        if (value && strcmp(value, "?") == 0)
            return perf_fail(PAPI_ENOEVNT, "this event needs a value: write %s/%s,%s=NUMBER/",
                             encoder->pmu->name, name, term);
        result = set_term(encoder, term, value);
        if (result == NOT_THERE) result = unknown_term(encoder, term);
    }
    return result;
}

static perf_source_t source_of(const perf_pmu_t *pmu) {
    if (pmu->is_core) return PERF_SOURCE_CORE;
    if (pmu->is_uncore) return PERF_SOURCE_DEVICE;
    if (pmu->type == PERF_TYPE_TRACEPOINT) return PERF_SOURCE_KERNEL;
    return pmu->type == PERF_TYPE_SOFTWARE ? PERF_SOURCE_SOFTWARE : PERF_SOURCE_DEVICE;
}

/* perf has shorter names for two of the generic events. */
static const char *sysfs_name(const perf_pmu_t *pmu, const char *term) {
    if (strncmp(pmu->name, "cpu", 3) != 0) return term;
    return ascii_equal(term, "cycles")     ? "cpu-cycles"
           : ascii_equal(term, "branches") ? "branch-instructions"
                                           : term;
}

int perf_pmu_encode(const perf_pmu_t *pmu, const char *terms, perf_code_t *code) {
    *code = PERF_CODE_INIT;
    code->source = source_of(pmu);
    code->type = pmu->type;
    code->exclude_guest = pmu->is_core;
    char copy[TERMS_SIZE], *list = copy, *value;
    if (snprintf(copy, sizeof copy, "%s", terms) >= TERMS_SIZE)
        return perf_fail(PAPI_ENOEVNT, "an event's terms must be under %d bytes", TERMS_SIZE);
    encoder_t encoder = {.pmu = pmu, .code = code, .users_terms = terms};
    int given = 0, named = 0;
    for (char *term; (term = next_term(&list, &value));) {
        if (value && ascii_equal(term, "name")) continue; /* a label for perf's own output */
        int result = set_term(&encoder, term, value);
        if (result == NOT_THERE && !value)
            result = set_named_event(&encoder, sysfs_name(pmu, term)), named++;
        if (result != PAPI_OK) return result == NOT_THERE ? unknown_term(&encoder, term) : result;
        given++;
    }
    code->is_named = named > 0;
    if (named > 1) return perf_fail(PAPI_ENOEVNT, "`%s` names more than one event", terms);
    if (given > 0) return PAPI_OK;
    return perf_fail(PAPI_ENOEVNT, "give an event or terms between the slashes of %s//", pmu->name);
}

bool perf_pmu_knows_names(const perf_pmu_t *pmu, const char *terms) {
    char copy[TERMS_SIZE], *list = copy, *value;
    snprintf(copy, sizeof copy, "%s", terms);
    encoder_t encoder = {.pmu = pmu};
    for (char *term; (term = next_term(&list, &value));)
        if (!value && read_entry(&encoder, "events", term) == NOT_THERE &&
            read_entry(&encoder, "format", term) == NOT_THERE)
            return false;
    return true;
}
