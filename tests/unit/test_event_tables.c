/* The reader of the vendors' tables, on the shipped ones. */
#include "common/ascii.h"
#include "common/event_tables/metrics.h"
#include "common/event_tables/names.h"
#include "support/check.h"
#include "support/places.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned seed = 1;
static vendor_name_t found;

static event_folders_t shipped(void) { return (event_folders_t){.data = source_path("config")}; }

typedef struct {
    event_table_t *table;
    char last[VENDOR_NAME_SIZE];
    size_t rows;
} walk_t;

static void assert_found(event_table_t *table, const char *name, const vendor_event_t *event) {
    assert_int_equal(vendor_name_find(table, name, &found), PAPI_OK);
    bool is_there = false;
    for (size_t i = 0; i < found.count; i++)
        is_there |= strcmp(found.rows[i].name, event->name) == 0 &&
                    strcmp(found.rows[i].terms, event->terms) == 0;
    require(is_there, "%s: %s does not find %s", table->name, name, event->name);
}

static int check_row(const vendor_event_t *event, void *context) {
    walk_t *walk = context;
    require(strcmp(walk->last, event->name) <= 0, "%s is out of order", event->name);
    snprintf(walk->last, sizeof walk->last, "%s", event->name);
    uint64_t config[2];
    require(!vendor_event_is_core(event) || vendor_terms_encode(event->terms, config),
            "%s has the terms %s", event->name, event->terms);
    if (walk->rows++ > 0 && rand_r(&seed) % 16 != 0) return PAPI_OK;
    assert_found(walk->table, event->name, event);
    char papis[VENDOR_NAME_SIZE];
    snprintf(papis, sizeof papis, "%s:u", event->name);
    for (char *letter = papis; *letter; letter++)
        *letter = *letter == '.' ? ':' : (char)ascii_upper(*letter);
    assert_found(walk->table, papis, event);
    assert_string_equal(found.modifiers, ":U");
    return PAPI_OK;
}

static int count_metric(const vendor_metric_t *metric, void *count) {
    assert_true(*metric->name && *metric->pmu);
    ++*(size_t *)count;
    return PAPI_OK;
}

static size_t events_seen, metrics_seen;

static int check_table(event_table_t *table, const char *pattern, void *last) {
    (void)pattern;
    if (strcmp(last, table->name) == 0) return PAPI_OK;
    memcpy(last, table->name, sizeof table->name);
    walk_t walk = {.table = table};
    assert_int_equal(event_table_visit(table, "", check_row, &walk), PAPI_OK);
    assert_int_equal(vendor_name_find(table, walk.last, &found), PAPI_OK);
    assert_int_not_equal(found.count, 0);
    events_seen += walk.rows;
    return event_table_visit_metrics(table, count_metric, &metrics_seen);
}

TEST(every_table_is_sorted_and_its_names_are_found_in_both_spellings) {
    event_table_t table;
    char last[EVENT_TABLE_NAME_SIZE] = "";
    assert_int_equal(event_tables_visit(shipped(), &table, check_table, last), PAPI_OK);
    assert_in_range(events_seen, 20000, SIZE_MAX);
    assert_in_range(metrics_seen, 3000, SIZE_MAX);
}

TEST(any_name_is_found_or_not) {
    static const char *const pieces[] = {"uops_issued", "any", "cpu", "c=1", "u", ".",
                                         ":",           "/",   ",",   " ",   "=", "\t",
                                         "\xff",        "_",   "ocr", "::"};
    event_table_t table;
    assert_int_equal(event_table_find(shipped(), "skylake", &table), PAPI_OK);
    for (int round = 0; round < 3000; round++) {
        char name[2 * VENDOR_NAME_SIZE] = "uops_issued.any";
        size_t used = round % 2 ? strlen(name) : 0;
        for (int left = rand_r(&seed) % (round % 50 ? 8 : 180); left >= 0; left--)
            used += (size_t)snprintf(name + used, sizeof name - used, "%s",
                                     pieces[(size_t)rand_r(&seed) % COUNT(pieces)]);
        assert_int_equal(vendor_name_find(&table, name, &found), PAPI_OK);
        require(found.count == 0 || strcmp(found.rows->name, "uops_issued.any") == 0, "%s finds %s",
                name, found.rows->name);
    }
}

TEST(a_rows_pmu_stands_for_its_boxes_alone) {
    static const char *const same[][2] = {{"uncore_imc", "uncore_imc"},
                                          {"uncore_imc", "uncore_imc_12"},
                                          {"imx8_ddr", "imx8_ddr0"},
                                          {"hisi_sccl,ddrc", "hisi_sccl11_ddrc0_1"},
                                          {"ali_drw", "ali_drw_4002a000"}};
    static const char *const other[][2] = {{"uncore_imc", "uncore_imc_free_running_0"},
                                           {"uncore_cha", "uncore_chacms_0"},
                                           {"uncore_cbox_1", "uncore_cbox_10"},
                                           {"hisi_sccl,ddrc", "hisi_sccl1_hha0"},
                                           {"uncore_imc", "uncore"}};
    for (size_t i = 0; i < COUNT(same); i++)
        assert_true(vendor_pmu_matches(same[i][0], same[i][1]));
    for (size_t i = 0; i < COUNT(other); i++)
        assert_false(vendor_pmu_matches(other[i][0], other[i][1]));
}

int main(void) {
    unsetenv(EVENT_TABLES_VARIABLE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_table_is_sorted_and_its_names_are_found_in_both_spellings),
        cmocka_unit_test(any_name_is_found_or_not),
        cmocka_unit_test(a_rows_pmu_stands_for_its_boxes_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
