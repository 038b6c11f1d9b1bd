/* Answers completion.bash from the tool's table. */
#include "common/command/completion.h"

#include <papillon/metrics.h>
#include <stdlib.h>
#include <string.h>

#include "common/ascii.h"
#include "common/command/events.h"
#include "common/command/internal.h"

/* What precedes `begun` in the word being typed: "--option=", or the earlier items of a list. */
static const char *whole_word = "";
static int prefix_length;

void offer(const char *word, const char *begun) {
    if (ascii_after(word, begun)) printf("%.*s%s\n", prefix_length, whole_word, word);
}

void complete_components(const char *begun) {
    const char *name;
    for (int i = 0; (name = papillon_component_name(i)); i++) offer(name, begun);
}

static void offer_event(const PAPI_event_info_t *event, const char *begun) {
    const char *rest = ascii_after(begun, event->symbol);
    offer(event->symbol, begun);
    if (!rest || *rest != ':') return;
    FOR_EACH_EVENT(mask, masks_of(event)) offer(mask.info.symbol, begun);
}

void complete_events(const char *begun) {
    tool_start_library();
    FOR_EACH_EVENT(event, preset_events()) if (event.info.count) offer(event.info.symbol, begun);
    FOR_EACH_EVENT(event, user_events()) if (event.info.count) offer(event.info.symbol, begun);
    for (int i = 0; i < PAPI_num_components(); i++) {
        /* This passes over components that would wait for a device. */
        if (component_info(i)->num_native_events == 0) continue;
        FOR_EACH_EVENT(event, native_events(i)) offer_event(&event.info, begun);
    }
}

static void complete_options(const tool_t *tool, const char *begun) {
    const option_t *option;
    for (size_t i = 0; (option = option_at(tool, i)); i++) {
        if (option->letter && strlen(begun) <= 2 && (!begun[1] || begun[1] == option->letter))
            printf("-%c\n", option->letter);
        if (!option->name) continue;
        char *word = tool_format("--%s", option->name);
        offer(word, begun);
        free(word);
    }
}

/* Returns the option with a value that the first `length` bytes of `word` spell, or NULL. */
static const option_t *option_with_value(const tool_t *tool, const char *word, size_t length) {
    const option_t *option;
    for (size_t i = 0; *word == '-' && (option = option_at(tool, i)); i++) {
        if (!option->argument || option->implied) continue;
        if (length == 2 && word[1] == option->letter) return option;
        if (word[1] == '-' && option->name && strlen(option->name) + 2 == length &&
            strncmp(word + 2, option->name, length - 2) == 0)
            return option;
    }
    return NULL;
}

void print_completions(const tool_t *tool, char **words, size_t count) {
    const option_t *option = NULL;
    for (size_t i = 0; i + 1 < count; i++) {
        bool ends_options = !option && (*words[i] != '-' || strcmp(words[i], "--") == 0);
        if (tool->runs_command && ends_options) return;
        option = option ? NULL : option_with_value(tool, words[i], strlen(words[i]));
    }
    const char *begun = whole_word = words[count - 1], *equals = strchr(begun, '=');
    if (!option && equals && (option = option_with_value(tool, begun, (size_t)(equals - begun))))
        begun = equals + 1;
    if (!option && *begun == '-') {
        complete_options(tool, begun);
        return;
    }
    completer_fn *complete = option ? option->complete : tool->complete_operand;
    if (strchr(begun, ',')) begun = strrchr(begun, ',') + 1;
    prefix_length = (int)(begun - whole_word);
    if (complete) complete(begun);
}

static int offer_group(const char *name, void *begun) {
    offer(name, begun);
    return PAPI_OK;
}

void complete_groups(const char *begun) { papillon_visit_groups(offer_group, (char *)begun); }
