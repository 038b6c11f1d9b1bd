#include "measure/metrics/group_file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    papillon_group_t *group;
    if (group_parse("fuzzed.group", (const char *)data, size, &group) == PAPI_OK)
        papillon_group_free(group);
    return 0;
}
