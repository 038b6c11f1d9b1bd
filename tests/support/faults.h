/* Page faults as the library counts them: the one count that is exact on every machine. */
#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

/* A sanitizer's shadow memory faults too, so there a count may be higher by this much. */
#if defined(__SANITIZE_THREAD__)
enum { STRAY_FAULTS = 100 };
#elif defined(__SANITIZE_ADDRESS__)
enum { STRAY_FAULTS = 40 };
#else
enum { STRAY_FAULTS = 0 };
#endif

#define is_count_of(counted, pages) ((counted) >= (pages) && (counted) <= (pages) + STRAY_FAULTS)
#define assert_faults(counted, pages) assert_in_range(counted, pages, (pages) + STRAY_FAULTS)

/* Initialises the library if need be, and readies the calling thread's code and stack so that they
 * add no faults. Returns a stopped set of perf::PAGE-FAULTS, or an error code. Any thread or forked
 * child may call this and the next, since they assert nothing. */
int create_fault_set(void);

/* Starts the set, touches that many pages and stops it. Returns its first count or an error code.
 */
long long count_faults(int set, long pages);

#endif
