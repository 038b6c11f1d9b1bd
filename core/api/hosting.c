/* The public calls for a tool that drives a plugin itself. */
#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "components/component.h"
#include "definitions/formula.h"

#include <papillon.h>

int papillon_use_manifest(const char *source, const char *text) {
    if (!source) return fail_null("source");
    if (!text) return fail_null("text");
    lock_acquire();
    return library_leave(components_find_in(source, text));
}

int papillon_open_plugin(int index, papi_host_t **host, const papi_plugin_t **plugin) {
    if (!host) return fail_null("host");
    if (!plugin) return fail_null("plugin");
    struct component *component;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = component_find(index, &component);
    if (result == PAPI_OK) result = component_open_only(component);
    if (result == PAPI_OK) {
        *host = &component->host;
        *plugin = &component->plugin;
    }
    return library_leave(result);
}

int papillon_check_formula(const char *text, size_t term_count) {
    if (!text) return fail_null("text");
    papillon_formula_t *formula = NULL;
    int result = formula_compile_for_event(text, term_count, &formula);
    papillon_formula_free(formula);
    return result;
}

void papillon_clear_error(void) { error_clear(); }
