#include "check_config.h"

#include <string.h>

#include "common/command/access.h"
#include "common/command/events.h"
#include "common/command/json.h"

enum { ORIGIN_COLUMN = 32 };

/* For each value that comes from a file: "FILE:". */
static text_list_t files;

static void print_setting(const papillon_setting_t *setting) {
    static char component[PAPI_MAX_STR_LEN];
    if (strcmp(setting->component, component) != 0) printf("%s:\n", setting->component);
    snprintf(component, sizeof component, "%s", setting->component);
    int column = printf("  %s: %s", setting->key, setting->value);
    printf("%*s  # %s\n", column < ORIGIN_COLUMN ? ORIGIN_COLUMN - column : 0, "", setting->origin);
}

static void put_setting(json_t *object, const papillon_setting_t *setting) {
    put_text(object, "component", setting->component);
    put_text(object, "key", setting->key);
    put_text(object, "value", setting->value);
    put_text(object, "origin", setting->origin);
}

static void visit(const papillon_setting_t *setting, void *array) {
    const char *origin = setting->origin, *colon = strrchr(origin, ':');
    if (colon) text_list_add(&files, tool_format("%.*s", (int)(colon + 1 - origin), origin));
    if (array)
        put_setting(put_object(array, NULL), setting);
    else
        print_setting(setting);
}

static bool blames_a_manifest(const char *reason) {
    for (size_t i = 0; i < files.count; i++)
        if (strncmp(reason, files.items[i], strlen(files.items[i])) == 0) return true;
    return false;
}

/* A missing library and a wrong option show only when the plugin is loaded. Hardware that this
 * machine lacks is no mistake. */
static void check_plugins(void) {
    tool_start_library();
    for (int i = 0; i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *info = component_info(i);
        if (info->disabled == PAPI_EINVAL || blames_a_manifest(info->disabled_reason))
            tool_fail_later("%s is configured wrongly: %s", info->name, info->disabled_reason);
    }
}

void check_config(bool json) {
    json_t *document = json ? new_document() : NULL;
    tool_check(papillon_visit_settings(visit, document ? put_array(document, "settings") : NULL),
               "the configuration is wrong");
    if (document) print_document(document, stdout);
    check_plugins();
    static text_list_t closed;
    find_closed_files(&closed);
    for (size_t i = 0; i < closed.count; i++)
        tool_fail_later(CLOSED_FILE, closed.items[i], closed.items[i]);
}
