/* Merges the input with itself, as two ranks on two hosts. */
#include "papi_report/merge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    documents_begin();
    struct report_file file = {0};
    if (report_file_parse(&file, (const char *)data, size)) {
        struct merger merger = {.run = run_new("fuzzed"),
                                .settings = {.keeps_samples = size % 2, .is_flat = size % 3 == 0}};
        merge_file(&merger, &file, "a", 0);
        file.rank++;
        merge_file(&merger, &file, "b", 1);
        merge_finish(&merger);
        run_free(merger.run);
    }
    report_file_free(&file);
    return 0;
}
