/* Any text gives a whole manifest or a message with its place, and no text gets past a lock. */
#include "manifest/model.h"

#include <papillon.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char site[] = "components:\n"
                           "- {name: alpha, library: a.so, options: {depth: 3}}\n"
                           "- {name: beta, library: b.so, enabled: no, locked: yes}\n";

static void check(const struct manifest *manifest) {
    if (!entry_disabled_by(manifest_entry(manifest, 1))) abort();
    for (size_t i = 0; i < manifest_count(manifest); i++) {
        const struct manifest_entry *entry = manifest_entry(manifest, i);
        if (!*entry_name(entry) || strlen(entry_name(entry)) >= PAPI_MIN_STR_LEN) abort();
        double depth = 0;
        entry_option_number(entry, "depth", 0, 9, &depth);
        if (!(depth >= 0 && depth <= 9)) abort();
        if (entry_option(entry, "depth", MANIFEST_MAX_ITEMS)) abort();
        entry_check_options(entry, (const char *[]){"depth", NULL}, NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct manifest *manifest = calloc(1, sizeof *manifest);
    if (!manifest || manifest_merge(manifest, "site", site, strlen(site)) != PAPI_OK) abort();
    manifest->in_user_layers = true;
    if (manifest_merge(manifest, "user", (const char *)data, size) == PAPI_OK &&
        manifest_finish(manifest) == PAPI_OK)
        check(manifest);
    else if (strncmp(papillon_error_detail(), "user:", 5) != 0)
        abort();
    manifest_free(manifest);
    return 0;
}
