#include "papi_report/document.h"

#include "common/command/tool.h"

#include <stdlib.h>

enum { CHUNK_WORDS = 8192 };

struct chunk {
    struct chunk *earlier;
    size_t left;
    double words[]; /* as aligned as any of Jansson's values */
};

static _Thread_local struct document *being_parsed;

static void *allocate(size_t size) {
    if (!being_parsed) return tool_resize(NULL, size, 1);
    struct chunk *chunk = being_parsed->chunks;
    size_t words = (size + sizeof *chunk->words - 1) / sizeof *chunk->words;
    if (!chunk || chunk->left < words) {
        size_t room = words > CHUNK_WORDS ? words : CHUNK_WORDS;
        chunk = tool_resize(NULL, sizeof *chunk + room * sizeof *chunk->words, 1);
        *chunk = (struct chunk){being_parsed->chunks, room};
        being_parsed->chunks = chunk;
    }
    return chunk->words + (chunk->left -= words);
}

static void release(void *memory) {
    if (!being_parsed) free(memory);
}

void documents_begin(void) { json_set_alloc_funcs(allocate, release); }

void document_parse(struct document *document, const char *bytes, size_t size,
                    json_error_t *error) {
    being_parsed = document;
    document->root =
        json_loadb(bytes, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, error);
    being_parsed = NULL;
}

void document_free(struct document *document) {
    for (struct chunk *chunk; (chunk = document->chunks); free(chunk))
        document->chunks = chunk->earlier;
}
