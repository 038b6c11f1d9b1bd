/* A library with software-defined events, for a test to load and unload. */
#include <sde_lib.h>

static long long iterations = 40;

__attribute__((visibility("default"))) void solver_iterate(void);

void solver_iterate(void) { iterations++; }

papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *fptr_struct) {
    papi_handle_t library = fptr_struct->init("solver");
    fptr_struct->register_counter(library, "iterations", PAPI_SDE_DELTA, PAPI_SDE_long_long,
                                  &iterations);
    fptr_struct->describe_counter(library, "iterations", "Steps of the outer loop.");
    fptr_struct->create_recorder(library, "residual", sizeof(double), papi_sde_compare_double,
                                 NULL);
    return library;
}
