#include "support/fake_machine.h"

#include "support/check.h"
#include "support/places.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct fake *fake;
const char *fake_library = "obj/tests/plugins/fake.so";

void use_fake_entries(const char *const *entries) {
    PAPI_shutdown();
    const char *library = build_path(fake_library);
    fake = dlsym(dlopen(library, RTLD_NOW), "fake");
    require(fake, "cannot load %s", library);
    assert_int_equal(fake->open_sets, 0);
    assert_int_equal(fake->thread_slots, 0);
    *fake = (struct fake){0};

    FILE *manifest = fopen("fake.yaml", "w");
    require(manifest, "cannot write the manifest");
    fputs("components:\n", manifest);
    for (; *entries; entries++) {
        bool is_fake = !strstr(*entries, "library:") && !strstr(*entries, "perf_event");
        fprintf(manifest, "  - {%s%s%s}\n", *entries, is_fake ? ", library: " : "",
                is_fake ? library : "");
    }
    fclose(manifest);
    setenv("PAPI_MANIFEST_PATH", "fake.yaml", 1);
}

void start_fake(const char *options) {
    char entry[256];
    snprintf(entry, sizeof entry, "name: fake, options: {cpu: yes, %s}", options);
    use_fake_components("name: perf_event, enabled: no", entry);
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

int set_of_names(const char *const *names) {
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    for (; *names; names++) assert_ok(PAPI_add_named_event(set, *names));
    return set;
}

int code_of(const char *name) {
    int code = 0;
    assert_ok(PAPI_event_name_to_code(name, &code));
    return code;
}
