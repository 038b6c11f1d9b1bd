/* count_presets TABLE: counts each preset of the table alone, and prints its name and value. Fails
 * unless the library uses that table's events for every one. */
#include <papillon.h>
#include <stdio.h>
#include <string.h>

static int count_alone(int code, long long *value) {
    int set = PAPI_NULL, status = PAPI_create_eventset(&set);
    if (status == PAPI_OK) status = PAPI_add_event(set, code);
    if (status == PAPI_OK) status = PAPI_start(set);
    if (status == PAPI_OK) status = PAPI_stop(set, value);
    if (status == PAPI_OK) status = PAPI_cleanup_eventset(set);
    return status == PAPI_OK ? PAPI_destroy_eventset(&set) : status;
}

static int has_terms(const PAPI_event_info_t *info, const papillon_definition_t *definition) {
    for (size_t at = 0; at < definition->term_count; at++) {
        int code;
        if (PAPI_event_name_to_code(definition->terms[at], &code) != PAPI_OK ||
            (unsigned)code != info->code[at])
            return 0;
    }
    return info->count == definition->term_count;
}

static int count(const papillon_definition_t *definition, void *failures) {
    int code;
    long long value;
    PAPI_event_info_t info;
    const char *trouble = NULL;
    if (PAPI_event_name_to_code(definition->name, &code) != PAPI_OK ||
        PAPI_get_event_info(code, &info) != PAPI_OK || count_alone(code, &value) != PAPI_OK)
        trouble = papillon_error_detail();
    else if (!has_terms(&info, definition) || strstr(info.note, definition->note) != info.note)
        trouble = "the library uses another definition";
    else
        printf("%s %lld\n", definition->name, value);
    if (trouble) fprintf(stderr, "%s: %s\n", definition->name, trouble);
    *(int *)failures += trouble != NULL;
    return PAPI_OK;
}

int main(int argc, char **argv) {
    int failures = 0;
    if (argc == 2 && PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
        papillon_visit_presets(argv[1], count, &failures) == PAPI_OK)
        return failures > 0;
    fprintf(stderr, "count_presets TABLE: %s\n", papillon_error_detail());
    return 2;
}
