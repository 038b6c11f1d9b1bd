/* Built on libyaml's events, since its own loader sets no limit on nesting or aliases. */
#include "manifest/yaml_reader.h"

#include <errno.h>
#include <string.h>
#include <yaml.h>

struct anchor {
    const char *name;
    const papi_value_t *node;
    const struct anchor *older;
};

struct reader {
    yaml_parser_t parser;
    struct arena **arena;
    const char *source, *text;
    size_t size;
    const struct anchor *anchors;
    int anchor_count;
    size_t aliased_bytes;
    /* The collections that have begun and not ended; the first holds the documents. */
    struct {
        const papi_value_t *node, **end;
    } open[YAML_MAX_DEPTH + 1];
    int depth;
};

static int line_at(const struct reader *reader, size_t offset) {
    int line = 1;
    for (size_t i = 0; i < offset && i < reader->size; i++) line += reader->text[i] == '\n';
    return line;
}

static bool line_has_tab(const struct reader *reader, int wanted) {
    int line = 1;
    for (size_t i = 0; i < reader->size; i++) {
        if (line == wanted && reader->text[i] == '\t') return true;
        line += reader->text[i] == '\n';
    }
    return false;
}

#define ADVICE "check the indentation, the brackets and quotes, and the space after each `:`"

static int syntax_error(const struct reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    papi_value_t place = {.source = reader->source, .line = (int)parser->problem_mark.line + 1};
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) return fail_no_memory();
    if (parser->error == YAML_READER_ERROR) {
        place.line = line_at(reader, parser->problem_offset);
        return fail_at(&place, "%s; save the file as UTF-8 text", parser->problem);
    }
    if (parser->error == YAML_SCANNER_ERROR && line_has_tab(reader, place.line))
        return fail_at(&place, "this line has a tab; YAML is indented with spaces");
    if (!parser->context) return fail_at(&place, "%s; " ADVICE, parser->problem);
    return fail_at(&place, "%s %s that begins on line %zu; " ADVICE, parser->problem,
                   parser->context, parser->context_mark.line + 1);
}

static const char *kept(struct reader *reader, const yaml_char_t *text, size_t length) {
    char *copy = arena_take(reader->arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static int add_anchor(struct reader *reader, const papi_value_t *node, const yaml_char_t *name) {
    if (!name) return PAPI_OK;
    if (++reader->anchor_count > YAML_MAX_ANCHORS)
        return fail_at(node, "a file may have %d anchors at most", YAML_MAX_ANCHORS);
    struct anchor *anchor = arena_take(reader->arena, sizeof *anchor);
    if (!anchor) return fail_no_memory();
    *anchor =
        (struct anchor){kept(reader, name, strlen((const char *)name)), node, reader->anchors};
    if (!anchor->name) return fail_no_memory();
    reader->anchors = anchor;
    return PAPI_OK;
}

/* Adds about what the node would take if written out, and stops once that is past the limit. */
static bool can_repeat(struct reader *reader, const papi_value_t *node) {
    reader->aliased_bytes += strlen(node->text) + 1;
    FOR_EACH_ITEM (part, node) {
        if (!can_repeat(reader, part)) return false;
    }
    return reader->aliased_bytes <= YAML_MAX_ALIASED_BYTES;
}

static int read_alias(struct reader *reader, papi_value_t *node, const char *name) {
    const struct anchor *anchor = reader->anchors;
    while (anchor && strcmp(anchor->name, name) != 0) anchor = anchor->older;
    if (!anchor) return fail_at(node, "the alias `*%.80s` follows no anchor of that name", name);
    for (int depth = 1; depth <= reader->depth; depth++)
        if (reader->open[depth].node == anchor->node)
            return fail_at(node, "the alias `*%.80s` is inside its own anchor", name);
    if (!can_repeat(reader, anchor->node))
        return fail_at(node, "a file's aliases may stand for %d KiB at most",
                       YAML_MAX_ALIASED_BYTES / 1024);
    node->kind = anchor->node->kind;
    node->text = anchor->node->text;
    node->first = anchor->node->first;
    return PAPI_OK;
}

static int read_scalar(struct reader *reader, papi_value_t *node, const yaml_event_t *event) {
    static const char *const nothing[] = {"", "~", "null", NULL};
    const char *text = kept(reader, event->data.scalar.value, event->data.scalar.length);
    if (!text) return fail_no_memory();
    if (strlen(text) != event->data.scalar.length)
        return fail_at(node, "a value may not hold a null character");
    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || word_position(text, nothing) < 0) {
        node->kind = NODE_TEXT;
        node->text = text;
    }
    return add_anchor(reader, node, event->data.scalar.anchor);
}

static int open_collection(struct reader *reader, papi_value_t *node, int kind,
                           const yaml_char_t *anchor) {
    if (reader->depth == YAML_MAX_DEPTH)
        return fail_at(node, "lists and mappings may be nested %d deep at most", YAML_MAX_DEPTH);
    node->kind = kind;
    reader->depth++;
    reader->open[reader->depth].node = node;
    reader->open[reader->depth].end = &node->first;
    return add_anchor(reader, node, anchor);
}

static int read_event(struct reader *reader, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_ALIAS_EVENT:
    case YAML_SCALAR_EVENT:
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT: break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: reader->depth--; return PAPI_OK;
    default: return PAPI_OK;
    }
    papi_value_t *node = arena_take(reader->arena, sizeof *node);
    if (!node) return fail_no_memory();
    *node = (papi_value_t){
        .line = (int)event->start_mark.line + 1, .source = reader->source, .text = ""};
    *reader->open[reader->depth].end = node;
    reader->open[reader->depth].end = &node->next;

    switch (event->type) {
    case YAML_ALIAS_EVENT: return read_alias(reader, node, (const char *)event->data.alias.anchor);
    case YAML_SCALAR_EVENT: return read_scalar(reader, node, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(reader, node, NODE_LIST, event->data.sequence_start.anchor);
    default: return open_collection(reader, node, NODE_MAPPING, event->data.mapping_start.anchor);
    }
}

/* libyaml compares each %TAG directive with all the others before it gives any event. */
static int refuse_tag_directives(const struct reader *reader) {
    const char *end = reader->text + reader->size;
    for (const char *at = reader->text; (at = memmem(at, (size_t)(end - at), "%TAG", 4)); at++) {
        if (at > reader->text && at[-1] != '\n' && at[-1] != '\r') continue;
        papi_value_t place = {.source = reader->source,
                              .line = line_at(reader, (size_t)(at - reader->text))};
        return fail_at(&place, "a manifest takes no %%TAG directive");
    }
    return PAPI_OK;
}

int read_yaml(struct arena **arena, const char *source, const char *text, size_t size,
              papi_value_t *documents) {
    *documents = (papi_value_t){.kind = NODE_LIST, .source = source, .text = ""};
    struct reader reader = {.arena = arena, .source = source, .text = text, .size = size};
    reader.open[0].end = &documents->first;
    /* In libpapi.a it can also fail to be loaded, and has then said why. */
    if (!yaml_parser_initialize(&reader.parser))
        return errno == ENOMEM ? fail_no_memory() : PAPI_ESYS;
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, size);

    int status = refuse_tag_directives(&reader);
    for (bool ended = false; status == PAPI_OK && !ended;) {
        yaml_event_t event;
        bool parsed = yaml_parser_parse(&reader.parser, &event);
        status = parsed ? read_event(&reader, &event) : syntax_error(&reader);
        ended = event.type == YAML_STREAM_END_EVENT || event.type == YAML_NO_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&reader.parser);
    return status;
}
