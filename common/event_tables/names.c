#include "common/event_tables/names.h"

#include "common/ascii.h"
#include "common/event_tables/lines.h"

#include <string.h>

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

/* The modifiers that are part of the encoding, in libpfm4's spelling and in perf's. */
static const struct term_modifier {
    const char *key, *of_core, *of_uncore;
    bool needs_value;
} term_modifiers[] = {
    {"c", "cmask", "thresh", true},    {"cmask", "cmask", "thresh", true},
    {"i", "inv", "inv", false},        {"inv", "inv", "inv", false},
    {"e", "edge", "edge", false},      {"edge", "edge", "edge", false},
    {"t", "any", "thresh", false},     {"thresh", "cmask", "thresh", true},
    {"intx", "in_tx", "in_tx", false}, {"intxcp", "in_tx_cp", "in_tx_cp", false},
    {"ldlat", "ldlat", "ldlat", true},
};

static void take_modifier(const char *item, vendor_name_t *found) {
    size_t length = strcspn(item, "=");
    for (size_t i = 0; i < sizeof term_modifiers / sizeof *term_modifiers; i++) {
        const struct term_modifier *known = &term_modifiers[i];
        if (!ascii_span_is(item, length, known->key) || strchr(item, ',')) continue;
        if (known->needs_value && !item[length]) break;
        /* A PMU may lack the term, and libpfm4's listings switch each modifier off in this way. */
        const char *term = vendor_event_is_core(found->rows) ? known->of_core : known->of_uncore;
        if (strcmp(item + length, "=0") != 0 || strstr(found->rows->terms, term))
            APPEND(found->terms, ",%s%s", term, item[length] ? item + length : "=1");
        return;
    }
    APPEND(found->modifiers, ":%s", item);
}

static void take_modifiers(char *list, vendor_name_t *found) {
    for (char *item; (item = strsep(&list, ":"));)
        if (*(item = table_trim(item))) take_modifier(item, found);
}

typedef struct {
    event_table_t *table;
    const char *wanted; /* the event, its masks and perhaps modifiers, with colons between them */
    size_t stem;        /* its length up to the first dot or colon */
    size_t matched;     /* how much of it the rows that were kept account for */
    bool is_exact;
    vendor_name_t *found;
} search_t;

/* Returns how much of the wanted name is the row's, or 0. A colon stands for a dot, and within the
 * masks so does an underscore: libpfm4 has OCR:DEMAND_RFO_DRAM for ocr.demand_rfo.dram. */
static size_t match(const search_t *search, const char *row, bool *is_exact) {
    const char *wanted = search->wanted;
    size_t at = 0;
    for (*is_exact = true; row[at]; at++) {
        if (row[at] == ascii_lower(wanted[at]) || (row[at] == '.' && wanted[at] == ':')) continue;
        if (row[at] != '.' || wanted[at] != '_') return 0;
        *is_exact = false;
    }
    return !wanted[at] || wanted[at] == ':' ? at : 0;
}

enum { PAST_THE_STEM = 1 };

static int consider(const vendor_event_t *event, void *context) {
    search_t *search = context;
    vendor_name_t *found = search->found;
    if (event->name[search->stem] > '.') return PAST_THE_STEM;
    found->lacks_mask |= event->name[search->stem] == '.' && !search->wanted[search->stem];
    bool is_exact;
    size_t length = match(search, event->name, &is_exact);
    if (length == 0 || length < search->matched) return PAPI_OK;
    if (length > search->matched || is_exact > search->is_exact) found->count = 0;
    if (found->count && strcmp(found->rows->name, event->name) != 0) return PAPI_OK;
    search->matched = length;
    search->is_exact = is_exact;
    if (found->count == VENDOR_MAX_ROWS ||
        !vendor_event_copy(event, found->texts[found->count], VENDOR_ROW_SIZE,
                           &found->rows[found->count]))
        return table_fail(search->table, PAPI_EINVAL,
                          "the table %s has more than %d rows for %.80s, or one that is too long",
                          search->table->name, VENDOR_MAX_ROWS, event->name);
    found->count++;
    return PAPI_OK;
}

/* "EVENT[:MASK...][:MODIFIER...]", where modifiers that no mask resembles may come first. */
static int find_with_colons(event_table_t *table, char *name, vendor_name_t *found) {
    char wanted[VENDOR_NAME_SIZE] = "", aside[VENDOR_NAME_SIZE] = "", stem[VENDOR_NAME_SIZE];
    APPEND(wanted, "%s", table_trim(strsep(&name, ":")));
    for (char *item; (item = strsep(&name, ":"));) {
        item = table_trim(item);
        if (strchr(item, '=') || ascii_equal(item, "u") || ascii_equal(item, "k"))
            APPEND(aside, ":%s", item);
        else
            APPEND(wanted, ":%s", item);
    }
    search_t search = {table, wanted, strcspn(wanted, ".:"), .found = found};
    snprintf(stem, sizeof stem, "%.*s", (int)search.stem, wanted);
    for (const char *letter = stem; *letter; letter++)
        if (!ascii_is_word(*letter) && *letter != '-') return PAPI_OK;
    int result = *stem ? event_table_visit(table, stem, consider, &search) : PAPI_OK;
    if (result < 0 || found->count == 0) return result < 0 ? result : PAPI_OK;
    take_modifiers(wanted + search.matched, found);
    take_modifiers(aside, found);
    return PAPI_OK;
}

/* "PMU/EVENT[,TERM...]/" or "EVENT/TERM[,TERM...]/". */
static int find_with_slashes(event_table_t *table, char *head, char *terms, vendor_name_t *found) {
    int result = PAPI_OK;
    for (char *term; result == PAPI_OK && (term = strsep(&terms, ","));) {
        if (!*(term = table_trim(term))) continue;
        size_t known = found->count;
        if (!known && !strpbrk(term, "=:")) result = find_with_colons(table, term, found);
        if (found->count == known) APPEND(found->terms, ",%s", term);
    }
    if (result != PAPI_OK) return result;
    if (found->count == 0)
        return strchr(head, ':') ? PAPI_OK : find_with_colons(table, head, found);
    APPEND(found->pmu, "%s", table_trim(head));
    return PAPI_OK;
}

int vendor_name_find(event_table_t *table, const char *name, vendor_name_t *found) {
    char copy[VENDOR_NAME_SIZE], *rest = copy;
    found->count = 0;
    found->lacks_mask = false;
    *found->pmu = *found->terms = *found->modifiers = '\0';
    /* With room for the colon that the first modifier after a slash gains. */
    if (snprintf(copy, sizeof copy, "%s", name) >= VENDOR_NAME_SIZE / 2) return PAPI_OK;
    char *head = strsep(&rest, "/"), *terms = strsep(&rest, "/");
    if (!terms) return find_with_colons(table, head, found);
    if (!rest || strchr(rest, '/') || !*table_trim(head)) return PAPI_OK;
    int result = find_with_slashes(table, head, terms, found);
    if (result == PAPI_OK && found->count) take_modifiers(rest, found);
    return result;
}

bool vendor_pmu_matches(const char *of_row, const char *pmu) {
    static const char digits[] = "0123456789";
    bool ends_in_digit = false;
    for (; *of_row; of_row++, pmu++) {
        if (*of_row == ',') pmu += strspn(pmu, digits);
        if (ascii_lower(*pmu) != (*of_row == ',' ? '_' : *of_row)) return false;
        ends_in_digit = ascii_is_digit(*of_row);
    }
    if (!ends_in_digit) pmu += strspn(pmu, digits);
    /* Some drivers number their PMUs by address. */
    return !*pmu || (*pmu == '_' && !pmu[strspn(pmu, "_0123456789abcdef")]);
}

#define BEFORE_TOPIC "/, under the topic "

void vendor_event_describe(const vendor_event_t *event, char text[VENDOR_TEXT_SIZE]) {
    size_t length = strnlen(event->description, VENDOR_TEXT_SIZE / 2);
    while ((event->description[length] & 0xc0) == 0x80) length--;
    snprintf(text, VENDOR_TEXT_SIZE, "%.*s%sThe vendor's name for %s/%s" BEFORE_TOPIC "%s.",
             (int)length, event->description,
             length == 0                             ? ""
             : event->description[length - 1] == '.' ? " "
                                                     : ". ",
             event->pmu, event->terms, event->topic);
}

void vendor_topic_in(const char *description, char topic[VENDOR_TOPIC_SIZE]) {
    const char *mark = strstr(description, BEFORE_TOPIC),
               *rest = mark ? mark + strlen(BEFORE_TOPIC) : "";
    snprintf(topic, VENDOR_TOPIC_SIZE, "%.*s", (int)strcspn(rest, "."), rest);
}

void vendor_event_note(const vendor_event_t *event, char text[VENDOR_TEXT_SIZE]) {
    *text = '\0';
    if (*event->errata)
        snprintf(text, VENDOR_TEXT_SIZE, "It may count wrongly: see the vendor's errata %.500s.",
                 event->errata);
    if (vendor_flag(event->flags, "deprecated", NULL, 0))
        snprintf(text + strlen(text), VENDOR_TEXT_SIZE - strlen(text),
                 "%sThe vendor has deprecated this name.", *text ? " " : "");
}
