#include "base/error.h"
#include "support/check.h"

#include <pthread.h>

TEST(every_code_has_text_before_init) {
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--) assert_non_null(PAPI_strerror(code));
    assert_null(PAPI_strerror(-PAPI_NUM_ERRORS));
    assert_null(PAPI_strerror(1));
    assert_null(PAPI_strerror(INT_MIN));
}

TEST(a_detail_can_quote_the_one_before) {
    papillon_fail(PAPI_EINVAL, "line %d", 3);
    papillon_fail(PAPI_EINVAL, "file: %s", papillon_error_detail());
    assert_string_equal(papillon_error_detail(), "file: line 3");
}

static void *fail_elsewhere(void *unused) {
    papillon_fail(PAPI_ESYS, "thread %d", 2);
    return unused;
}

TEST(each_thread_has_its_own_detail) {
    papillon_fail(PAPI_EINVAL, "thread %d", 1);
    pthread_t other;
    pthread_create(&other, NULL, fail_elsewhere, NULL);
    pthread_join(other, NULL);
    assert_string_equal(papillon_error_detail(), "thread 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_has_text_before_init),
        cmocka_unit_test(a_detail_can_quote_the_one_before),
        cmocka_unit_test(each_thread_has_its_own_detail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
