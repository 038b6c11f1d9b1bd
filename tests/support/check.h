/* cmocka, and assertions that show the library's own explanation when they fail. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka 2 deprecates what cmocka 1 has no other name for, and takes the name of an operation. */
#define CMOCKA_DISABLE_DEPRECTATION_WARNINGS
#include <cmocka.h>
#undef stop
#include <papillon.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* cmocka's failures jump away, which its header does not tell the analyser. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (condition) break;                                                                      \
        fail_msg(__VA_ARGS__);                                                                     \
        __builtin_unreachable();                                                                   \
    } while (0)

#define assert_returns(call, expected)                                                             \
    do {                                                                                           \
        int returned_ = (call);                                                                    \
        require(returned_ == (expected), "%s returned %d, not %s: %s", #call, returned_,           \
                #expected, papillon_error_detail());                                               \
    } while (0)

#define assert_ok(call) assert_returns(call, PAPI_OK)

#define assert_contains(text, part)                                                                \
    require(strstr(text, part), "\"%s\" lacks \"%s\"", (const char *)(text), (const char *)(part))

/* The call fails with that code, and the detail has those words. */
#define assert_fails(call, code, words)                                                            \
    do {                                                                                           \
        assert_returns(call, code);                                                                \
        assert_contains(papillon_error_detail(), words);                                           \
    } while (0)

#if __GLIBC_PREREQ(2, 33)
#define heap_in_use() mallinfo2().uordblks
#else
#define heap_in_use() ((size_t)mallinfo().uordblks)
#endif

#endif
