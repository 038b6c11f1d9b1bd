#include "papi_report/document.h"

#include "common/command/tool.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_WORDS = 8192 };

struct chunk {
    struct chunk *earlier;
    size_t left;
    double words[]; /* as aligned as any of Jansson's values */
};

static _Thread_local struct document *being_parsed;

void *document_allocate(struct document *document, size_t size) {
    struct chunk *chunk = document->chunks;
    size_t words = (size + sizeof *chunk->words - 1) / sizeof *chunk->words;
    if (!chunk || chunk->left < words) {
        size_t room = words > CHUNK_WORDS ? words : CHUNK_WORDS;
        chunk = tool_resize(NULL, sizeof *chunk + room * sizeof *chunk->words, 1);
        *chunk = (struct chunk){document->chunks, room};
        document->chunks = chunk;
    }
    return chunk->words + (chunk->left -= words);
}

const char *document_copy(struct document *document, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(document_allocate(document, size), text, size);
}

static void *allocate(size_t size) {
    return being_parsed ? document_allocate(being_parsed, size) : tool_resize(NULL, size, 1);
}

static void release(void *memory) {
    if (!being_parsed) free(memory);
}

void documents_begin(void) { json_set_alloc_funcs(allocate, release); }

json_t *document_parse(struct document *document, struct span text, json_error_t *error) {
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY;
    being_parsed = document;
    json_t *value = json_loadb(text.begin, (size_t)(text.end - text.begin), flags, error);
    being_parsed = NULL;
    return value;
}

void document_clear(struct document *document) {
    struct chunk *kept = document->chunks;
    if (!kept) return;
    document_free(&(struct document){kept->earlier});
    *kept = (struct chunk){NULL, CHUNK_WORDS};
}

void document_free(struct document *document) {
    for (struct chunk *chunk; (chunk = document->chunks); free(chunk))
        document->chunks = chunk->earlier;
}
