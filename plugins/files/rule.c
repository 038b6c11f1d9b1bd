#include "files/rule.h"

#include "files/pattern.h"

#include <math.h>
#include <string.h>

static const char *const key_names[KEY_COUNT + 1] = {
    "name",  "alias",     "description",    "note",      "units", "formula", "label",
    "key",   "path",      "line",           "column",    "kind",  "type",    "scale",
    "width", "saturates", "zero_if_absent", "sum_lines", "listed"};

static int collect(const papi_host_t *host, const papi_value_t *item, struct rule *rule) {
    if (item->kind != PAPI_VALUE_MAPPING)
        return host->fail_at(item,
                             "an event is a mapping, such as {name: FREE, path: /proc/meminfo, "
                             "label: MemFree}");
    for (const papi_value_t *key = item->first; key; key = key->next->next) {
        int position;
        if (host->value_choice(key, "key", key_names, &position) != PAPI_OK) return PAPI_EINVAL;
        if (rule->values[position]) return host->fail_at(key, "duplicate key `%s`", key->text);
        const papi_value_t *value = key->next;
        if (value->kind == PAPI_VALUE_EMPTY) continue;
        bool may_be_list =
            value->kind == PAPI_VALUE_LIST && (position == KEY_PATH || position == KEY_ALIAS);
        for (const papi_value_t *at = value->first; at; at = at->next)
            may_be_list &= at->kind == PAPI_VALUE_TEXT;
        if (value->kind != PAPI_VALUE_TEXT && !may_be_list)
            return host->fail_at(value,
                                 "`%s` must be a single value; quote it if it has a brace, a "
                                 "bracket or a colon",
                                 key_names[position]);
        rule->values[position] = value;
    }
    return PAPI_OK;
}

/* Each reader does nothing once `status` is a failure, or if its key is absent. */
struct reader {
    const papi_host_t *host;
    const struct rule *rule;
    int status;
};

static const papi_value_t *pending(const struct reader *reader, enum key key) {
    return reader->status == PAPI_OK ? reader->rule->values[key] : NULL;
}

static unsigned whole_number(struct reader *reader, enum key key, unsigned lowest,
                             unsigned highest) {
    const papi_value_t *value = pending(reader, key);
    double number = lowest;
    if (value)
        reader->status =
            reader->host->value_number(value, key_names[key], lowest, highest, &number);
    if (value && number != (unsigned)number)
        reader->status =
            reader->host->fail_at(value, "`%s` must be a whole number", key_names[key]);
    return (unsigned)number;
}

static bool flag(struct reader *reader, enum key key, int fallback) {
    const papi_value_t *value = pending(reader, key);
    if (value) reader->status = reader->host->value_flag(value, key_names[key], &fallback);
    return fallback;
}

static int choice(struct reader *reader, enum key key, const char *const *words) {
    const papi_value_t *value = pending(reader, key);
    int position = 0;
    if (value) reader->status = reader->host->value_choice(value, key_names[key], words, &position);
    return position;
}

static void refuse_pair(struct reader *reader, enum key one, enum key other) {
    if (pending(reader, one) && pending(reader, other))
        reader->status =
            reader->host->fail_at(reader->rule->values[other], "give `%s` or `%s`, not both",
                                  key_names[one], key_names[other]);
}

/* The nearest fraction, by its continued fraction, whose parts fit 32 bits. */
static void take_scale(double scale, papi_file_event_t *event) {
    double above = 1, below = 0, earlier_above = 0, earlier_below = 1;
    for (double rest = scale; below == 0 || fabs(above - scale * below) > 1e-12 * above;
         rest = 1 / (rest - floor(rest))) {
        double next_above = floor(rest) * above + earlier_above;
        double next_below = floor(rest) * below + earlier_below;
        if (next_above > UINT32_MAX || next_below > UINT32_MAX) break;
        earlier_above = above, earlier_below = below;
        above = next_above, below = next_below;
    }
    event->multiplier = (uint32_t)above;
    event->divisor = (uint32_t)below;
}

static void read_arithmetic(struct reader *reader, papi_file_event_t *event) {
    bool is_real = choice(reader, KEY_TYPE, (const char *const[]){"integer", "real", NULL}) == 1;
    const papi_value_t *value = pending(reader, KEY_SCALE);
    double scale = 1;
    if (value)
        reader->status =
            reader->host->value_number(value, "scale", is_real ? 1e-3 : 1e-9, 1e9, &scale);
    if (is_real || (scale != floor(scale) && !reader->rule->values[KEY_TYPE]))
        event->event.data_type = PAPI_DATATYPE_FP64;
    if (is_real) event->flags |= PAPI_FILES_MILLIONTHS;
    take_scale(is_real ? scale / 1e6 : scale, event);
    unsigned width = whole_number(reader, KEY_WIDTH, 1, 64),
             ceiling = whole_number(reader, KEY_SATURATES, 1, 64);
    if (pending(reader, KEY_WIDTH) && width < 64) event->event.wrap = 1ULL << width;
    if (pending(reader, KEY_SATURATES)) event->ceiling = UINT64_MAX >> (64 - ceiling);
    if (event->event.wrap && (is_real || event->event.kind == PAPI_KIND_GAUGE))
        reader->status = reader->host->fail_at(reader->rule->values[KEY_WIDTH],
                                               "only a counter of whole numbers has a `width`");
}

static int check_parts(const papi_host_t *host, const struct rule *rule, const papi_value_t *path) {
    if (path && *path->text != '/' && !pattern_has_cgroup(path->text))
        return host->fail_at(path, "`path` must begin with a slash or $cgroup");
    int parts = (path ? pattern_parts(path->text) : 0) + pattern_parts(rule_text(rule, KEY_LABEL));
    if (parts > MOST_PARTS)
        return host->fail_at(rule->values[KEY_NAME], "an event may have %d stars at most",
                             MOST_PARTS);
    for (enum key key = 0; key < KEY_PATH; key++)
        FOR_EACH_TEXT (text, rule->values[key])
            if (key != KEY_LABEL && template_highest_part(text->text) > parts)
                return host->fail_at(text, "`%s` uses $%d, but `path` and `label` have %d stars",
                                     key_names[key], template_highest_part(text->text), parts);
    if (parts > 0 && template_highest_part(rule_text(rule, KEY_NAME)) == 0)
        return host->fail_at(rule->values[KEY_NAME],
                             "each match would have this name; put $1 in it "
                             "for what the first star matches");
    return PAPI_OK;
}

int rule_read(const papi_host_t *host, const papi_value_t *item, struct rule *rule) {
    *rule = (struct rule){0};
    struct reader reader = {host, rule, collect(host, item, rule)};
    if (reader.status != PAPI_OK) return reader.status;
    if (!*rule_text(rule, KEY_NAME)) return host->fail_at(item, "an event needs a `name`");
    if (!rule->values[KEY_PATH] && !rule->values[KEY_FORMULA])
        return host->fail_at(item, "an event needs a `path` or a `formula`");
    refuse_pair(&reader, KEY_LABEL, KEY_LINE);
    refuse_pair(&reader, KEY_SUM_LINES, KEY_LINE);
    refuse_pair(&reader, KEY_KEY, KEY_COLUMN);
    refuse_pair(&reader, KEY_WIDTH, KEY_SATURATES);
    refuse_pair(&reader, KEY_WIDTH, KEY_SUM_LINES);
    for (enum key key = KEY_LINE; key < KEY_LISTED; key++)
        if (key != KEY_KIND && key != KEY_TYPE) refuse_pair(&reader, KEY_FORMULA, key);
    papi_file_event_t *event = &rule->event;
    event->line = whole_number(&reader, KEY_LINE, 1, 1000000) - 1;
    event->column = whole_number(&reader, KEY_COLUMN, 1, 1000) - 1;
    if (choice(&reader, KEY_KIND, (const char *const[]){"counter", "gauge", "level", NULL}) > 0)
        event->event.kind = PAPI_KIND_GAUGE;
    if (flag(&reader, KEY_ZERO_IF_ABSENT, false)) event->flags |= PAPI_FILES_ZERO_IF_ABSENT;
    if (flag(&reader, KEY_SUM_LINES, false)) event->flags |= PAPI_FILES_SUM_LINES;
    if (!flag(&reader, KEY_LISTED, true)) event->flags |= PAPI_FILES_UNLISTED;
    read_arithmetic(&reader, event);
    if (reader.status == PAPI_OK && !rule->values[KEY_PATH]) return check_parts(host, rule, NULL);
    FOR_EACH_TEXT (path, rule->values[KEY_PATH])
        if (reader.status == PAPI_OK) reader.status = check_parts(host, rule, path);
    return reader.status;
}
