#include "host.h"

#include "common/ascii.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

text_list_t plugin_options;
static __thread char reason[2048];

const char *last_reason(void) { return reason; }
void forget_reason(void) { reason[0] = '\0'; }

__attribute__((format(printf, 2, 3))) static int fail(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return code;
}

__attribute__((format(printf, 2, 3))) static void log_line(const papi_host_t *self,
                                                           const char *format, ...) {
    if (!getenv("PAPI_VERBOSE")) return;
    char line[sizeof reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", self->name, line);
}

static const char *value_for(const char *setting, const char *key) {
    size_t length = strlen(key);
    return ascii_after(setting, key) && setting[length] == '=' ? setting + length + 1 : NULL;
}

const char *unknown_option(const char *const *known) {
    for (size_t i = 0; known && i < plugin_options.count; i++) {
        const char *const *key = known;
        while (*key && !value_for(plugin_options.items[i], *key)) key++;
        if (!*key) return plugin_options.items[i];
    }
    return NULL;
}

static const char *option(__attribute__((unused)) const papi_host_t *self, const char *key,
                          size_t index) {
    for (size_t i = 0; i < plugin_options.count; i++) {
        const char *value = value_for(plugin_options.items[i], key);
        if (value && index-- == 0) return value;
    }
    return NULL;
}

static int option_flag(const papi_host_t *self, const char *key, int *value) {
    static const char *const words[] = {"0",   "1",   "n",  "y",     "no",
                                        "yes", "off", "on", "false", "true"};
    const char *text = option(self, key, 0);
    if (!text) return PAPI_OK;
    for (int i = 0; i < (int)COUNT_OF(words); i++) {
        if (!ascii_equal(text, words[i])) continue;
        *value = i % 2;
        return PAPI_OK;
    }
    return fail(PAPI_EINVAL, "the option %s must be true or false, not '%s'", key, text);
}

static int option_number(const papi_host_t *self, const char *key, double lowest, double highest,
                         double *value) {
    const char *text = option(self, key, 0);
    if (!text) return PAPI_OK;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= lowest && number <= highest))
        return fail(PAPI_EINVAL, "the option %s must be a number from %.15g to %.15g, not '%s'",
                    key, lowest, highest, text);
    *value = number;
    return PAPI_OK;
}

static void **thread_slot(__attribute__((unused)) const papi_host_t *self) {
    static __thread void *slot;
    return &slot;
}

struct relay {
    papi_emit_fn *emit;
    void *sink;
};

static int emit_definition(const papillon_definition_t *definition, void *context) {
    const struct relay *relay = context;
    bool is_gauge = definition->value_type == PAPI_VALUETYPE_ABSOLUTE;
    return relay->emit(relay->sink,
                       &(papi_event_t){.name = definition->name,
                                       .description = definition->description,
                                       .units = definition->units,
                                       .id = definition->rank,
                                       .kind = is_gauge ? PAPI_KIND_GAUGE : PAPI_KIND_COUNTER,
                                       .data_type = definition->data_type,
                                       .note = definition->note,
                                       .formula = definition->postfix,
                                       .terms = definition->terms});
}

static int read_definitions(__attribute__((unused)) const papi_host_t *self, const char *folder,
                            const char *const *cpu_names, papi_emit_fn *emit, void *sink) {
    int status =
        papillon_visit_definitions(folder, cpu_names, emit_definition, &(struct relay){emit, sink});
    if (status != PAPI_OK && !*reason) fail(status, "%s", papillon_error_detail());
    return status;
}

papi_host_t host = {.size = sizeof host,
                    .fail = fail,
                    .log = log_line,
                    .option = option,
                    .option_flag = option_flag,
                    .option_number = option_number,
                    .thread_slot = thread_slot,
                    .read_definitions = read_definitions};
