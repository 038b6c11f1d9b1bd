/* Parsed JSON that lies in a few large blocks. Allocating and freeing its values one by one takes a
 * quarter of the time of a large merge. */
#ifndef TOOLS_PAPI_REPORT_DOCUMENT_H
#define TOOLS_PAPI_REPORT_DOCUMENT_H

#include "papi_report/span.h"

#include <jansson.h>

/* It begins as zeros. No reference to a value in it may be taken or dropped. */
struct document {
    struct chunk *chunks;
};

/* Call it before any other use of Jansson. Running out of memory then fails the tool. */
void documents_begin(void);

/* Adds a value. Returns NULL, with the reason in `error`, if the text is not JSON. Thread-safe. */
json_t *document_parse(struct document *document, struct span text, json_error_t *error);

/* Memory and a copy that last as long as its values. */
void *document_allocate(struct document *document, size_t size);
const char *document_copy(struct document *document, const char *text);

/* Drops its values, and keeps a block for the next. */
void document_clear(struct document *document);
void document_free(struct document *document);

#endif
