/* The presets, topdown methods and uncore names against the vendors' tables: the shipped ones, and
 * for other CPUs those in PAPI_EVENT_TABLES. fixtures/vendor_definitions says in the vendors' names
 * what each should count; of several lines, the first whose names exist. */
#include "common/ascii.h"
#include "common/event_tables/metrics.h"
#include "definitions/event_file.h"
#include "support/check.h"
#include "support/places.h"
#include "unit/made_up_counts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* `unnamed` has the presets whose events the vendor's table may lack. */
static const struct model {
    const char *id, *pfm_name, *unnamed;
    bool is_hybrid;
} models[] = {
    {"GenuineIntel-6-3F-2", "hsw_ep", "CA_SNP CA_ITV CA_INV", false},
    {"GenuineIntel-6-4F-1", "bdw_ep", "CA_SNP CA_ITV CA_INV", false},
    {"GenuineIntel-6-55-4", "skx", "CA_SNP CA_ITV", false},
    {"GenuineIntel-6-55-7", "clx", "CA_SNP CA_ITV", false},
    {"GenuineIntel-6-57-1", "knl", "", false},
    {"GenuineIntel-6-6A-6", "icx", "L2_TCA L2_TCH", false},
    {"GenuineIntel-6-7E-5", "icl", "L2_DCM L2_TCM L3_TCA L3_TCH L3_DCA", false},
    {"GenuineIntel-6-8C-1", "icl", "L2_DCM L2_TCM L3_TCA L3_TCH L3_DCA L2_TCA L2_TCH", false},
    {"GenuineIntel-6-8F-8", "spr", "", false},
    {"GenuineIntel-6-CF-2", NULL, "", false},
    {"GenuineIntel-6-AD-1", NULL, "", false},
    {"GenuineIntel-6-AF-3", NULL, "L2_TCA L2_TCH L2_TCM", false},
    {"GenuineIntel-6-B6-4", NULL, "L2_TCA L2_TCH L2_TCM", false},
    {"GenuineIntel-6-BE-0", NULL, "L2_TCA L2_TCH L2_TCM L1_LDM L2_LDM", false},
    {"GenuineIntel-6-97-2", NULL, "", true},
    {"GenuineIntel-6-AA-4", NULL, "", true},
    {"GenuineIntel-6-BD-1", NULL, "FP_OPS SP_OPS DP_OPS BR_CN BR_UCN BR_TKN BR_NTK BR_MSP BR_PRC",
     true},
    {"GenuineIntel-6-C6-2", NULL, "", true},
    {"AuthenticAMD-23-1-2", NULL, "", false},
    {"AuthenticAMD-23-31-0", "amd64_fam17h_zen2", "BR_MSP BR_PRC", false},
    {"AuthenticAMD-25-1-1", "amd64_fam19h_zen3", "", false},
    {"AuthenticAMD-25-11-1", NULL, "", false},
    {"AuthenticAMD-26-2-1", NULL, "", false},
    {"AuthenticAMD-26-50-0", NULL, "", false},
    {"arm-41-d05-r2p0", NULL, "", false},
    {"arm-41-d07-r1p0", NULL, "", false},
    {"arm-41-d0b-r4p1", NULL, "", false},
    {"arm-41-d0c-r3p1", NULL, "", false},
    {"arm-41-d40-r1p1", NULL, "", false},
    {"arm-41-d49-r0p3", NULL, "", false},
    {"arm-41-d4f-r0p1", NULL, "", false},
    {"arm-41-d84-r0p1", NULL, "", false},
    {"arm-41-d8e-r0p0", NULL, "", false},
    {"arm-46-001-r1p0", NULL, "", false},
    {"arm-46-003-r0p0", NULL, "", false},
    {"arm-c0-ac3-r0p0", NULL, "", false},
    {"arm-c0-ac4-r0p0", NULL, "", false},
};

static struct definitions ours, expected;
static int faults;

#define fault(cpu, format, ...)                                                                    \
    (faults++, print_error("%s %s: " format "\n", (cpu)->table.name, (cpu)->pmu, __VA_ARGS__))

static void read_folder(struct definitions *definitions, const char *folder, const char *first,
                        const char *second, const char *third) {
    definitions->count = 0;
    assert_ok(event_folder_visit(folder, (const char *[]){first, second, third, NULL},
                                 keep_definition, definitions));
}

static void read_expected(const char *first, const char *second, const char *third) {
    read_folder(&expected, source_path("tests/fixtures/vendor_definitions"), first, second, third);
}

/* Runs `check` on each kind of core of each model that has a table, and sums what it compared. */
static int check_each(int (*check)(const struct model *, struct cpu *)) {
    int compared = 0;
    faults = 0;
    for (const struct model *model = models; model < models + COUNT(models); model++) {
        struct cpu cpu = cpu_with_id(model->id, model->pfm_name);
        for (int kind = 0; cpu.has_table && kind <= model->is_hybrid; kind++) {
            if (model->is_hybrid) cpu.pmu = kind ? "cpu_atom" : "cpu_core";
            compared += check(model, &cpu);
        }
    }
    assert_int_equal(faults, 0);
    print_message("compared %d\n", compared);
    return compared;
}

/* ---- Presets ---- */

static int check_presets(const struct model *model, struct cpu *cpu) {
#ifndef __x86_64__
    if (model->pfm_name) return 0; /* this libpfm4 has no x86 tables */
#endif
    const char *vendor = *cpu->id == 'G' ? "any-intel" : *cpu->id == 'A' ? "any-amd" : "any-arm";
    read_folder(&ours, "presets", cpu->id, NULL, NULL);
    read_expected(cpu->id, model->is_hybrid ? "hybrid" : "-", vendor);
    int compared = 0;
    for (const struct line *line = ours.lines; line < ours.lines + ours.count; line++) {
        double value, wanted;
        /* Alder Lake also gets the table for parts without efficiency cores. */
        if (is_left_to_the_kernel(line) || (model->is_hybrid && !strstr(line->terms[0], "cpu_")))
            continue;
        if (!value_of(cpu, &ours, line->name, &value)) {
            fault(cpu, "%s has an event that cannot be encoded", line->name);
        } else if (!value_of(cpu, &expected, line->name, &wanted)) {
            if (!strstr(model->unnamed, line->name + strlen("PAPI_")))
                fault(cpu, "the vendor has no events for %s", line->name);
        } else {
            if (value != wanted) fault(cpu, "%s is not what the vendor counts", line->name);
            if (*cpu->errata && !ascii_contains(line->note, "errat"))
                fault(cpu, "%s needs a note on the errata %s", line->name, cpu->errata);
            compared++;
        }
    }
    if (compared == 0) fault(cpu, "%s has no presets", cpu->id);
    return compared;
}

TEST(presets_count_the_vendors_events) { assert_true(check_each(check_presets) >= 500); }

/* ---- Topdown ---- */

/* Events, each known by its count. */
struct events {
    struct cpu *cpu;
    size_t count;
    double counts[64];
    char names[64][TERM_SIZE];
};

static bool has_event(const struct events *events, double count) {
    for (size_t i = 0; i < events->count; i++)
        if (events->counts[i] == count) return true;
    return false;
}

static bool add_event(struct events *events, const char *name) {
    double count = count_of(events->cpu, name);
    if (isnan(count) || has_event(events, count)) return !isnan(count);
    assert_in_range(events->count, 0, COUNT(events->counts) - 1);
    snprintf(events->names[events->count], TERM_SIZE, "%s", name);
    events->counts[events->count++] = count;
    return true;
}

/* Intel's slots and their shares, whose encodings the kernel gives. */
static bool is_from_sysfs(const char *name) {
    return ascii_contains(name, "topdown") || strstr(name, "/slots/");
}

/* Adds the events of the first line with this name that the CPU can count, if there is one. */
static bool add_our_events(struct events *events, const char *name) {
    if (strchr(name, '/'))
        return is_from_sysfs(name) ? *events->cpu->id == 'G' : add_event(events, name);
    for (const struct line *line = ours.lines; line < ours.lines + ours.count; line++) {
        if (strcmp(line->name, name) != 0) continue;
        size_t before = events->count, term = 0;
        while (term < line->term_count && add_our_events(events, line->terms[term])) term++;
        if (term == line->term_count) return true;
        events->count = before;
    }
    return false;
}

struct wanted_metric {
    struct events *events;
    const char *name, *group;
};

static int add_vendors_events(const vendor_metric_t *metric, void *context) {
    const struct wanted_metric *wanted = context;
    struct cpu *cpu = wanted->events->cpu;
    if (strcmp(metric->pmu, cpu->pmu) != 0 ||
        !(wanted->group ? strstr(metric->groups, wanted->group) != NULL
                        : ascii_equal(metric->name, wanted->name)))
        return 0;
    for (const char *at = metric->formula; *at;) {
        char name[TERM_SIZE];
        int length = 0;
        while (ascii_is_word(at[length]) || at[length] == '.') length++;
        snprintf(name, sizeof name, "%.*s", length, at);
        at += length ? length : 1;
        if (length == 0 || ascii_is_digit(*name) || is_from_sysfs(name)) continue;
        const char *cmask = ascii_after(at, "\\,cmask\\=");
        if (cmask)
            snprintf(name + length, sizeof name - (size_t)length, ":c=%ld", strtol(cmask, NULL, 0));
        if (!add_event(wanted->events, name))
            event_table_visit_metrics(&cpu->table, add_vendors_events,
                                      &(struct wanted_metric){wanted->events, name, NULL});
    }
    return 0;
}

static void add_metric(struct events *events, const char *name, const char *group) {
    event_table_visit_metrics(&events->cpu->table, add_vendors_events,
                              &(struct wanted_metric){events, name, group});
}

static void require_among(const struct events *some, const struct events *all, const char *lack) {
    for (size_t i = 0; i < some->count; i++)
        if (!has_event(all, some->counts[i])) fault(some->cpu, "%s %s", lack, some->names[i]);
}

static int check_topdown(const struct model *model, struct cpu *cpu) {
    (void)model;
    static const char *const our_parts[] = {"total", "retiring", "bad_spec", "fe_bound",
                                            "be_bound"},
                             *const parts[] = {"retiring", "bad_speculation", "frontend_bound",
                                               "backend_bound"},
                             *const level_2[] = {"smt_contention", "heavy_ops", "br_mispredict",
                                                 "fetch_lat", "mem_bound"};
    /* On Intel without the slots counter, every event is one that sysfs names. */
    if (*cpu->id == 'G' && isnan(count_of(cpu, "topdown.slots"))) return 0;
    char name[TERM_SIZE];
    snprintf(name, sizeof name, "sysfs:%s", cpu->id);
    read_folder(&ours, "topdown", cpu->id, name, NULL);
    struct events used = {.cpu = cpu}, vendors = {.cpu = cpu};
    for (size_t i = 0; i < COUNT(parts); i++) {
        snprintf(name, sizeof name, "%s%s", *cpu->id == 'G' ? "tma_" : "", parts[i]);
        add_metric(&vendors, name, NULL);
    }
    if (vendors.count == 0) return 0;
    for (size_t i = 0; i < COUNT(our_parts); i++)
        if (!add_our_events(&used, our_parts[i])) fault(cpu, "topdown lacks %s", our_parts[i]);
    require_among(&vendors, &used, "topdown leaves out");
    require_among(&used, &vendors, "the vendor's level 1 does without");
    for (size_t i = 0; i < COUNT(level_2); i++) add_our_events(&used, level_2[i]);
    add_metric(&vendors, NULL, "PipelineL");
    require_among(&used, &vendors, "the vendor's level 2 does without");
    return 1;
}

TEST(topdown_uses_the_events_of_the_vendors_formulas) {
    assert_true(check_each(check_topdown) >= 12);
}

/* ---- Uncore ---- */

static int check_uncore(const struct model *model, struct cpu *cpu) {
    (void)model;
    static const char *const names[][2] = {{"MEM_READ_BYTES", "lines_read"},
                                           {"MEM_WRITE_BYTES", "lines_written"}};
    read_folder(&ours, "uncore", cpu->id, "generic", NULL);
    read_expected("memory", NULL, NULL);
    int compared = 0;
    for (size_t i = 0; i < COUNT(names); i++) {
        double bytes = -1, lines = -1;
        bool is_encoded = value_of(cpu, &ours, names[i][0], &bytes) != NULL;
        if (!value_of(cpu, &expected, names[i][1], &lines) && !is_encoded) continue;
        if (bytes != 64 * lines) fault(cpu, "%s is not what the vendor counts", names[i][0]);
        compared++;
    }
    return compared;
}

TEST(memory_traffic_counts_the_vendors_events) { assert_true(check_each(check_uncore) >= 10); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_count_the_vendors_events),
        cmocka_unit_test(topdown_uses_the_events_of_the_vendors_formulas),
        cmocka_unit_test(memory_traffic_counts_the_vendors_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
