#include "papi_stat/nvtx.h"

#include "common/command/access.h"
#include "common/command/tool.h"
#include "measure/run_folder.h"
#include "papi_stat/child.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void select_injection(void) {
    char *folder = library_folder_of_tool(), *injection = tool_format("%s/libpapi_nvtx.so", folder);
    if (access(injection, R_OK) != 0) tool_fail("the installation lacks %s", injection);
    setenv("NVTX_INJECTION64_PATH", injection, true);
    free(injection);
    free(folder);
}

static void pass_list(const char *variable, const text_list_t *list) {
    for (size_t i = 0; i < list->count; i++) {
        char *joined =
            tool_format("%s%s%s", i ? getenv(variable) : "", i ? "," : "", list->items[i]);
        setenv(variable, joined, true);
        free(joined);
    }
}

static struct stat status_of(const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 ? status : (struct stat){0};
}

/* Regions move an earlier run's folder aside only when the first one begins. */
static void check_for_report(const char *folder, const struct stat *before) {
    struct stat after = status_of(folder);
    if (after.st_ino != before->st_ino ||
        memcmp(&after.st_mtim, &before->st_mtim, sizeof after.st_mtim) != 0)
        return;
    tool_warn("the command began no NVTX range, so there is no report; PyTorch marks its "
              "operations only inside torch.autograd.profiler.emit_nvtx()");
    static const struct plan nothing;
    struct report report = {.run = run_identify(), .plan = &nothing, .command = ""};
    if (after.st_ino) run_folder_claim(folder, &report);
}

void run_with_nvtx(const struct meter_settings *settings, char **command) {
    select_injection();
    pass_list("PAPI_EVENTS", &settings->events);
    pass_list("PAPI_GROUPS", &settings->groups);
    if (settings->metrics) setenv("PAPI_METRICS", settings->metrics, true);
    char *folder = run_folder_locate("papi_hl_output");
    if (!folder) tool_fail("the results could not be saved, so nothing was run");
    struct stat before = status_of(folder);
    child_prepare(&settings->subject);
    struct child child = child_fork(command);
    child_release(&child);
    while (child_wait_until(&child, LLONG_MAX) != NEWS_END) continue;
    check_for_report(folder, &before);
    child_exit_alike(&child);
}
