#include "definitions/definition.h"

#include "base/error.h"
#include "common/ascii.h"
#include "definitions/formula.h"

#include <stdio.h>
#include <string.h>

enum derivation { SINGLE, SUM, DIFFERENCE, RATE, SUM_RATE, COMPOUND, POSTFIX, INFIX };
enum key { SDESC, LDESC, NOTE, UNITS, TYPE, KIND, KEY_COUNT };

static const char *const derivations[] = {"NOT_DERIVED",     "DERIVED_ADD",    "DERIVED_SUB",
                                          "DERIVED_PS",      "DERIVED_ADD_PS", "DERIVED_CMPD",
                                          "DERIVED_POSTFIX", "DERIVED_INFIX",  NULL};
static const char *const keys[] = {"SDESC", "LDESC", "NOTE", "UNITS", "TYPE", "KIND", NULL};
static const char *const data_types[] = {[PAPI_DATATYPE_INT64] = "INT64",
                                         [PAPI_DATATYPE_UINT64] = "UINT64",
                                         [PAPI_DATATYPE_FP64] = "FP64",
                                         NULL};
static const char *const kinds[] = {
    [PAPI_VALUETYPE_RUNNING_SUM] = "COUNTER", [PAPI_VALUETYPE_ABSOLUTE] = "GAUGE", NULL};

static int position_in(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (ascii_equal(word, words[i])) return i;
    return -1;
}

static int choose(const char *const *words, const char *word, const char *what, int *position) {
    *position = position_in(words, word);
    if (*position >= 0) return PAPI_OK;
    char choices[160] = "";
    for (size_t i = 0, used = 0; words[i]; i++)
        used += (size_t)snprintf(choices + used, sizeof choices - used, ", %s", words[i]);
    return failure(PAPI_EINVAL, "\"%.100s\" is no %s; use one of %s", word, what, choices + 2);
}

/* Spreadsheets pad short rows with empty fields, so those are passed over. */
static int next_filled(struct fields *fields, enum field_kind kind, char **field) {
    int status;
    do status = fields_next(fields, kind, field);
    while (status == PAPI_OK && !**field && *fields->rest);
    return status;
}

/* Leaves the field that follows the terms in `*field`. */
static int parse_terms(struct fields *fields, struct definition *definition, char **field) {
    size_t *count = &definition->public.term_count;
    for (;;) {
        int status = next_filled(fields, FIELD_TERM, field);
        if (status != PAPI_OK) return status;
        if (!**field || position_in(keys, *field) >= 0) break;
        if (**field == '#' || strstr(*field, " #"))
            return failure(PAPI_EINVAL, "a comment needs a line of its own");
        if (*count == DEFINITION_MAX_TERMS)
            return failure(PAPI_EINVAL, "more than 12 events; define a part of them first");
        definition->terms[(*count)++] = *field;
    }
    return *count ? PAPI_OK : failure(PAPI_EINVAL, "no event follows the type and formula");
}

static int parse_keys(struct fields *fields, char *field, papillon_definition_t *definition) {
    const char *values[KEY_COUNT] = {"", "", "", "", "INT64", "COUNTER"};
    int status = PAPI_OK;
    while (*field) {
        int key;
        status = choose(keys, field, "key (text with commas needs quotes)", &key);
        if (status == PAPI_OK) status = fields_next(fields, FIELD_PLAIN, &field);
        if (status != PAPI_OK) return status;
        values[key] = field;
        status = next_filled(fields, FIELD_PLAIN, &field);
        if (status != PAPI_OK) return status;
    }
    definition->label = values[SDESC];
    definition->description = values[LDESC];
    definition->note = values[NOTE];
    definition->units = values[UNITS];
    status = choose(data_types, values[TYPE], "TYPE", &definition->data_type);
    return status == PAPI_OK ? choose(kinds, values[KIND], "KIND", &definition->value_type)
                             : status;
}

/* The arithmetic of the types that have no formula. Rates take their first term for cycles. */
static int compile_implied(enum derivation type, size_t count, papillon_formula_t **formula) {
    bool is_rate = type == RATE || type == SUM_RATE;
    if (type == SINGLE && count != 1)
        return failure(PAPI_EINVAL, "NOT_DERIVED takes one event, not %zu; DERIVED_ADD sums them",
                       count);
    if (is_rate && (count < 2 || (type == RATE && count > 2)))
        return failure(PAPI_EINVAL, "%s takes the cycles and then %s", derivations[type],
                       type == RATE ? "one event" : "the events to add");
    char text[128];
    int used = snprintf(text, sizeof text, "N%d|", is_rate);
    for (size_t i = is_rate ? 2 : 1; i < count && type != COMPOUND; i++)
        used += snprintf(text + used, sizeof text - (size_t)used, "N%zu|%c|", i,
                         type == DIFFERENCE ? '-' : '+');
    if (is_rate) snprintf(text + used, sizeof text - (size_t)used, "#|*|N0|/|");
    return formula_compile_postfix(text, count, formula);
}

int definition_parse(struct fields *fields, struct definition *definition) {
    papillon_definition_t *public = &definition->public;
    char *name, *field, *text = NULL;
    int type, status = fields_next(fields, FIELD_PLAIN, &name);
    if (status != PAPI_OK) return status;
    if (!*name) return failure(PAPI_EINVAL, "the event's name is missing");
    if (strlen(name) >= PAPI_HUGE_STR_LEN)
        return failure(PAPI_EINVAL, "the name is over %d bytes long", PAPI_HUGE_STR_LEN - 1);

    status = fields_next(fields, FIELD_PLAIN, &field);
    if (status == PAPI_OK) status = choose(derivations, field, "type of definition", &type);
    if (status != PAPI_OK) return status;
    if (type >= POSTFIX) status = fields_next(fields, FIELD_FORMULA, &text);
    if (status == PAPI_OK) status = parse_terms(fields, definition, &field);
    if (status == PAPI_OK) status = parse_keys(fields, field, public);
    if (status != PAPI_OK) return status;

    if (type == POSTFIX)
        status = formula_compile_postfix(text, public->term_count, &definition->formula);
    else if (type == INFIX)
        status = formula_compile_infix(text, public->term_count, &definition->formula);
    else
        status = compile_implied((enum derivation)type, public->term_count, &definition->formula);
    if (status != PAPI_OK) return status;
    public->name = name;
    public->derived = derivations[type];
    public->postfix = formula_postfix(definition->formula);
    public->terms = definition->terms;
    return PAPI_OK;
}
