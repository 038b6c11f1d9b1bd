#include "support/check.h"
#include "support/faults.h"

#include <stdatomic.h>

enum { THREADS = 8 };

/* In place of <omp.h>, which each compiler has its own of. */
int omp_get_thread_num(void);

static unsigned long thread_number(void) { return (unsigned long)omp_get_thread_num(); }

TEST(eight_openmp_threads_each_count_their_own_in_two_teams) {
#if defined(__SANITIZE_THREAD__)
    skip(); /* ThreadSanitizer cannot see the barriers of an uninstrumented OpenMP library */
#endif
    static _Atomic long long counts[THREADS];
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_thread_init(thread_number));
    for (long scale = 100; scale <= 200; scale += 100) {
#pragma omp parallel num_threads(THREADS)
        {
            int set = create_fault_set();
            long id = (long)PAPI_thread_id();
#pragma omp barrier
            counts[id] = count_faults(set, scale * (id + 1));
            PAPI_unregister_thread();
        }
        for (int id = 0; id < THREADS; id++) assert_faults(counts[id], scale * (id + 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_openmp_threads_each_count_their_own_in_two_teams)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
