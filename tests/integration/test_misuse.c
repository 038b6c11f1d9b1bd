/* Every public function with null, garbage and stale arguments, in each state of the library.
 * test_library_file.sh checks that none is left out. */
#include "support/check.h"
#include "support/faults.h"
#include "support/named_set.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#define refuses(call) require((call) < 0, "%s was not refused", #call)
#define explains(call)                                                                             \
    do {                                                                                           \
        PAPI_library_init(0);                                                                      \
        refuses(call);                                                                             \
        require(!strstr(papillon_error_detail(), "asks for PAPI"), "%s gave no detail", #call);    \
    } while (0)

static long long values[8];
static int number, numbers[8];
static float real;

static void handler(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)vector, (void)context;
}

static void try_handle(int set) {
    int copy = set, room = 8, code = PAPI_TOT_INS;
    double shares[8];
    explains(PAPI_cleanup_eventset(set));
    explains(PAPI_destroy_eventset(&copy));
    explains(PAPI_assign_eventset_component(set, 0));
    explains(PAPI_get_eventset_component(set));
    explains(papillon_event_shape(code));
    explains(papillon_event_formula(code, NULL, NULL, &(char *){NULL}));
    explains(PAPI_add_event(set, code));
    explains(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
    explains(PAPI_add_events(set, &code, 1));
    explains(PAPI_remove_event(set, code));
    explains(PAPI_remove_named_event(set, "perf::PAGE-FAULTS"));
    explains(PAPI_remove_events(set, &code, 1));
    explains(PAPI_list_events(set, numbers, &room));
    explains(PAPI_num_events(set));
    explains(PAPI_state(set, &number));
    explains(PAPI_start(set));
    explains(PAPI_read(set, values));
    explains(PAPI_read_ts(set, values, values));
    explains(papillon_read_shares(set, values, shares));
    explains(papillon_take_shares(set, values, shares));
    explains(PAPI_reset(set));
    explains(PAPI_accum(set, values));
    explains(PAPI_stop(set, values));
    explains(PAPI_write(set, values));
    explains(PAPI_overflow(set, code, 100, 0, handler));
    explains(PAPI_get_overflow_event_index(set, 1, numbers, &room));
    explains(PAPI_profil(values, sizeof values, NULL, 2, set, code, 100, 0));
    explains(PAPI_attach(set, 1));
    explains(PAPI_detach(set));
    explains(papillon_count_from_exec(set));
    explains(papillon_count_together(set));
    explains(PAPI_set_multiplex(set));
    assert_int_equal(PAPI_get_multiplex(set), 0);
    explains(PAPI_get_opt(PAPI_DOMAIN, &(PAPI_option_t){.domain = {0, set, 0}}));
    explains(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, 1}}));
}

static void try_code(int set, int code) {
    static PAPI_event_info_t info;
    const char *unit;
    explains(PAPI_event_code_to_name(code, info.symbol));
    explains(PAPI_get_event_info(code, &info));
    explains(PAPI_get_event_component(code));
    explains(PAPI_query_event(code));
    explains(PAPI_enum_event(&(int){code}, PAPI_ENUM_EVENTS));
    explains(papillon_event_scale(code, &(double){0}, &unit));
    explains(papillon_event_scope(code, NULL));
    explains(papillon_event_kind(code));
    explains(PAPI_add_event(set, code));
    explains(PAPI_remove_event(set, code));
    explains(PAPI_overflow(set, code, 100, 0, handler));
}

static void try_name(int set, const char *name) {
    papillon_group_t *group;
    papillon_formula_t *formula;
    papillon_metric_t *metric;
    explains(PAPI_event_name_to_code(name, &number));
    explains(PAPI_query_named_event(name));
    explains(PAPI_add_named_event(set, name));
    explains(PAPI_remove_named_event(set, name));
    explains(PAPI_get_component_index(name));
    explains(PAPI_disable_component_by_name(name));
    explains(PAPI_set_opt(PAPI_USER_EVENTS_FILE, &(PAPI_option_t){.events_file = (char *)name}));
    explains(papillon_group_load(name, &group));
    explains(papillon_formula_compile(name, NULL, 0, &formula));
    explains(papillon_check_formula(name, 0));
    explains(papillon_metric_compile(name, NULL, 0, &metric));
    explains(papillon_visit_presets(name, NULL, NULL));
    assert_true(papillon_name_distance(name, "perf::TASK-CLOCK") > 0);
    assert_true(isnan(papillon_formula_evaluate_strictly(NULL, NULL)));
    papillon_mute_errors();
    assert_fails(papillon_fail(PAPI_EBUF, "no room for %d", 7), PAPI_EBUF, "no room for 7");
    papillon_unmute_errors();
    papillon_clock_range(NULL, NULL);
    assert_true(papillon_generation() != 0);
    assert_false(papillon_hold_sets(0));
    papillon_release_sets();
    assert_true(papillon_hold_sets(papillon_generation()));
    papillon_release_sets();
    assert_int_equal(papillon_regions_write(), PAPI_OK);
    assert_true(papillon_region_cancel() <= PAPI_OK);
}

static void try_index(int index) {
    char text[64];
    assert_null(PAPI_get_component_info(index));
    assert_null(papillon_component_name(index));
    assert_null(PAPI_strerror(index < 0 ? -1000 : index));
    explains(PAPI_disable_component(index));
    explains(PAPI_num_cmp_hwctrs(index));
    explains(papillon_component_scope(index));
    explains(papillon_component_may_block(index));
    explains(
        papillon_open_plugin(index, &(struct papi_host *){0}, &(const struct papi_plugin *){0}));
    explains(papillon_diagnose(index, text, sizeof text));
    explains(PAPI_enum_cmp_event(&(int){PAPI_NATIVE_MASK}, PAPI_ENUM_FIRST, index));
    explains(PAPI_enum_event(&(int){PAPI_PRESET_MASK}, index));
    explains(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, index));
    explains(PAPI_set_cmp_domain(PAPI_DOM_USER, index));
    explains(PAPI_set_cmp_granularity(PAPI_GRN_THR, index));
    explains(PAPI_set_domain(index));
    explains(PAPI_set_granularity(index));
    explains(PAPI_get_opt(index, &(PAPI_option_t){0}));
    explains(PAPI_set_opt(index, &(PAPI_option_t){0}));
    explains(PAPI_set_debug(index));
    explains(PAPI_lock(index));
    explains(PAPI_unlock(index));
    explains(PAPI_set_thr_specific(index, NULL));
    explains(PAPI_get_thr_specific(index, &(void *){NULL}));
    explains(
        PAPI_get_dev_type_attr((void *)(intptr_t)index, PAPI_DEV_TYPE_ATTR__INT_COUNT, values));
    explains(PAPI_get_dev_attr((void *)(intptr_t)index, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, values));
}

/* `set` is running, or there is none. */
static void try_null_pointers(int set) {
    explains(PAPI_create_eventset(NULL));
    explains(PAPI_create_eventset(&(int){5}));
    explains(PAPI_destroy_eventset(NULL));
    explains(PAPI_add_events(set, NULL, 1));
    explains(PAPI_remove_events(set, numbers, -1));
    explains(PAPI_list_events(set, NULL, &(int){1}));
    explains(PAPI_list_events(set, numbers, NULL));
    explains(PAPI_state(set, NULL));
    explains(PAPI_read(set, NULL));
    explains(PAPI_read_ts(set, values, NULL));
    explains(papillon_read_shares(set, values, NULL));
    explains(PAPI_accum(set, NULL));
    explains(PAPI_write(set, NULL));
    explains(PAPI_get_overflow_event_index(set, 1, NULL, NULL));
    explains(PAPI_sprofil(NULL, 1, set, PAPI_TOT_INS, 100, 0));
    explains(PAPI_event_name_to_code("PAPI_TOT_INS", NULL));
    explains(PAPI_event_code_to_name(PAPI_TOT_INS, NULL));
    explains(PAPI_get_event_info(PAPI_TOT_INS, NULL));
    explains(papillon_event_scale(PAPI_TOT_INS, NULL, NULL));
    explains(papillon_event_formula(PAPI_TOT_INS, NULL, NULL, NULL));
    explains(PAPI_enum_event(NULL, PAPI_ENUM_FIRST));
    explains(PAPI_enum_cmp_event(NULL, PAPI_ENUM_FIRST, 0));
    explains(papillon_diagnose(0, NULL, 100));
    explains(PAPI_get_opt(PAPI_HWINFO, NULL));
    explains(PAPI_get_opt(PAPI_COMPONENTINFO, NULL));
    explains(PAPI_set_opt(PAPI_DEBUG, NULL));
    assert_int_equal(PAPI_thread_init(NULL) == PAPI_OK, PAPI_is_initialized() != 0);
    explains(PAPI_list_threads(NULL, NULL));
    explains(PAPI_get_thr_specific(PAPI_USR1_TLS, NULL));
    explains(PAPI_get_dmem_info(NULL));
    explains(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, NULL));
}

static void try_null_pointers_on_files(void) {
    explains(papillon_visit_settings(NULL, NULL));
    explains(papillon_use_manifest(NULL, NULL));
    explains(papillon_use_manifest("text", "components: [{name: no_library}]"));
    explains(papillon_open_plugin(0, NULL, NULL));
    papillon_clear_error();
    assert_string_equal(papillon_error_detail(), "");
    explains(papillon_visit_groups(NULL, NULL));
    explains(papillon_visit_preset_tables(NULL, NULL));
    explains(papillon_visit_presets("spr", NULL, NULL));
    explains(papillon_visit_definitions(NULL, NULL, NULL, NULL));
    explains(papillon_group_load("ipc", NULL));
    explains(papillon_formula_compile("1", NULL, 0, NULL));
    explains(papillon_metric_compile("1", NULL, 1, NULL));
    explains(papillon_formula_text(NULL, NULL, NULL, NULL));
    explains(papillon_formula_text(NULL, NULL, NULL, &(char *){NULL}));
    papillon_formula_evaluate(NULL, NULL);
    papillon_metric_evaluate(NULL, NULL, 1);
    papillon_formula_free(NULL);
    papillon_metric_free(NULL);
    papillon_group_free(NULL);
    PAPI_perror(NULL);
}

/* These take no argument, and must answer in any state. */
static void try_the_rest(void) {
    assert_true(PAPI_get_real_cyc() > 0 && PAPI_get_real_nsec() > 0 && PAPI_get_real_usec() > 0);
    assert_true(PAPI_get_virt_cyc() > 0 && PAPI_get_virt_nsec() > 0 && PAPI_get_virt_usec() > 0);
    assert_true(*papillon_version() && *papillon_data_folder() && *papillon_config_folder());
    assert_true(PAPI_num_components() > 0 && PAPI_multiplex_init() == PAPI_OK);
    assert_int_equal(PAPI_thread_id(), PAPI_EMISC);
    assert_int_equal(PAPI_num_hwctrs() >= 0, PAPI_is_initialized() != 0);
    assert_int_equal(PAPI_register_thread() == PAPI_OK, PAPI_is_initialized() != 0);
    assert_non_null(PAPI_get_hardware_info());
    assert_non_null(PAPI_get_executable_info());
    assert_non_null(PAPI_get_shared_lib_info());
}

/* These may initialise the library, so they come last. */
static void try_the_simple_calls(void) {
    explains(PAPI_ipc(NULL, NULL, NULL, NULL));
    explains(PAPI_epc(0, NULL, NULL, NULL, NULL, NULL, NULL));
    explains(PAPI_start_counters(NULL, 1));
    explains(PAPI_read_counters(NULL, 1));
    explains(PAPI_accum_counters(NULL, 1));
    explains(PAPI_stop_counters(NULL, 1));
    explains(PAPI_hl_region_begin(NULL));
    explains(PAPI_hl_read(NULL));
    explains(PAPI_hl_region_end(NULL));
    explains(PAPI_flips_rate(-1, &real, &real, values, &real));
    explains(PAPI_flops_rate(-1, &real, &real, values, &real));
    explains(PAPI_start_counters(&(int){-1}, 1));
    explains(PAPI_rate_stop());
    assert_non_null(PAPI_strerror(PAPI_hl_stop()));
}

static void try_everything(int running, int stopped, int stale_set, int stale_code) {
    enum { MEBIBYTE = 1 << 20 };
    char *huge = calloc(MEBIBYTE + 1, 1);
    require(huge, "no memory");
    memset(huge, 'x', MEBIBYTE);
    const int handles[] = {PAPI_NULL, INT_MIN, INT_MAX, running + (1 << 15), 12345, stale_set};
    const int codes[] = {0,         -1, INT_MAX, PAPI_END, PAPI_NATIVE_MASK | 99999, PAPI_UE_MASK,
                         stale_code};
    const char *const names[] = {NULL,         "",        ":::", "perf_event:::",      "%s%n%n",
                                 "\xff\xfe:/", "cpu/=,/", huge,  huge + MEBIBYTE - 890};
    try_the_rest();
    try_null_pointers(running);
    try_null_pointers_on_files();
    for (size_t i = 0; i < COUNT(handles); i++) try_handle(handles[i]);
    for (size_t i = 0; i < COUNT(codes); i++) try_code(stopped, codes[i]);
    for (size_t i = 0; i < COUNT(names); i++) try_name(stopped, names[i]);
    try_index(-1);
    try_index(INT_MIN);
    try_index(INT_MAX);
    free(huge);
    try_the_simple_calls();
}

static int old_set = PAPI_NULL, old_code;

static void try_with_sets(void) {
    int running = create_fault_set(), stopped = create_fault_set();
    assert_ok(PAPI_start(running));
    try_everything(running, stopped, old_set, old_code);
    assert_true(PAPI_num_counters() >= 0);
    assert_ok(PAPI_stop(running, values));
    assert_int_equal(PAPI_num_events(stopped), 1);
    assert_faults(count_faults(stopped, 25), 25);
    assert_ok(PAPI_start(running));
    assert_ok(PAPI_unregister_thread());
    assert_returns(PAPI_num_events(stopped), PAPI_ENOEVST);
    assert_ok(PAPI_stop(running, values));
    old_set = running;
    assert_ok(PAPI_list_events(running, &old_code, &(int){1}));
}

TEST(before_init) { try_everything(0, 0, 0, 0); }
TEST(after_init) { try_with_sets(); }

TEST(after_shutdown) {
    PAPI_shutdown();
    PAPI_shutdown();
    try_everything(old_set, old_set, old_set, old_code);
}

TEST(after_a_second_init) {
    PAPI_shutdown();
    try_with_sets();
}

static void *unregister_and_end(void *set) {
    *(int *)set = create_fault_set();
    PAPI_unregister_thread();
    return NULL;
}

TEST(with_the_handle_of_a_thread_that_has_ended) {
    pthread_t thread;
    pthread_create(&thread, NULL, unregister_and_end, &old_set);
    pthread_join(thread, NULL);
    old_code = 0;
    try_with_sets();
}

TEST(a_layer_marks_the_library_until_shutdown) {
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    unsigned generation = papillon_generation();
    papillon_note_high_level();
    assert_true(PAPI_is_initialized() & PAPI_HIGH_LEVEL_INITED);
    PAPI_shutdown();
    assert_true(!PAPI_is_initialized() && papillon_generation() != generation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(before_init),
        cmocka_unit_test(after_init),
        cmocka_unit_test(after_shutdown),
        cmocka_unit_test(after_a_second_init),
        cmocka_unit_test(with_the_handle_of_a_thread_that_has_ended),
        cmocka_unit_test(a_layer_marks_the_library_until_shutdown),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
