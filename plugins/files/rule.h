/* One item under `events`: it makes one event, or one for each match of its patterns. */
#ifndef PLUGINS_FILES_RULE_H
#define PLUGINS_FILES_RULE_H

#include <papi_plugin_files.h>

enum key {
    KEY_NAME,
    KEY_ALIAS,
    KEY_DESCRIPTION,
    KEY_NOTE,
    KEY_UNITS,
    KEY_FORMULA,
    KEY_LABEL,
    KEY_KEY,
    KEY_PATH, /* this and those above are texts */
    KEY_LINE,
    KEY_COLUMN,
    KEY_KIND,
    KEY_TYPE,
    KEY_SCALE,
    KEY_WIDTH,
    KEY_SATURATES,
    KEY_ZERO_IF_ABSENT,
    KEY_SUM_LINES,
    KEY_LISTED,
    KEY_COUNT
};

struct rule {
    const papi_value_t *values[KEY_COUNT]; /* NULL where it is absent */
    papi_file_event_t event;               /* without its texts */
};

int rule_read(const papi_host_t *host, const papi_value_t *item, struct rule *rule);

/* "" if it is absent. */
static inline const char *rule_text(const struct rule *rule, enum key key) {
    return rule->values[key] ? rule->values[key]->text : "";
}

/* `path` and `alias` are one text or a list of them. */
#define FOR_EACH_TEXT(text, value)                                                                 \
    for (const papi_value_t *(text) = (value) && (value)->first ? (value)->first : (value);        \
         (text); (text) = (text) == (value) ? NULL : (text)->next)

#endif
