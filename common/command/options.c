/* Parses a command line by the tool's table. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "common/command/internal.h"

/* getopt_long reports option i as FIRST_INDEX + i, which no letter equals. */
enum { MAX_OPTIONS = 64, FIRST_INDEX = 256, NEAR_ENOUGH = 2 };

static bool wants_help, wants_version;
static const option_t added_options[] = {
    {'h', "help", NULL, "Print a summary of the options.", .flag = &wants_help},
    {0, "version", NULL, "Print Papillon's version.", .flag = &wants_version},
    {0}};

const option_t *option_at(const tool_t *tool, size_t index) {
    const option_t *tables[] = {tool->options, tool->shared_options, added_options};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const option_t *option = tables[i]; option && option->help; option++)
            if (index-- == 0) return option;
    return NULL;
}

static const option_t *option_reported_as(const tool_t *tool, int key) {
    const option_t *option;
    for (int i = 0; key && (option = option_at(tool, (size_t)i)); i++)
        if (key == option->letter || key == FIRST_INDEX + i) return option;
    return NULL;
}

static const char *spelling(const option_t *option, int key) {
    static char text[PAPI_MIN_STR_LEN];
    if (key < FIRST_INDEX)
        snprintf(text, sizeof text, "-%c", key);
    else
        snprintf(text, sizeof text, "--%s", option->name);
    return text;
}

static void store_number(const option_t *option, int key, const char *text) {
    char *end;
    double value;
    errno = 0;
    if (option->number)
        value = (double)(*option->number = strtoll(text, &end, 10));
    else
        value = *option->real = strtod(text, &end);
    bool parsed = end != text && errno == 0;
    while (isspace((unsigned char)*end)) end++;
    if (!parsed || *end || !(value >= option->lowest && value <= option->highest))
        tool_usage("%s takes a %snumber from %.15g to %.15g, not '%s'", spelling(option, key),
                   option->number ? "whole " : "", option->lowest, option->highest, text);
}

static void store(const option_t *option, int key, const char *text) {
    if (option->flag) *option->flag = true;
    if (option->bits) *option->bits |= option->bit;
    if (option->text) *option->text = text;
    if (option->list) text_list_add(option->list, text);
    if (text && (option->number || option->real)) store_number(option, key, text);
}

static _Noreturn void refuse_long_option(const tool_t *tool, const char *word) {
    char name[PAPI_MIN_STR_LEN];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    const option_t *option, *nearest = NULL;
    size_t least = NEAR_ENOUGH + 1;
    for (size_t i = 0; (option = option_at(tool, i)); i++) {
        size_t distance = option->name ? papillon_name_distance(name, option->name) : least;
        if (distance < least) least = distance, nearest = option;
    }
    if (nearest) tool_usage("unknown option %s; did you mean --%s?", word, nearest->name);
    tool_usage("unknown option %s", word);
}

static void handle_mistake(const tool_t *tool, bool value_is_missing, const char *word) {
    const option_t *option = option_reported_as(tool, optopt);
    if (!option && optopt) tool_usage("unknown option -%c", optopt);
    if (!option) refuse_long_option(tool, word);
    if (!value_is_missing) tool_usage("%s takes no value", spelling(option, optopt));
    if (!option->blank_if_missing)
        tool_usage("%s needs a value: %s", spelling(option, optopt), option->argument);
    store(option, optopt, "");
}

static void parse(const tool_t *tool, int argc, char **argv) {
    struct option names[MAX_OPTIONS + 1] = {0}, *next_name = names;
    char letters[2 * MAX_OPTIONS + 3] = "";
    char *next_letter = stpcpy(letters, tool->runs_command ? "+:" : ":");
    const option_t *option;
    for (int i = 0; (option = option_at(tool, (size_t)i)); i++) {
        if (i == MAX_OPTIONS) tool_fail("a tool may have %d options at most", MAX_OPTIONS);
        int has_value = option->implied    ? optional_argument
                        : option->argument ? required_argument
                                           : no_argument;
        if (option->name)
            *next_name++ = (struct option){option->name, has_value, NULL, FIRST_INDEX + i};
        if (option->letter) *next_letter++ = option->letter;
        if (option->letter && has_value) *next_letter++ = ':';
    }
    for (int key; (key = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if ((option = option_reported_as(tool, key)))
            store(option, key, optarg ? optarg : option->implied);
        else
            handle_mistake(tool, key == ':', argv[optind - 1]);
    }
}

/* The build and the completion script ask for these; they are not for users. */
static bool served_internal_request(const tool_t *tool, int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--print-manual") == 0)
        print_manual(tool);
    else if (argc > 2 && strcmp(argv[1], "--print-completions") == 0)
        print_completions(tool, argv + 2, (size_t)argc - 2);
    else
        return false;
    return true;
}

char **tool_begin(const tool_t *tool, int argc, char **argv) {
    failure_begin(tool);
    if (served_internal_request(tool, argc, argv)) exit(EXIT_SUCCESS);
    parse(tool, argc, argv);
    if (wants_help) print_help(tool);
    if (wants_version) printf("%s (Papillon) %s\n", tool->name, papillon_version());
    if (wants_help || wants_version) exit(EXIT_SUCCESS);
    if (!tool->operands && optind < argc) tool_usage("unexpected argument '%s'", argv[optind]);
    return argv + optind;
}
