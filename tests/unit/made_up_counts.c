#include "unit/made_up_counts.h"

#include "common/ascii.h"
#include "definitions/formula.h"
#include "support/check.h"
#include "support/places.h"

#include <math.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>

struct cpu cpu_with_id(const char *id, const char *pfm_name) {
    struct cpu cpu = {.id = id, .pfm_name = pfm_name, .pmu = "cpu"};
    int result = event_table_find((event_folders_t){NULL, source_path("config")}, id, &cpu.table);
    require(result == PAPI_OK || result == PAPI_ENOEVNT, "%s", cpu.table.problem);
    cpu.has_table = result == PAPI_OK;
    return cpu;
}

int keep_definition(const papillon_definition_t *definition, void *context) {
    struct definitions *definitions = context;
    assert_in_range(definitions->count, 0, MOST_DEFINITIONS - 1);
    struct line *line = &definitions->lines[definitions->count++];
    snprintf(line->name, sizeof line->name, "%s", definition->name);
    snprintf(line->postfix, sizeof line->postfix, "%s", definition->postfix);
    snprintf(line->note, sizeof line->note, "%s", definition->note);
    line->term_count = definition->term_count;
    for (size_t i = 0; i < line->term_count; i++)
        snprintf(line->terms[i], TERM_SIZE, "%s", definition->terms[i]);
    return PAPI_OK;
}

/* Small enough for sums to be exact in a double. */
static uint64_t scramble(uint64_t bits) {
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
    return bits >> 30;
}

static double count_of_config(const struct cpu *cpu, const uint64_t config[2]) {
    bool has_mask = !ascii_prefix(cpu->id, "arm") && !(config[0] & 0xff000000);
    uint64_t mask = has_mask ? config[0] & 0xff000000ff00 : 0, count = 0;
    uint64_t event = (config[0] ^ mask) + (scramble(config[1]) << 8);
    for (uint64_t left = mask; left; left &= left - 1) count += scramble(event ^ (left & -left));
    return (double)(mask ? count : scramble(event));
}

/* Their fields differ from one PMU to the next, so each stands for itself. */
static double count_of_uncore(const char *pmu, size_t length, const char *terms) {
    uint64_t sum = 0, key = 0;
    for (size_t i = 0; i < length; i++) sum = scramble(sum + (uint64_t)pmu[i]);
    for (char *rest; *terms && *terms != '/'; terms++) {
        if (*terms != ',') key = scramble(key + (uint64_t)*terms);
        if (*terms != '=') continue;
        sum += scramble(key + strtoull(terms + 1, &rest, 0));
        terms = rest - 1;
        key = 0;
    }
    return (double)scramble(sum);
}

struct search {
    struct cpu *cpu;
    uint64_t *config;
    double uncore_count;
    bool found;
};

static int take_event(const vendor_event_t *event, void *context) {
    struct search *search = context;
    struct cpu *cpu = search->cpu;
    uint64_t config[2];
    if (!vendor_event_is_core(event))
        search->uncore_count = count_of_uncore(event->pmu, strlen(event->pmu), event->terms);
    if (strcmp(event->pmu, cpu->pmu) != 0 || !vendor_terms_encode(event->terms, config)) return 0;
    search->config[0] |= config[0];
    search->config[1] |= config[1];
    search->found = true;
    size_t used = strlen(cpu->errata);
    if (*event->errata && !strstr(cpu->errata, event->errata))
        snprintf(cpu->errata + used, sizeof cpu->errata - used, "%s%s", used ? ", " : "",
                 event->errata);
    return 0;
}

static double count_of_vendor_name(struct cpu *cpu, const char *term) {
    uint64_t config[2] = {0};
    if (!cpu->has_table) return NAN;
    do {
        struct search search = {cpu, config, NAN, false};
        char name[TERM_SIZE];
        size_t length = strcspn(term, "|:");
        /* libpfm4 spells a few of Arm's names in its own way. */
        snprintf(name, sizeof name, "%s%.*s", ascii_is_digit(*term) ? "_" : "", (int)length, term);
        if (strstr(name, "_CACHE_ACCESS")) *strrchr(name, '_') = '\0';
        event_table_look_up(&cpu->table, name, take_event, &search);
        if (!search.found) return search.uncore_count;
        term += length;
    } while (*term == '|' && term++);
    if (strstr(term, ":c=")) config[0] |= strtoull(strstr(term, ":c=") + 3, NULL, 0) << 24;
    if (strstr(term, ":i=1")) config[0] |= 1 << 23;
    return count_of_config(cpu, config);
}

static double count_of_pfm_name(const struct cpu *cpu, const char *term) {
    /* The bits for modes, interrupts and enabling. */
    const uint64_t switches = 0x30000530000;
    char name[2 * TERM_SIZE];
    uint64_t codes[8] = {0};
    pfm_pmu_encode_arg_t encoding = {.codes = codes, .count = COUNT(codes)};
    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
    assert_int_equal(pfm_initialize(), PFM_SUCCESS);
    /* libpfm4 has these only among the architectural events, which it cannot be made to load. */
    if (strcmp(term, "LLC_REFERENCES") == 0) return count_of_config(cpu, (uint64_t[2]){0x4f2e});
    if (strcmp(term, "LLC_MISSES") == 0) return count_of_config(cpu, (uint64_t[2]){0x412e});
    snprintf(name, sizeof name, "%s::%s", cpu->pfm_name, term);
    if (pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &encoding) != PFM_SUCCESS)
        return NAN;
    codes[0] &= ~switches;
    return count_of_config(cpu, codes);
}

static int has_pmu(const vendor_event_t *event, void *term) {
    const char *rest = ascii_after(term, event->pmu);
    return rest && *rest == '/';
}

double count_of(struct cpu *cpu, const char *term) {
    const char *slash = strchr(term, '/');
    uint64_t config[2] = {0};
    char terms[TERM_SIZE], *end;
    if (!slash) {
        config[0] = strtoull(term + 1, &end, 16);
        if (*term == 'r' && !*end) return count_of_config(cpu, config);
        bool is_upper_case = ascii_lower(*term) != *term;
        return cpu->pfm_name && is_upper_case ? count_of_pfm_name(cpu, term)
                                              : count_of_vendor_name(cpu, term);
    }
    size_t length = (size_t)(slash - term);
    snprintf(terms, sizeof terms, "%.*s", (int)strcspn(slash + 1, "/"), slash + 1);
    if (!strchr(terms, '=')) return count_of_vendor_name(cpu, terms);
    if (ascii_prefix(cpu->id, "arm") && ascii_prefix(term, "core/event="))
        return count_of_config(cpu, (uint64_t[2]){strtoull(strchr(terms, '=') + 1, NULL, 0)});
    if (ascii_span_is(term, length, cpu->pmu) || ascii_span_is(term, length, "core"))
        return vendor_terms_encode(terms, config) ? count_of_config(cpu, config) : NAN;
    if (ascii_prefix(term, "cpu_") && ascii_prefix(cpu->pmu, "cpu_")) return 0;
    if (!cpu->has_table || event_table_visit(&cpu->table, "u", has_pmu, (void *)term) != 1)
        return NAN;
    return count_of_uncore(term, length, terms);
}

static const struct line *evaluate(struct cpu *cpu, const struct definitions *definitions,
                                   const char *name, double *value) {
    for (const struct line *line = definitions->lines;
         line < definitions->lines + definitions->count; line++) {
        if (strcmp(line->name, name) != 0) continue;
        double counts[MOST_TERMS], sum = 0;
        size_t errata = strlen(cpu->errata);
        for (size_t i = 0; i < line->term_count; i++) {
            if (!evaluate(cpu, definitions, line->terms[i], &counts[i]))
                counts[i] = count_of(cpu, line->terms[i]);
            sum += counts[i];
        }
        if (isnan(sum)) {
            cpu->errata[errata] = '\0';
            continue;
        }
        papillon_formula_t *formula;
        assert_ok(formula_compile_postfix(line->postfix, line->term_count, &formula));
        *value = papillon_formula_evaluate(formula, counts);
        papillon_formula_free(formula);
        return line;
    }
    return NULL;
}

const struct line *value_of(struct cpu *cpu, const struct definitions *definitions,
                            const char *name, double *value) {
    *cpu->errata = '\0';
    return evaluate(cpu, definitions, name, value);
}

bool is_left_to_the_kernel(const struct line *line) {
    return strcmp(line->terms[0], "instructions") == 0 || strcmp(line->terms[0], "cycles") == 0 ||
           strcmp(line->terms[0], "ref-cycles") == 0;
}
