/* The Fortran calls that pass their arguments straight on. `check` takes the return code. */
#include "compat/fortran/binding.h"

#include <stdatomic.h>

/* Subroutines of no, one and two integers that C takes by value. */
#define OF_NOTHING(name, NAME)                                                                     \
    SUBROUTINE(name, NAME, int *result) { *result = PAPI_##name(); }
#define OF_ONE(name, NAME)                                                                         \
    SUBROUTINE(name, NAME, const int *one, int *result) { *result = PAPI_##name(*one); }
#define OF_TWO(name, NAME)                                                                         \
    SUBROUTINE(name, NAME, const int *one, const int *two, int *result) {                          \
        *result = PAPI_##name(*one, *two);                                                         \
    }
#define OF_VALUES(name, NAME)                                                                      \
    SUBROUTINE(name, NAME, const int *set, long long *values, int *check) {                        \
        *check = PAPI_##name(*set, values);                                                        \
    }
#define OF_CODES(name, NAME)                                                                       \
    SUBROUTINE(name, NAME, const int *set, int *codes, const int *count, int *check) {             \
        *check = PAPI_##name(*set, codes, *count);                                                 \
    }
#define OF_COUNTERS(name, NAME)                                                                    \
    SUBROUTINE(name, NAME, long long *values, const int *count, int *check) {                      \
        *check = PAPI_##name(values, *count);                                                      \
    }
#define TIMER(name, NAME)                                                                          \
    SUBROUTINE(name, NAME, long long *time) { *time = PAPI_##name(); }
#define RATE(name, NAME)                                                                           \
    SUBROUTINE(name, NAME, const int *code, float *real, float *cpu, long long *count,             \
               float *rate, int *check) {                                                          \
        *check = PAPI_##name(*code, real, cpu, count, rate);                                       \
    }

OF_NOTHING(hl_stop, HL_STOP)
OF_NOTHING(is_initialized, IS_INITIALIZED)
OF_NOTHING(multiplex_init, MULTIPLEX_INIT)
OF_NOTHING(num_counters, NUM_COUNTERS)
OF_NOTHING(num_hwctrs, NUM_HWCTRS)
OF_NOTHING(rate_stop, RATE_STOP)
OF_NOTHING(register_thread, REGISTER_THREAD)
OF_NOTHING(unregister_thread, UNREGISTER_THREAD)

OF_ONE(cleanup_eventset, CLEANUP_EVENTSET)
OF_ONE(get_multiplex, GET_MULTIPLEX)
OF_ONE(lock, LOCK)
OF_ONE(num_cmp_hwctrs, NUM_CMP_HWCTRS)
OF_ONE(num_events, NUM_EVENTS)
OF_ONE(query_event, QUERY_EVENT)
OF_ONE(reset, RESET)
OF_ONE(set_debug, SET_DEBUG)
OF_ONE(set_domain, SET_DOMAIN)
OF_ONE(set_granularity, SET_GRANULARITY)
OF_ONE(set_multiplex, SET_MULTIPLEX)
OF_ONE(start, START)
OF_ONE(unlock, UNLOCK)

OF_TWO(add_event, ADD_EVENT)
OF_TWO(assign_eventset_component, ASSIGN_EVENTSET_COMPONENT)
OF_TWO(remove_event, REMOVE_EVENT)
OF_TWO(set_cmp_domain, SET_CMP_DOMAIN)
OF_TWO(set_cmp_granularity, SET_CMP_GRANULARITY)

OF_VALUES(accum, ACCUM)
OF_VALUES(read, READ)
OF_VALUES(stop, STOP)
OF_VALUES(write, WRITE)

OF_CODES(add_events, ADD_EVENTS)
OF_CODES(remove_events, REMOVE_EVENTS)

OF_COUNTERS(accum_counters, ACCUM_COUNTERS)
OF_COUNTERS(read_counters, READ_COUNTERS)
OF_COUNTERS(stop_counters, STOP_COUNTERS)

TIMER(get_real_cyc, GET_REAL_CYC)
TIMER(get_real_nsec, GET_REAL_NSEC)
TIMER(get_real_usec, GET_REAL_USEC)
TIMER(get_virt_cyc, GET_VIRT_CYC)
TIMER(get_virt_usec, GET_VIRT_USEC)

RATE(flips_rate, FLIPS_RATE)
RATE(flops_rate, FLOPS_RATE)

SUBROUTINE(library_init, LIBRARY_INIT, int *version) { *version = PAPI_library_init(*version); }
SUBROUTINE(shutdown, SHUTDOWN, void) { PAPI_shutdown(); }

SUBROUTINE(create_eventset, CREATE_EVENTSET, int *set, int *check) {
    *check = PAPI_create_eventset(set);
}

SUBROUTINE(destroy_eventset, DESTROY_EVENTSET, int *set, int *check) {
    *check = PAPI_destroy_eventset(set);
}

SUBROUTINE(list_events, LIST_EVENTS, const int *set, int *codes, int *count, int *check) {
    *check = PAPI_list_events(*set, codes, count);
}

SUBROUTINE(state, STATE, const int *set, int *state, int *check) {
    *check = PAPI_state(*set, state);
}

SUBROUTINE(read_ts, READ_TS, const int *set, long long *values, long long *cycles, int *check) {
    *check = PAPI_read_ts(*set, values, cycles);
}

SUBROUTINE(start_counters, START_COUNTERS, int *codes, const int *count, int *check) {
    *check = PAPI_start_counters(codes, *count);
}

SUBROUTINE(ipc, IPC, float *real, float *cpu, long long *instructions, float *ipc, int *check) {
    *check = PAPI_ipc(real, cpu, instructions, ipc);
}

SUBROUTINE(epc, EPC, const int *code, float *real, float *cpu, long long *reference_cycles,
           long long *core_cycles, long long *events, float *epc, int *check) {
    *check = PAPI_epc(*code, real, cpu, reference_cycles, core_cycles, events, epc);
}

/* An INTEGER function, such as omp_get_thread_num, leaves the top half of a long undefined. */
typedef int integer_function(void);
static integer_function *_Atomic id_function;
static unsigned long widened_id(void) { return (unsigned)id_function(); }

SUBROUTINE(thread_init, THREAD_INIT, integer_function *function, int *check) {
    if (function) id_function = function;
    *check = PAPI_thread_init(function ? widened_id : NULL);
}

SUBROUTINE(thread_id, THREAD_ID, unsigned long *id) { *id = PAPI_thread_id(); }

/* PAPI exports these misspellings too. */
SUBROUTINE(unregster_thread, UNREGSTER_THREAD, int *check) { papif_unregister_thread(check); }
ALIAS(PAPIF_num_cmp_hwctrs, papif_num_cmp_hwctrs);
ALIAS(PAPIF_num_hwctrs, papif_num_hwctrs);
ALIAS(PAPIF_unlock, papif_unlock);
