#include "components/host.h"

#include "base/error.h"
#include "base/lock.h"
#include "common/message/message.h"
#include "components/component.h"
#include "definitions/event_file.h"
#include "definitions/formula.h"
#include "manifest/node.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct component *owner(const papi_host_t *host) {
    return (const struct component *)host;
}

__attribute__((format(printf, 2, 3))) static void log_line(const papi_host_t *host,
                                                           const char *format, ...) {
    if (!getenv("PAPI_VERBOSE")) return;
    char text[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    message_print("PAPI ", host->name, ": ", text, NULL);
}

static const char *option(const papi_host_t *host, const char *key, size_t index) {
    return entry_option(owner(host)->entry, key, index);
}

static int option_flag(const papi_host_t *host, const char *key, int *value) {
    return entry_option_flag(owner(host)->entry, key, value);
}

static int option_number(const papi_host_t *host, const char *key, double lowest, double highest,
                         double *value) {
    return entry_option_number(owner(host)->entry, key, lowest, highest, value);
}

static const papi_value_t *option_value(const papi_host_t *host, const char *key) {
    return entry_option_value(owner(host)->entry, key);
}

__attribute__((format(printf, 2, 3))) static int fail_at_value(const papi_value_t *value,
                                                               const char *format, ...) {
    char text[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return fail_at(value, "%s", text);
}

static int value_flag(const papi_value_t *value, const char *key, int *flag) {
    bool is_set = false;
    int status = node_flag(value, key, &is_set);
    if (status == PAPI_OK) *flag = is_set;
    return status;
}

static int value_choice(const papi_value_t *value, const char *key, const char *const *words,
                        int *position) {
    if (node_require(value, key, NODE_TEXT) != PAPI_OK) return PAPI_EINVAL;
    *position = word_position(value->text, words);
    return *position < 0 ? fail_unknown(value, key, words) : PAPI_OK;
}

static int value_formula(const papi_value_t *value, const char *formula, size_t term_count) {
    papillon_mute_errors();
    papillon_formula_t *compiled = NULL;
    int status = formula_compile_for_event(formula, term_count, &compiled);
    papillon_formula_free(compiled);
    papillon_unmute_errors();
    return status == PAPI_OK ? PAPI_OK : fail_at_value(value, "%s", papillon_error_detail());
}

static void **thread_slot(const papi_host_t *host) {
    if (!this_thread || !this_thread->plugin_slots) {
        lock_acquire();
        papillon_mute_errors();
        if (thread_register() == PAPI_OK)
            this_thread->plugin_slots = calloc((size_t)components_count(), sizeof(void *));
        papillon_unmute_errors();
        lock_release();
    }
    if (!this_thread || !this_thread->plugin_slots) return NULL;
    return &this_thread->plugin_slots[owner(host)->index];
}

static void events_changed(const papi_host_t *host) { ((struct component *)host)->event_changes++; }

static int settle(const papi_event_t *event, int kind, int data_type) {
    if (!event->provisional || kind > PAPI_KIND_GAUGE) return PAPI_EINVAL;
    papi_event_t *own = (papi_event_t *)event;
    __atomic_store_n(&own->data_type, data_type, __ATOMIC_RELAXED);
    __atomic_store_n(&own->kind, kind, __ATOMIC_RELAXED);
    return PAPI_OK;
}

struct receiver {
    papi_emit_fn *emit;
    void *sink;
};

static int emit_definition(const papillon_definition_t *definition, void *context) {
    const struct receiver *receiver = context;
    papi_event_t event = event_of_definition(definition);
    return receiver->emit(receiver->sink, &event);
}

static int read_definitions(const papi_host_t *host, const char *folder,
                            const char *const *cpu_names, papi_emit_fn *emit, void *sink) {
    (void)host;
    return event_folder_visit(folder, cpu_names, emit_definition, &(struct receiver){emit, sink});
}

papi_event_t event_of_definition(const papillon_definition_t *definition) {
    return (papi_event_t){
        .name = definition->name,
        .description = *definition->description ? definition->description : definition->label,
        .units = definition->units,
        .id = definition->rank,
        .kind =
            definition->value_type == PAPI_VALUETYPE_ABSOLUTE ? PAPI_KIND_GAUGE : PAPI_KIND_COUNTER,
        .data_type = definition->data_type,
        .note = definition->note,
        .formula = definition->postfix,
        .terms = definition->terms,
    };
}

papi_host_t host_named(const char *name) {
    return (papi_host_t){.size = sizeof(papi_host_t),
                         .name = name,
                         .fail = papillon_fail,
                         .log = log_line,
                         .option = option,
                         .option_flag = option_flag,
                         .option_number = option_number,
                         .thread_slot = thread_slot,
                         .read_definitions = read_definitions,
                         .events_changed = events_changed,
                         .data_folder = papillon_data_folder(),
                         .config_folder = papillon_config_folder(),
                         .option_value = option_value,
                         .read_values = read_values,
                         .fail_at = fail_at_value,
                         .value_flag = value_flag,
                         .value_number = node_number,
                         .value_choice = value_choice,
                         .value_formula = value_formula,
                         .settle = settle};
}
