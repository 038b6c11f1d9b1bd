#include "measure/event_list.h"

#include "common/arena/arena.h"
#include "common/ascii.h"
#include "common/pasted.h"

#include <stdlib.h>
#include <string.h>

/* ---- Where an event ends ---- */

/* Returns the first of `stops` that is not in a term's quoted value, or the end. */
static const char *find_unquoted(const char *text, const char *stops) {
    for (; *text && !strchr(stops, *text); text++) {
        const char *closing = text[0] == '=' && text[1] == '\'' ? strchr(text + 2, '\'') : NULL;
        if (closing) text = closing;
    }
    return text;
}

/* Returns the slash that closes the terms which `slash` opens, or NULL if it opens none, as before
 * the length in mem:0x1000/8. */
static const char *end_of_terms(const char *event, const char *slash) {
    if (ascii_after(event, "mem:") && ascii_is_digit(slash[1])) return NULL;
    const char *end = find_unquoted(slash + 1, "/{}");
    return *end == '/' ? end : NULL;
}

/* Copies an event without the blanks in its terms and around an `=`, and returns the rest. */
static const char *take_event(const char *list, char *event) {
    char last = '\0';
    for (const char *start = list, *terms_end = list; *list; list++) {
        bool in_terms = list < terms_end;
        const char *next = list + strspn(list, LIST_BLANKS);
        if (next > list && *next && (in_terms || *next == '=' || last == '=')) list = next;
        if (!in_terms && strchr(LIST_SEPARATORS "{}", *list)) break;
        const char *closing = in_terms && last == '=' && *list == '\'' ? strchr(list + 1, '\'') : 0;
        if (closing && closing < terms_end) {
            event = mempcpy(event, list, (size_t)(closing - list));
            list = closing;
        } else if (!in_terms && *list == '/' && (closing = end_of_terms(start, list))) {
            terms_end = closing + 1;
        }
        *event++ = last = *list;
    }
    *event = '\0';
    return list;
}

/* ---- One event ---- */

static enum value_choice take_suffix(char *event) {
    char *suffix = strrchr(event, '=');
    if (!suffix) return VALUE_NATURAL;
    for (enum value_choice choice = VALUE_DELTA; choice <= VALUE_INSTANT; choice++)
        if (papillon_name_distance(suffix, choice == VALUE_DELTA ? "=delta" : "=instant") == 0) {
            *suffix = '\0';
            return choice;
        }
    return VALUE_NATURAL;
}

static char *append(char *end, const char *lead, const char *text, size_t length) {
    end = mempcpy(stpcpy(end, lead), text, length);
    *end = '\0';
    return end;
}

/* perf takes the terms name, period and freq on any event, as in cycles/name=x/u. This writes the
 * event as the library knows it to `name`, and the first term's value to `label`. `settings` is
 * room for the others, which are modifiers to the library. */
static void lift_terms(const char *event, char *name, char *label, char *settings) {
    const char *open = strchr(event, '/'), *close = NULL;
    while (open && !(close = end_of_terms(event, open))) open = strchr(open + 1, '/');
    char *start = append(name, "", event, open ? (size_t)(open - event) : strlen(event));
    if (!open) return;
    char *end = start, *settings_end = settings;
    for (const char *term = open + 1, *next; term < close; term = next + 1) {
        next = find_unquoted(term, ",/");
        const char *value = ascii_after(term, "name=");
        bool is_quoted = value && *value == '\'' && next - value > 1 && next[-1] == '\'';
        if (value)
            append(label, "", value + is_quoted, (size_t)(next - value - 2L * is_quoted));
        else if (ascii_after(term, "period=") || ascii_after(term, "freq="))
            settings_end = append(settings_end, ":", term, (size_t)(next - term));
        else
            end = append(end, end == start ? "/" : ",", term, (size_t)(next - term));
    }
    const char *modifiers = close + 1, *lead = *modifiers && *modifiers != ':' ? ":" : "";
    if (end > start || close == open + 1) lead = end > start ? "/" : "//";
    stpcpy(append(end, lead, modifiers, strlen(modifiers)), settings);
}

static bool describe(struct arena **arena, char *text, const char *modifiers,
                     struct listed_event *event) {
    size_t size = strlen(text) + 2;
    char *room = arena_take(arena, 3 * size);
    if (!room) return false;
    char *name = room, *label = room + size;
    event->choice = take_suffix(text);
    lift_terms(text, name, label, label + size);
    const char *colon = *modifiers ? ":" : "";
    event->name = arena_format(arena, "%s%s%s", name, colon, modifiers);
    event->is_renamed = *label;
    event->label = *label ? label : arena_format(arena, "%s%s%s", text, colon, modifiers);
    return event->name && event->label;
}

/* ---- Braces ---- */

struct parser {
    const char *rest;
    char *event, *modifiers; /* each has room for the whole list */
    struct arena *arena;     /* of the item */
};

static bool has_more(struct parser *parser) {
    parser->rest += strspn(parser->rest, LIST_SEPARATORS);
    return *parser->rest;
}

/* From an opening brace, moves past the one that closes it and its modifiers. */
static void scan_group(struct parser *parser, struct list_item *item) {
    size_t depth = 0;
    do {
        if (*parser->rest == '{' && depth++ > 0) item->mistake = "braces do not nest";
        if (*parser->rest == '}') depth--;
        if (strchr("{}", *parser->rest)) {
            parser->rest++;
        } else {
            parser->rest = take_event(parser->rest, parser->event);
            item->count++;
        }
    } while (depth > 0 && has_more(parser));
    if (depth > 0) item->mistake = "its closing brace is missing";
    if (item->count == 0 && !item->mistake) item->mistake = "the braces are empty";
    if (*parser->rest == ':') parser->rest = take_event(parser->rest + 1, parser->modifiers);
}

/* W is about the group, and S about its samples. Pinned events count together by never stopping. */
static void take_group_letters(char *modifiers, struct list_item *item) {
    item->is_group = true;
    if (strpbrk(modifiers, "=:")) return;
    item->is_group = !strchr(modifiers, 'D');
    item->is_weak = strchr(modifiers, 'W');
    char *end = modifiers;
    for (const char *letter = modifiers; *letter; letter++)
        if (!strchr("WS", *letter)) *end++ = *letter;
    *end = '\0';
}

/* Returns NULL if memory is out. */
static struct list_item *take_item(struct parser *parser) {
    struct list_item head = {.text = parser->rest};
    const char *members = parser->rest;
    *parser->modifiers = '\0';
    parser->rest = take_event(parser->rest, parser->event);
    if (*parser->rest == '{') { /* any word before it names the group, which perf allows */
        members = parser->rest + 1;
        scan_group(parser, &head);
        take_group_letters(parser->modifiers, &head);
    } else if (*parser->event) {
        head.count = 1;
    } else {
        head.mistake = "its opening brace is missing";
        parser->rest = take_event(parser->rest + 1, parser->event);
    }
    head.length = (int)(parser->rest - head.text);
    if (head.mistake) head.count = 0;

    struct list_item *item =
        arena_take(&parser->arena, sizeof *item + head.count * sizeof *item->events);
    if (item) *item = head;
    for (size_t i = 0; item && i < head.count; i++) {
        members = take_event(members + strspn(members, LIST_SEPARATORS), parser->event);
        if (!describe(&parser->arena, parser->event, parser->modifiers, &item->events[i]))
            return NULL;
    }
    return item;
}

bool event_list_visit(const char *list, list_visitor *visit, void *context) {
    size_t size = strlen(list) + 1;
    char *room = malloc(3 * size);
    if (!room) return false;
    struct parser parser = {pasted_clean(memcpy(room, list, size), PASTED_PUNCTUATION_TOO),
                            .event = room + size, .modifiers = room + 2 * size};
    bool is_whole = true;
    while (is_whole && has_more(&parser)) {
        const struct list_item *item = take_item(&parser);
        if (item) visit(item, context);
        is_whole = item;
        arena_free(parser.arena);
        parser.arena = NULL;
    }
    free(room);
    return is_whole;
}
