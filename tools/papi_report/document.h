/* Parsed JSON that lies in a few large blocks. Allocating and freeing its values one by one takes a
 * quarter of the time of a large merge. */
#ifndef TOOLS_PAPI_REPORT_DOCUMENT_H
#define TOOLS_PAPI_REPORT_DOCUMENT_H

#include <jansson.h>

/* It begins as zeros. No reference to a value may be taken or dropped. */
struct document {
    json_t *root;
    struct chunk *chunks;
};

/* Call it before any other use of Jansson. Running out of memory then fails the tool. */
void documents_begin(void);

/* Leaves `root` NULL, with the reason in `error`, if the bytes are not JSON. Thread-safe. */
void document_parse(struct document *document, const char *bytes, size_t size, json_error_t *error);

void document_free(struct document *document);

#endif
