#include "mapfile.h"

#include "common/ascii.h"
#include "common/command/json.h"
#include "common/command/tool.h"
#include "common/event_tables/cpu_id.h"
#include "omissions.h"

#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { FAMILIES = 64, MODELS = 256, DIGITS = 16, ALL_DIGITS = 0xffff };

/* Where a kernel's map is known to be wrong. */
static const struct correction {
    const char *folder, *given, *instead, *besides;
} corrections[] = {
    /* Written before there was a Zen 6, which has the family's other models and other events. */
    {"amdzen5", "AuthenticAMD-26-[[:xdigit:]]+", "AuthenticAMD-26-[12467]?[[:xdigit:]]", NULL},
    /* Model 0xBE is Alder Lake N, whose one PMU would be given the performance cores' events. */
    {"alderlake", "GenuineIntel-6-(97|9A|B7|BA|BE|BF)", "GenuineIntel-6-(97|9A|B7|BA|BF)", NULL},
    /* 0xd83 is the automotive V3AE, and 0xd84 the V3 of servers. */
    {"arm/neoverse-v3", "0x00000000410fd830", NULL, "0x00000000410fd840"},
};

/* Writes a pattern for one of the hexadecimal digits whose bits are set. */
static const char *digit_class(unsigned digits, char text[DIGITS + 3]) {
    if (digits == ALL_DIGITS) return "?";
    char *end = text + 1;
    for (int digit = 0; digit < DIGITS; digit++)
        if (digits >> digit & 1) *end++ = "0123456789ABCDEF"[digit];
    bool is_single = end == text + 2;
    *text = '[';
    snprintf(end, 2, "%s", is_single ? "" : "]");
    return text + is_single;
}

static unsigned matching_steppings(const regex_t *expression, const char *family, unsigned model) {
    char id[CPU_ID_SIZE];
    snprintf(id, sizeof id, "%s-%X", family, model);
    if (regexec(expression, id, 0, NULL, 0) == 0) return ALL_DIGITS;
    unsigned steppings = 0;
    for (unsigned stepping = 0; stepping < DIGITS; stepping++) {
        snprintf(id, sizeof id, "%s-%X-%X", family, model, stepping);
        if (regexec(expression, id, 0, NULL, 0) == 0) steppings |= 1U << stepping;
    }
    return steppings;
}

/* `family` is as in "GenuineIntel-6". */
static void add_models(const regex_t *expression, const char *family, json_t *patterns) {
    char class[DIGITS + 3];
    for (unsigned high = 0; high < MODELS / DIGITS; high++) {
        unsigned whole = 0;
        for (unsigned low = 0, model = high * DIGITS; low < DIGITS; low++, model++) {
            unsigned steppings = matching_steppings(expression, family, model);
            if (steppings == ALL_DIGITS)
                whole |= 1U << low;
            else if (steppings)
                put(patterns, NULL,
                    json_sprintf("%s-%X-%s", family, model, digit_class(steppings, class)));
        }
        if (whole)
            put(patterns, NULL,
                json_sprintf("%s-%.0X%s-*", family, high, digit_class(whole, class)));
    }
}

static void add_x86(const char *text, json_t *patterns) {
    regex_t expression;
    char *anchored = tool_format("^(%s)$", text), family[CPU_ID_SIZE / 2];
    int result = ascii_compile_regex(&expression, anchored);
    free(anchored);
    if (result != 0) return;
    size_t vendor = strcspn(text, "-");
    const char *number = text + vendor + (text[vendor] != '\0');
    bool is_plain = number[strspn(number, "0123456789")] == '-';
    for (int i = 0; i < FAMILIES; i++) {
        snprintf(family, sizeof family, "%.*s-%d", (int)vendor, text, i);
        if (!is_plain || ascii_span_is(text, strlen(family), family))
            add_models(&expression, family, patterns);
    }
    regfree(&expression);
}

/* A variant or revision other than 0 is the first to which the row applies. */
static void add_arm(const char *text, json_t *patterns) {
    enum { VARIANT_AND_REVISION = 0xf0000f };
    char *end, id[CPU_ID_SIZE];
    uint64_t midr = strtoull(text, &end, 16), first = midr & VARIANT_AND_REVISION;
    if (*end || midr == 0) return;
    for (uint64_t bits = 0; first && bits < (uint64_t)DIGITS * DIGITS; bits++) {
        uint64_t version = (bits << 16 | bits) & VARIANT_AND_REVISION;
        cpu_id_of_midr((midr - first) | version, id);
        if (version >= first) put_text(patterns, NULL, id);
    }
    cpu_id_of_midr(midr, id);
    if (!first) put(patterns, NULL, json_sprintf("%.*s-*", (int)(strrchr(id, '-') - id), id));
}

static char *next_field(char **rest) {
    static const char padding[] = " \t\r\n\"";
    char *field = strsep(rest, ",");
    if (!field) return NULL;
    for (size_t end = strlen(field); end > 0 && strchr(padding, field[end - 1]);)
        field[--end] = '\0';
    return field + strspn(field, padding);
}

static void add_row(const char *architecture, const char *cpu, const char *folder, json_t *rows) {
    void (*add)(const char *, json_t *) = strcmp(architecture, "x86") == 0 ? add_x86 : add_arm;
    json_t *row = put_object(rows, NULL), *patterns = put_array(row, "patterns");
    put_text(row, "folder", folder);
    for (const struct correction *at = corrections; at < corrections + COUNT_OF(corrections);
         at++) {
        if (strcmp(at->folder, folder) != 0 || !ascii_equal(at->given, cpu)) continue;
        if (at->besides) add(at->besides, patterns);
        if (at->instead) cpu = at->instead;
    }
    add(cpu, patterns);
    if (json_array_size(patterns) == 0) leave_out(folder, cpu, "mapfile.csv's id matches no CPU");
}

json_t *mapfile_read(const char *folder, const char *architecture) {
    char *path = tool_format("%s/mapfile.csv", folder), *line = NULL;
    FILE *file = fopen(path, "re");
    if (!file) tool_fail("cannot read %s: %s", path, strerror(errno));
    json_t *rows = json_array();
    size_t size = 0;
    for (int number = 1; getline(&line, &size, file) >= 0; number++) {
        char *rest = line + ascii_prefix(line, "\xef\xbb\xbf");
        const char *cpu = next_field(&rest);
        if (*cpu == '#' || (!*cpu && !rest) || ascii_prefix(cpu, "Family-model")) continue;
        next_field(&rest); /* the version */
        const char *table = next_field(&rest);
        if (!table || !*table)
            tool_fail("%s:%d: a line must be CPU,VERSION,FOLDER,TYPE, with commas", path, number);
        add_row(architecture, cpu, table, rows);
    }
    if (ferror(file)) tool_fail("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    free(line);
    free(path);
    return rows;
}
