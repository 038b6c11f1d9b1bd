/* YAML text as a tree of nodes. */
#ifndef CORE_MANIFEST_YAML_READER_H
#define CORE_MANIFEST_YAML_READER_H

#include "common/arena/arena.h"
#include "manifest/node.h"

enum { YAML_MAX_DEPTH = 8, YAML_MAX_ANCHORS = 256, YAML_MAX_ALIASED_BYTES = 256 * 1024 };

/* Makes `documents` the list of the text's documents. `source` must last as long as the arena. */
int read_yaml(struct arena **arena, const char *source, const char *text, size_t size,
              papi_value_t *documents);

#endif
