#include "perf_event/machine.h"

#include "common/perf/cpu_names.h"
#include "common/perf/explain.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"
#include "common/perf/vendor_events.h"
#include "perf_event/user_pages.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

machine_t machine;

/* Returns the remedy if reads from user space are off, or NULL. */
static const char *user_reads_remedy(const perf_pmu_t *core, size_t core_kinds) {
    if (core_kinds > 1 && !own_rseq_cs())
        return "on a hybrid CPU they need restartable sequences, which glibc registers from 2.35 "
               "on unless GLIBC_TUNABLES has glibc.pthread.rseq=0";
#if defined(__aarch64__)
    (void)core;
    if (perf_sysctl("perf_user_access", 0) == 1) return NULL;
    return "run `sudo sysctl kernel.perf_user_access=1` (Linux 5.17 or later)";
#elif defined(__x86_64__)
    char path[2 * PERF_NAME_SIZE], setting[8];
    snprintf(path, sizeof path, PERF_PMU_FOLDER "/%s/rdpmc", core->name);
    /* Only root may read it; the user page has the last word. */
    if (!perf_read_text(setting, sizeof setting, path) || *setting != '0') return NULL;
    return "run `echo 1 | sudo tee " PERF_PMU_FOLDER "/cpu*/rdpmc`";
#else
    (void)core;
    return "they are written only for x86-64 and arm64";
#endif
}

/* The architectural table has the number that the CPU reports; a model's has that of its manual. */
static int counters_by_libpfm(void) {
    perf_pfm_pmu_t pmus[8];
    for (size_t i = perf_pfm_pmus(PERF_PFM_CORE, pmus, PERF_LENGTH(pmus)); i-- > 0;)
        if (pmus[i].is_architectural) return pmus[i].counters;
    return 0;
}

static bool has_own_table(void) {
    perf_pfm_pmu_t pmus[8];
    for (size_t i = perf_pfm_pmus(PERF_PFM_CORE, pmus, PERF_LENGTH(pmus)); i-- > 0;)
        if (!pmus[i].is_architectural) return true;
    return false;
}

/* The largest group of one generic event that the kernel accepts. */
static int counters_by_trial(uint64_t event) {
    struct perf_event_attr attr = {.size = PERF_ATTR_SIZE_VER1,
                                   .config = event,
                                   .disabled = 1,
                                   .enable_on_exec = 1, /* or Arm overlooks the leader */
                                   .exclude_kernel = 1,
                                   .exclude_guest = 1};
    int fds[32], count = 0;
    for (; count < (int)PERF_LENGTH(fds); count++, attr.disabled = 0) {
        fds[count] = (int)syscall(SYS_perf_event_open, &attr, 0, -1, count ? fds[0] : -1,
                                  PERF_FLAG_FD_CLOEXEC);
        if (fds[count] < 0) break;
    }
    for (int i = count; i-- > 0;) close(fds[i]);
    return count;
}

/* Branch misses come first, since instructions may have a counter of their own. */
static int count_counters(void) {
    int count = counters_by_libpfm();
    if (count == 0) count = counters_by_trial(PERF_COUNT_HW_BRANCH_MISSES);
    if (count == 0) count = counters_by_trial(PERF_COUNT_HW_INSTRUCTIONS);
    return count > 0 ? count : 1;
}

static const char *const *pmu_names(void) {
    perf_pfm_pmu_t pmus[PAPI_PMU_MAX - 1];
    static const char *names[PAPI_PMU_MAX];
    size_t count = perf_pfm_pmus(PERF_PFM_CORE | PERF_PFM_KERNEL, pmus, PERF_LENGTH(pmus));
    for (size_t i = 0; i < count; i++) names[i] = pmus[i].name;
    names[count] = NULL;
    return names;
}

int machine_probe(papi_capabilities_t *capabilities) {
    int result = perf_check_access();
    if (!result) result = perf_pmu_cores(machine.cores, MAX_CORE_KINDS, &machine.core_kinds);
    const perf_pmu_t *only = result ? NULL : perf_pmu_only_kind(machine.cores, machine.core_kinds);
    machine.lacks_other_kinds = only != NULL;
    if (only) {
        memmove(machine.cores, only, sizeof *only);
        machine.core_kinds = 1;
    }
    for (size_t i = 0; !result && machine.core_kinds > 1 && i < machine.core_kinds; i++)
        result = perf_pmu_cpus(&machine.cores[i], &machine.cpus[i]);
    if (result != PAPI_OK) return result;
    machine.user_reads =
        machine.core_kinds > 0 && !user_reads_remedy(&machine.cores[0], machine.core_kinds);
    machine.updates_waiting_pages = machine.user_reads && perf_kernel_is_at_least("5.15");

    capabilities->flags = PAPI_CAN_THREAD | PAPI_CAN_ATTACH | PAPI_CAN_SYSTEM | PAPI_CAN_INHERIT |
                          PAPI_CAN_MULTIPLEX | PAPI_CAN_OVERFLOW | PAPI_CAN_LIST_MASKS |
                          (machine.user_reads ? PAPI_CAN_READ_FAST : 0);
    capabilities->domains = PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR;
    capabilities->denied_domains = perf_denied_domains();
    machine.denies_kernel_mode = capabilities->denied_domains & PAPI_DOM_KERNEL;
    capabilities->version = "1.0";
    capabilities->support_version = PERF_PFM_VERSION;
    static const char *const not_yet_known[] = {NULL}, *const kernel_only[] = {"perf", NULL};
    capabilities->cpu_names = not_yet_known;
    if (machine.core_kinds == 0) {
        capabilities->counters = -1;
        capabilities->limitation = perf_no_pmu_reason();
        if (!perf_pfm_is_forced()) capabilities->pmu_names = kernel_only;
    }
    return PAPI_OK;
}

/* Puts a name such as "cpu_core:GenuineIntel-6-97-5" first, for presets that the other kinds of
 * core could not count. */
static void name_the_only_kind(const char *const **list) {
    static char first[PERF_NAME_SIZE];
    static const char *names[PAPI_PMU_MAX] = {first};
    snprintf(first, sizeof first, "%.64s:%.100s", machine.cores->name, **list);
    size_t count = 1;
    for (const char *const *name = *list; *name && count < PAPI_PMU_MAX - 1; name++)
        names[count++] = *name;
    names[count] = NULL;
    *list = names;
}

int machine_survey(const papi_host_t *host, papi_capabilities_t *capabilities) {
    (void)host;
    if (!capabilities->pmu_names) capabilities->pmu_names = pmu_names();
    if (machine.core_kinds > 0) capabilities->counters = count_counters();
    int result = perf_cpu_names(&capabilities->cpu_names);
    if (result == PAPI_OK && machine.lacks_other_kinds)
        name_the_only_kind(&capabilities->cpu_names);
    return result;
}

void machine_diagnose(const papi_host_t *host, char *text, size_t size) {
    perf_host = host;
    *text = '\0';
#define SAY(...) snprintf(text + strlen(text), size - strlen(text), __VA_ARGS__)
    int error = perf_probe();
    if (error != 0) {
        SAY("No event of perf_event can be counted: %s.\nThe timers and the components that read "
            "files still work.\n",
            perf_no_access_reason(error));
        return;
    }
    perf_pmu_t cores[2];
    size_t kinds;
    if (perf_pmu_cores(cores, PERF_LENGTH(cores), &kinds) != PAPI_OK) return;
    if (kinds == 0) {
        SAY("No CPU counters: %s.\n", perf_no_pmu_reason());
        SAY("Software events still count, such as perf::TASK-CLOCK and perf::PAGE-FAULTS.\n");
        if (!perf_tracepoint_folder())
            SAY("So do tracepoints, for a user who may read tracefs: `sudo mount -t tracefs "
                "tracefs "
                "/sys/kernel/tracing`.\n");
    }
    long level = perf_sysctl("perf_event_paranoid", 2);
    if (level > 0 && !perf_is_privileged()) {
        if (level > 1)
            SAY("kernel.perf_event_paranoid is %ld, so only user mode counts. For kernel mode, "
                "and the context switches of whole programs, run `sudo sysctl "
                "kernel.perf_event_paranoid=1`.\n",
                level);
        else
            SAY("kernel.perf_event_paranoid is 1, so only your own processes count.\n");
        SAY("For whole CPUs and the uncore, run `sudo sysctl kernel.perf_event_paranoid=0`.\n");
    }
    if (kinds == 0) return;
    if (perf_sysctl("nmi_watchdog", 0))
        SAY("The NMI watchdog holds one counter; `sudo sysctl kernel.nmi_watchdog=0` frees it.\n");
    const perf_pmu_t *only = kinds == 1 ? cores : perf_pmu_only_kind(cores, kinds);
    const char *remedy = only ? user_reads_remedy(only, 1) : user_reads_remedy(cores, kinds);
    if (remedy) SAY("Reads from user space are off, so each read is a system call; %s.\n", remedy);
    int result = perf_vendor_check_table();
    if (result != PAPI_OK && (result != PAPI_ENOEVNT || !has_own_table()) && *perf_vendor_problem())
        SAY("The vendor's event names do not work: %s. Presets, generic events, rNNNN and "
            "%s/event=N,umask=N/ still do.\n",
            perf_vendor_problem(), cores[0].name);
}
