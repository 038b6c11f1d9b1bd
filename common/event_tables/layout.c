/* Where the terms of a core event go: x86's event select register and extra register, as Linux
 * takes them. An Arm event is one number, which the tables give as `config`. */
#include "common/ascii.h"
#include "common/event_tables/events.h"

#include <stdlib.h>
#include <string.h>

static const struct field {
    const char *name;
    int config;
    uint64_t mask;
} fields[] = {
    {"event", 0, 0xf000000ff},
    {"umask", 0, 0xff000000ff00},
    {"edge", 0, 1 << 18},
    {"any", 0, 1 << 21},
    {"inv", 0, 1 << 23},
    {"cmask", 0, 0xff000000},
    {"in_tx", 0, 1ULL << 32},
    {"in_tx_cp", 0, 1ULL << 33},
    {"config", 0, UINT64_MAX},
    {"config1", 1, UINT64_MAX},
    {"offcore_rsp", 1, UINT64_MAX},
    {"ldlat", 1, 0xffff},
    {"frontend", 1, 0xffffff},
};

static bool deposit(const struct field *field, uint64_t value, uint64_t config[2]) {
    config[field->config] &= ~field->mask;
    for (uint64_t left = field->mask; left; left &= left - 1, value >>= 1)
        if (value & 1) config[field->config] |= left & -left;
    return value == 0;
}

bool vendor_terms_encode(const char *terms, uint64_t config[2]) {
    const struct field *const end = fields + sizeof fields / sizeof *fields;
    config[0] = config[1] = 0;
    while (*terms) {
        size_t length = strcspn(terms, "=,");
        const struct field *field = fields;
        while (field < end && !ascii_span_is(terms, length, field->name)) field++;
        uint64_t value = 1;
        terms += length;
        if (*terms == '=' && ascii_is_digit(terms[1])) {
            char *rest;
            value = strtoull(terms + 1, &rest, ascii_prefix(terms + 1, "0x") ? 16 : 10);
            terms = rest;
        }
        if (field == end || (*terms && *terms++ != ',') || !deposit(field, value, config))
            return false;
    }
    return true;
}
