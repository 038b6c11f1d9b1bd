#include "common/listing/machine_text.h"

#include <stdlib.h>
#include <string.h>

enum type { TEXT, INTEGER, REAL, FLAG };

#define MEMBER(name) ((machine_t *)NULL)->name
#define FIELD(key, member)                                                                         \
    {                                                                                              \
        key, offsetof(machine_t, member), sizeof(MEMBER(member)),                           \
            _Generic(MEMBER(member), char *: TEXT, int: INTEGER, float: REAL, bool: FLAG)      \
    }

/* The keys are part of the agent's protocol. */
static const struct field {
    const char *key;
    size_t offset, size;
    enum type type;
} fields[] = {FIELD("system", system),
              FIELD("vendor", hardware.vendor_string),
              FIELD("vendor_code", hardware.vendor),
              FIELD("model", hardware.model_string),
              FIELD("model_code", hardware.model),
              FIELD("revision", hardware.revision),
              FIELD("cpuid_family", hardware.cpuid_family),
              FIELD("cpuid_model", hardware.cpuid_model),
              FIELD("cpuid_stepping", hardware.cpuid_stepping),
              FIELD("max_mhz", hardware.cpu_max_mhz),
              FIELD("min_mhz", hardware.cpu_min_mhz),
              FIELD("cpus", hardware.totalcpus),
              FIELD("threads_per_core", hardware.threads),
              FIELD("cores_per_socket", hardware.cores),
              FIELD("sockets", hardware.sockets),
              FIELD("cpus_per_node", hardware.ncpu),
              FIELD("numa_nodes", hardware.nnodes),
              FIELD("virtualized", hardware.virtualized),
              FIELD("hypervisor", hardware.virtual_vendor_string),
              FIELD("counters", counters),
              FIELD("multiplexed_counters", multiplexed_counters),
              FIELD("fast_counter_read", reads_fast)};

char *machine_to_text(const machine_t *machine) {
    char *text = tool_format("%s", "");
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        const void *value = (const char *)machine + field->offset;
        char *before = text;
        if (field->type == TEXT)
            text = tool_format("%s%s=%.*s\n", before, field->key, (int)strcspn(value, "\n"),
                               (const char *)value);
        else
            text = tool_format("%s%s=%.10g\n", before, field->key,
                               field->type == REAL   ? (double)*(const float *)value
                               : field->type == FLAG ? *(const bool *)value
                                                     : *(const int *)value);
        free(before);
    }
    return text;
}

static void store(const struct field *field, void *value, const char *text) {
    switch (field->type) {
    case TEXT: snprintf(value, field->size, "%.*s", (int)strcspn(text, "\n"), text); break;
    case INTEGER: *(int *)value = (int)strtol(text, NULL, 10); break;
    case REAL: *(float *)value = strtof(text, NULL); break;
    case FLAG: *(bool *)value = *text == '1'; break;
    }
}

machine_t machine_from_text(const char *text) {
    machine_t machine = {0};
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n')
        for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
            size_t length = strlen(field->key);
            if (strncmp(line, field->key, length) == 0 && line[length] == '=')
                store(field, (char *)&machine + field->offset, line + length + 1);
        }
    return machine;
}
