#include "papi_report/document.h"

#include "common/tool.h"

#include <stdlib.h>

enum { CHUNK_SIZE = 1 << 16 };

static _Thread_local struct obstack *parsing_into;

static void *new_chunk(long size) { return tool_resize(NULL, (size_t)size, 1); }

static void *allocate(size_t size) {
    return parsing_into ? obstack_alloc(parsing_into, (int)size) : new_chunk((long)size);
}

static void release(void *memory) {
    if (!parsing_into) free(memory);
}

void documents_begin(void) { json_set_alloc_funcs(allocate, release); }

void document_parse(struct document *document, const char *bytes, size_t size,
                    json_error_t *error) {
    obstack_specify_allocation(&document->memory, CHUNK_SIZE, sizeof(double), new_chunk, free);
    parsing_into = &document->memory;
    document->root =
        json_loadb(bytes, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, error);
    parsing_into = NULL;
    if (!document->root) obstack_free(&document->memory, NULL);
}

void document_free(struct document *document) {
    if (document->root) obstack_free(&document->memory, NULL);
}
