#include "measure/metrics/group_file.h"
#include "support/check.h"
#include "support/places.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int parse(const char *text, papillon_group_t **group) {
    return group_parse("some/mine.group", text, strlen(text), group);
}

TEST(a_variable_is_the_sum_of_its_terms) {
    const papillon_term_t terms[] = {{"energy", 2}, {"work", 1}, {"energy", 0}};
    papillon_metric_t *metric;
    assert_ok(papillon_metric_compile("energy / time + work", terms, COUNT(terms), &metric));
    assert_true(papillon_metric_evaluate(metric, (double[]){10, 1, 30, NAN}, 4) == 11);
    papillon_metric_free(metric);
}

TEST(what_has_no_value_is_not_taken_for_zero) {
    const papillon_term_t terms[] = {{"a", 0}, {"b", 1}};
    papillon_metric_t *metric;
    assert_ok(papillon_metric_compile("max(a / b, 0)", terms, COUNT(terms), &metric));
    assert_true(isnan(papillon_metric_evaluate(metric, (double[]){NAN, 1}, 1)));
    assert_true(isnan(papillon_metric_evaluate(metric, (double[]){0, 0}, 1)));
    papillon_metric_free(metric);
}

TEST(bad_arguments_are_refused) {
    papillon_metric_t *metric;
    papillon_group_t *group;
    assert_fails(papillon_metric_compile("x", NULL, 0, &metric), PAPI_EINVAL, "unknown name");
    assert_fails(papillon_metric_compile("1", NULL, 1, &metric), PAPI_EINVAL, "terms");
    assert_fails(papillon_metric_compile("1", &(papillon_term_t){"Time", 0}, 1, &metric),
                 PAPI_EINVAL, "time");
    assert_fails(papillon_group_load(NULL, &group), PAPI_EINVAL, "name");
    assert_fails(papillon_group_load("./absent", &group), PAPI_ESYS, "./absent: No such file");
    assert_fails(papillon_group_load("/dev/zero", &group), PAPI_EINVAL, "at most 256 KiB");
    assert_fails(papillon_group_load("cache", &group), PAPI_ENOEVNT, "branches, caches, energy");
}

TEST(a_file_reads_the_same_however_it_was_saved) {
    static const char *const texts[] = {
        "description Mine\nevent e6 = A\noptional b = cpu/event=1/\nevent b = B\n"
        "metric Rate, #1[1/s] = b / 1e6 / time + b\n",
        "\xEF\xBB\xBF# note\r\n\r\n  DESCRIPTION\tMine \r\nEvent e6=A # why\r\nOptional\tb =  "
        "cpu/event=1/\revent B = B\r\nMETRIC  Rate, #1 [ 1/s ]  =b / 1e6 / time + b"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s", texts[i]);
        *strstr(text, " #1") = '-'; /* a # that follows no blank begins no comment */
        papillon_group_t *group;
        assert_ok(parse(text, &group));
        assert_string_equal(group->name, "mine");
        assert_string_equal(group->description, "Mine");
        assert_string_equal(group->events[0]->name, "A");
        assert_string_equal(group->events[1]->name, "cpu/event=1/");
        assert_true(group->events[1]->is_optional && !group->events[2]->is_optional);
        assert_string_equal(group->events[2]->variable, "b");
        assert_null(group->events[3]);
        const papillon_group_metric_t *metric = group->metrics[0];
        assert_string_equal(metric->name, "Rate,-#1");
        assert_string_equal(metric->unit, "1/s");
        assert_string_equal(metric->variables[0], "b");
        assert_null(metric->variables[1]);
        papillon_group_free(group);
    }
}

TEST(a_mistake_names_its_line) {
    static const char *const cases[][2] = {
        {"event a = A\r\n\r\nmetric m = a / c", "mine.group:3: an unknown name"},
        {"event a = A\nmetric m = a * 1,5", ":2: a stray comma"},
        {"event a = A\nmetric m = a\nmetric m [x] = a", ":3: the metric \"m\" is defined twice"},
        {"events a = A", ":1: a line begins with description"},
        {"event PAPI_TOT_INS", "VARIABLE = EVENT"},
        {"event a-b = A", "cannot be a variable"},
        {"event time = A", "cannot be a variable"},
        {"", "no `event` line"}};
    papillon_group_t *group;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(parse(cases[i][0], &group), PAPI_EINVAL, cases[i][1]);
    assert_fails(group_parse("wide", "e\0v\0", 4, &group), PAPI_EINVAL, "UTF-16");
}

static int load_and_list(const char *name, void *list) {
    papillon_group_t *group;
    assert_ok(papillon_group_load(name, &group));
    assert_true(*group->description && group->metrics[0]);
    papillon_group_free(group);
    snprintf(strchr(list, '\0'), 32, "%s ", name);
    return PAPI_OK;
}

TEST(users_add_groups_and_hide_shipped_ones) {
    write_file("own/IPC.group", "description Mine\nevent a = A\nmetric m = a\n");
    write_file("more/extra.group", "description More\nevent a = A\nmetric m = a\n");
    write_file("more/notes.txt", "not a group");
    setenv("PAPI_GROUP_PATH", "own::absent:more/", 1);
    char list[1024] = "";
    assert_ok(papillon_visit_groups(load_and_list, list));
    assert_string_equal(list, "branches caches energy extra flops gpu gpu_flops gpu_memory io IPC "
                              "job memory network os tlb topdown ");
    papillon_group_t *group;
    assert_ok(papillon_group_load("ipc", &group));
    assert_string_equal(group->description, "Mine");
    papillon_group_free(group);
    unsetenv("PAPI_GROUP_PATH");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_variable_is_the_sum_of_its_terms),
                                       cmocka_unit_test(what_has_no_value_is_not_taken_for_zero),
                                       cmocka_unit_test(bad_arguments_are_refused),
                                       cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
                                       cmocka_unit_test(a_mistake_names_its_line),
                                       cmocka_unit_test(users_add_groups_and_hide_shipped_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
