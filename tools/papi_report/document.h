/* Parsed JSON that lies in one block of memory. Allocating and freeing its values one by one takes
 * a quarter of the time of a large merge. */
#ifndef TOOLS_PAPI_REPORT_DOCUMENT_H
#define TOOLS_PAPI_REPORT_DOCUMENT_H

#include <jansson.h>
#include <obstack.h>

/* No reference to a value may be taken or dropped. */
struct document {
    json_t *root;
    struct obstack memory;
};

/* Call it before any other use of Jansson. Running out of memory then fails the tool. */
void documents_begin(void);

/* Takes under 512 MiB, as an obstack has int sizes. Leaves `root` NULL, with the reason in `error`,
 * if the bytes are not JSON. Thread-safe. */
void document_parse(struct document *document, const char *bytes, size_t size, json_error_t *error);

/* It may also be all zeros. */
void document_free(struct document *document);

#endif
