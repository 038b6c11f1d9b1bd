#include "encoding.h"

#include "common/ascii.h"
#include "common/command/tool.h"
#include "source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *from, *to;
} pair_t;

/* Any other Unit is "uncore_" and its name in lower case, but for those of keeps_its_name. */
static const pair_t units[] = {{"CBO", "uncore_cbox"},
                               {"QPI LL", "uncore_qpi"},
                               {"UPI LL", "uncore_upi"},
                               {"SBO", "uncore_sbox"},
                               {"iMPH-U", "uncore_arb"},
                               {"L3PMC", "amd_l3"},
                               {"DFPMC", "amd_df"},
                               {"UMCPMC", "amd_umc"},
                               {"core", "cpu"},
                               {"default_core", "cpu"},
                               {"cpu", "cpu"}};

static const pair_t term_fields[] = {
    {"UMask", "umask"},           {"CounterMask", "cmask"},       {"Invert", "inv"},
    {"EdgeDetect", "edge"},       {"AnyThread", "any"},           {"PortMask", "ch_mask"},
    {"FCMask", "fc_mask"},        {"NodeType", "type"},           {"RdWrMask", "rdwrmask"},
    {"EnAllCores", "enallcores"}, {"EnAllSlices", "enallslices"}, {"SliceId", "sliceid"},
    {"ThreadMask", "threadmask"}};

/* Numbers that are read by name below, or are no part of the encoding. UMask includes UMaskExt. */
static const char *const other_fields[] = {"EventCode",
                                           "ExtSel",
                                           "ConfigCode",
                                           "EventidCode",
                                           "MSRIndex",
                                           "MSRValue",
                                           "Compat",
                                           "CollectPEBSRecord",
                                           "Counter",
                                           "CounterHTOff",
                                           "Data_LA",
                                           "Deprecated",
                                           "ELLC",
                                           "Errata",
                                           "Experimental",
                                           "L1_Hit_Indication",
                                           "Offcore",
                                           "PDIR_COUNTER",
                                           "PEBS",
                                           "PEBScounters",
                                           "PerPkg",
                                           "PRECISE_STORE",
                                           "Precise",
                                           "RetirementLatencyMax",
                                           "RetirementLatencyMean",
                                           "RetirementLatencyMin",
                                           "SampleAfterValue",
                                           "ScaleUnit",
                                           "Speculative",
                                           "TakenAlone",
                                           "UMaskExt"};

/* The files number Intel's first fixed counters in ways of their own. With these encodings the
 * kernel takes the fixed counter, or a general one if that is busy. */
static const pair_t fixed_events[] = {{"inst_retired.any", "event=0xc0"},
                                      {"cpu_clk_unhalted.thread", "event=0x3c"},
                                      {"cpu_clk_unhalted.core", "event=0x3c"},
                                      {"cpu_clk_unhalted.thread_any", "event=0x3c,any=1"},
                                      {"cpu_clk_unhalted.ref", "event=0,umask=3"}};

static const char *translate(const pair_t *pairs, size_t count, const char *from) {
    for (size_t i = 0; i < count; i++)
        if (ascii_equal(pairs[i].from, from)) return pairs[i].to;
    return NULL;
}

/* Of a list such as "0xB7, 0xBB" the first is taken: the kernel moves to the other as needed. */
static bool parse_number(const json_t *value, uint64_t *number) {
    *number = (uint64_t)json_integer_value(value);
    const char *text = json_string_value(value);
    if (!text) return !value || (json_is_integer(value) && json_integer_value(value) >= 0);
    text += strspn(text, " ");
    if (!ascii_is_digit(*text)) return !*text;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, ascii_prefix(text, "0x") ? 16 : 10);
    end += strspn(end, " ");
    return errno == 0 && (!*end || *end == ',');
}

bool entry_is_set(const json_t *entry, const char *key) {
    uint64_t number;
    return parse_number(json_object_get(entry, key), &number) && number != 0;
}

static uint64_t number_in(const json_t *entry, const char *key, encoding_t *encoding) {
    uint64_t number;
    if (parse_number(json_object_get(entry, key), &number)) return number;
    snprintf(encoding->problem, ENCODING_SIZE, "its %s is not a number", key);
    return 0;
}

static void add_term(encoding_t *encoding, const char *term, uint64_t value) {
    size_t used = strlen(encoding->terms), room = ENCODING_SIZE - used;
    if ((size_t)snprintf(encoding->terms + used, room, "%s%s=%s%" PRIx64, used ? "," : "", term,
                         value > 9 ? "0x" : "", value) >= room)
        snprintf(encoding->problem, ENCODING_SIZE, "its encoding is too long");
}

static bool keeps_its_name(const char *unit, const char *architecture) {
    return ascii_prefix(unit, "cpu_") || ascii_prefix(unit, "uncore_") ||
           (strcmp(architecture, "x86") != 0 && strpbrk(unit, "_,"));
}

void name_pmu(const json_t *entry, const char *architecture, char pmu[ENCODING_SIZE]) {
    const char *unit = entry_text(entry, "Unit");
    const char *known = unit && *unit ? translate(units, COUNT_OF(units), unit) : "cpu";
    char *name = lowered(known ? known : unit);
    snprintf(pmu, ENCODING_SIZE, "%s%s",
             known || keeps_its_name(name, architecture) ? "" : "uncore_", name);
    free(name);
}

/* A Filter holds more terms, or else prose about a register that the user must set. */
static void add_filter(const char *filter, encoding_t *encoding) {
    if (!filter || !*filter || ascii_equal(filter, "na") || ascii_equal(filter, "null")) return;
    char *copy = lowered(filter), *list = copy;
    for (char *text; (text = strsep(&list, ","));) {
        const char *term = strsep(&text, "=");
        json_t *value = text && *text ? json_string(text) : NULL;
        uint64_t number;
        if (value && parse_number(value, &number))
            add_term(encoding, term + strspn(term, " "), number);
        else
            snprintf(encoding->problem, ENCODING_SIZE, "its Filter is not a list of TERM=NUMBER");
        json_decref(value);
    }
    free(copy);
}

static void add_extra_register(const json_t *entry, encoding_t *encoding) {
    uint64_t index = number_in(entry, "MSRIndex", encoding);
    const char *term = index == 0x1a6 || index == 0x1a7 ? "offcore_rsp"
                       : index == 0x3f6                 ? "ldlat"
                       : index == 0x3f7                 ? "frontend"
                                                        : NULL;
    if (term)
        add_term(encoding, term, number_in(entry, "MSRValue", encoding));
    else if (index)
        snprintf(encoding->problem, ENCODING_SIZE, "its MSRIndex %#" PRIx64 " is not known", index);
}

/* A number in a field that is new may be part of the encoding, which would be wrong without it. */
static void check_fields(const json_t *entry, encoding_t *encoding) {
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)entry, key, value) {
        uint64_t number;
        if (!parse_number(value, &number) || number == 0) continue;
        bool is_known = false;
        for (size_t i = 0; !is_known && i < COUNT_OF(term_fields); i++)
            is_known = strcmp(key, term_fields[i].from) == 0;
        for (size_t i = 0; !is_known && i < COUNT_OF(other_fields); i++)
            is_known = strcmp(key, other_fields[i]) == 0;
        if (!is_known) snprintf(encoding->problem, ENCODING_SIZE, "its field %s is not known", key);
    }
}

static void add_code(const json_t *entry, bool is_arm_core, encoding_t *encoding) {
    if (json_object_get(entry, "ConfigCode"))
        add_term(encoding, "config", number_in(entry, "ConfigCode", encoding));
    else if (json_object_get(entry, "EventidCode"))
        add_term(encoding, "eventid", number_in(entry, "EventidCode", encoding));
    else
        add_term(encoding, is_arm_core ? "config" : "event",
                 number_in(entry, "EventCode", encoding) | number_in(entry, "ExtSel", encoding)
                                                               << 8);
}

encoding_t encoding_of(const json_t *entry, const char *architecture) {
    encoding_t encoding = {.problem = ""};
    bool is_x86 = strcmp(architecture, "x86") == 0;
    name_pmu(entry, architecture, encoding.pmu);
    bool is_core = ascii_prefix(encoding.pmu, "cpu");
    const char *fixed =
        translate(fixed_events, COUNT_OF(fixed_events), entry_text(entry, "EventName"));
    if (fixed && is_x86 && is_core) {
        snprintf(encoding.terms, ENCODING_SIZE, "%s", fixed);
        return encoding;
    }
    add_code(entry, is_core && !is_x86, &encoding);
    for (size_t i = 0; i < COUNT_OF(term_fields); i++) {
        uint64_t value = number_in(entry, term_fields[i].from, &encoding);
        if (value) add_term(&encoding, term_fields[i].to, value);
    }
    add_filter(entry_text(entry, "Filter"), &encoding);
    add_extra_register(entry, &encoding);
    check_fields(entry, &encoding);
    /* The files leave out an EventCode of 0, which some uncores' clocks have. */
    if (is_core && !json_object_get(entry, "EventCode") && !json_object_get(entry, "ConfigCode") &&
        !entry_is_set(entry, "UMask"))
        snprintf(encoding.problem, ENCODING_SIZE, "it has no EventCode");
    return encoding;
}
