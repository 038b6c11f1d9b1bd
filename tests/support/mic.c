#include "support/mic.h"

#include "support/check.h"
#include "support/places.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *file_of(const char *device, const char *ending) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.%s", device, ending);
    return path;
}

void set_dials(const char *device, const char *numbers) {
    write_file("next.dials", "%s\n", numbers);
    assert_int_equal(rename("next.dials", file_of(device, "dials")), 0);
}

void set_login(const char *device, const char *commands) {
    write_file(file_of(device, "login"), "%s\n", commands);
}

void use_devices(const char *options) {
    PAPI_shutdown();
    require(access(source_path("tests/fixtures/mic/ssh"), X_OK) == 0, "the real ssh would be run");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s:/usr/bin:/bin", source_path("tests/fixtures/mic"));
    setenv("PATH", path, 1);
    write_file("host.yaml", "components: [{name: mic, options: {%s}}]\n", options);
    setenv("PAPI_MANIFEST_PATH", "host.yaml", 1);
    for (const char *const *device = (const char *[]){"mic0", "mic1", NULL}; *device; device++) {
        set_dials(*device, "0 0 0 0");
        set_login(*device, "");
        write_file(file_of(*device, "calls"), "%s", "");
    }
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

int use_two_devices(void **state) {
    (void)state;
    use_devices("devices: [mic0, mic1], timeout: 60");
    return 0;
}

static int read_calls(const char *device, pid_t *last) {
    FILE *calls = fopen(file_of(device, "calls"), "re");
    require(calls, "%s has no record of calls", device);
    int count = 0;
    for (char line[256]; fgets(line, sizeof line, calls); count++)
        *last = (pid_t)strtol(line, NULL, 10);
    fclose(calls);
    return count;
}

int connections_to(const char *device) { return read_calls(device, &(pid_t){0}); }

pid_t agent_of(const char *device) {
    pid_t agent = 0;
    require(read_calls(device, &agent) > 0 && agent > 1, "%s was never called", device);
    return agent;
}

/* Reaping an orphan is up to init, so a zombie of init's has ended too. */
void assert_ends(pid_t process) {
    char path[64], status[512];
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    for (int tries = 0; tries < 10000; tries++, usleep(2000)) {
        FILE *file = fopen(path, "re");
        if (!file) return;
        const char *state = fgets(status, sizeof status, file) ? strrchr(status, ')') : NULL;
        fclose(file);
        if (!state || state[2] == 'Z') return;
    }
    fail_msg("process %d still runs", process);
}
