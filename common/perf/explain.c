#include "common/perf/explain.h"

#include "common/perf/host.h"
#include "common/perf/pmu.h"

#include <errno.h>
#include <linux/capability.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#define FREE_THE_WATCHDOG "`sudo sysctl kernel.nmi_watchdog=0` frees the watchdog's counter"
#define OUT_OF_DESCRIPTORS                                                                         \
    "the process is out of file descriptors, and each event needs one; raise `ulimit -n`"

static long paranoid_level(void) { return perf_sysctl("perf_event_paranoid", 2); }

bool perf_is_privileged(void) {
    enum { PERFMON = 38 }; /* headers before Linux 5.8 lack it */
    /* Capabilities count only in the first user namespace, which has this inode. */
    struct stat user;
    if (stat("/proc/self/ns/user", &user) == 0 && user.st_ino != 0xEFFFFFFDU) return false;
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct data[2] = {{0}};
    if (syscall(SYS_capget, &header, data) != 0) return false;
    return (data[0].effective >> CAP_SYS_ADMIN & 1) || (data[1].effective >> (PERFMON - 32) & 1);
}

static bool is_virtual_machine(void) {
#ifdef __x86_64__
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && c >> 31;
#else
    return false;
#endif
}

const char *perf_no_pmu_reason(void) {
    static int is_virtual = -1; /* cpuid is slow in a virtual machine */
    if (__atomic_load_n(&is_virtual, __ATOMIC_RELAXED) < 0)
        __atomic_store_n(&is_virtual, is_virtual_machine(), __ATOMIC_RELAXED);
    if (__atomic_load_n(&is_virtual, __ATOMIC_RELAXED))
        return "this virtual machine has no PMU, so CPU events cannot be counted; have its host "
               "pass the PMU through (QEMU: -cpu host,pmu=on) or use a bare-metal machine";
    return "the kernel offers no PMU, so CPU events cannot be counted; in a virtual machine have "
           "the host pass the PMU through, and otherwise see `dmesg | grep -i -e pmu -e perf`";
}

/* No PMU has this type, so the kernel checks access and then refuses. A real event would cost
 * milliseconds if it were the machine's first. */
static int probe(bool exclude_kernel) {
    struct perf_event_attr attr = {.type = INT32_MAX,
                                   .size = PERF_ATTR_SIZE_VER1,
                                   .disabled = 1,
                                   .exclude_kernel = exclude_kernel};
    long fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd >= 0) close((int)fd);
    return fd >= 0 || errno == ENOENT || errno == EINVAL ? 0 : errno;
}

int perf_probe(void) { return probe(true); }

int perf_denied_domains(void) {
    int error = probe(false);
    return error == EACCES || error == EPERM ? PAPI_DOM_KERNEL : 0;
}

const char *perf_no_access_reason(int error) {
    if (error == EMFILE || error == ENFILE) return OUT_OF_DESCRIPTORS;
    if (error == EACCES && paranoid_level() > 2)
        return "kernel.perf_event_paranoid is 3 or more, which forbids all counting; run `sudo "
               "sysctl kernel.perf_event_paranoid=2`";
    if ((error == EPERM || error == ENOSYS || error == EACCES) && prctl(PR_GET_SECCOMP) > 0)
        return "a seccomp filter, such as a container's, blocks perf_event_open; start the "
               "container with `--cap-add PERFMON` or `--security-opt seccomp=unconfined`";
    if (error == ENOSYS || error == ENODEV)
        return "this kernel has no perf_event_open; use one built with CONFIG_PERF_EVENTS";
    if (error == EPERM || error == EACCES)
        return "a security policy, such as SELinux's, forbids perf_event_open; ask the "
               "administrator to allow it";
    return "perf_event_open fails for every event; `strace -e perf_event_open` shows how";
}

int perf_check_access(void) {
    int error = perf_probe();
    if (error == 0) return PAPI_OK;
    int code = error == EACCES || error == EPERM ? PAPI_EPERM
               : error == ENOSYS                 ? PAPI_ENOSUPP
               : error == ENOMEM                 ? PAPI_ENOMEM
                                                 : PAPI_ESYS;
    return perf_fail(code, "%s", perf_no_access_reason(error));
}

static int explain_permission(const perf_request_t *request) {
    int error = perf_probe();
    if (error != 0) return perf_fail(PAPI_EPERM, "%s", perf_no_access_reason(error));
    long level = paranoid_level(), needed = 1;
    const char *why = NULL;
    if (request->flags & PAPI_SET_SYSTEM)
        why = "counts all work on a CPU", needed = 0;
    else if (request->code->source == PERF_SOURCE_KERNEL)
        why = "happens only in kernel mode";
    else if (request->code->source == PERF_SOURCE_DEVICE)
        why = "cannot leave out kernel mode";
    else if (perf_request_domain(request) & PAPI_DOM_KERNEL)
        why = "is asked to count kernel mode";
    if (why && level > needed && !perf_is_privileged())
        return perf_fail(PAPI_EPERM,
                         "%s %s, which needs CAP_PERFMON while kernel.perf_event_paranoid is %ld; "
                         "run `sudo sysctl kernel.perf_event_paranoid=%ld`",
                         request->name, why, level, needed);
    if (request->thread != 0 && !(request->flags & PAPI_SET_SYSTEM))
        return perf_fail(PAPI_EPERM,
                         "this user may not count thread %d: that needs the right to trace it, or "
                         "CAP_PERFMON",
                         request->thread);
    return perf_fail(PAPI_EPERM,
                     "the kernel forbids %s here (kernel.perf_event_paranoid is %ld); it may need "
                     "CAP_PERFMON or CAP_SYS_ADMIN",
                     request->name, level);
}

/* Remembered, since a listing of the presets asks once for each of their events. */
static bool lacks_core_pmu(void) {
    static bool lacks;
    perf_pmu_t pmu;
    size_t cores;
    if (!__atomic_load_n(&lacks, __ATOMIC_RELAXED) && perf_pmu_cores(&pmu, 1, &cores) == PAPI_OK)
        __atomic_store_n(&lacks, cores == 0, __ATOMIC_RELAXED);
    return __atomic_load_n(&lacks, __ATOMIC_RELAXED);
}

static int explain_refusal(const perf_request_t *request, int error) {
    const char *name = request->name;
    perf_source_t source = request->code->source;
    perf_cpus_t online;
    if (request->cpu >= 0 && perf_cpus_online(&online) && !perf_cpus_has(&online, request->cpu))
        return perf_fail(PAPI_EINVAL, "%s cannot be counted on CPU %d, which is absent or offline",
                         name, request->cpu);
    if (source == PERF_SOURCE_CORE && lacks_core_pmu())
        return perf_fail(PAPI_ENOCNTR, "%s: %s", name, perf_no_pmu_reason());
    if (request->code->precise && source == PERF_SOURCE_CORE && error != ENOENT)
        return perf_fail(PAPI_ENOSUPP,
                         "this CPU cannot sample %s so precisely; leave out :precise, which also "
                         "needs a period from PAPI_overflow or :period=N",
                         name);
    if (request->period && error != ENOENT)
        return perf_fail(PAPI_ENOSUPP,
                         "%s cannot interrupt on overflow here; PAPI_OVERFLOW_FORCE_SW polls it on "
                         "a timer instead",
                         name);
    if (source == PERF_SOURCE_BREAKPOINT && error == EINVAL)
        return perf_fail(PAPI_EINVAL,
                         "the CPU cannot watch %s: the length must be 1, 2, 4 or 8 and divide the "
                         "address, x goes alone, and x86 cannot watch r without w",
                         name);
    if (source == PERF_SOURCE_DEVICE && perf_request_domain(request) != PAPI_DOM_ALL)
        return perf_fail(PAPI_EINVAL, "%s cannot tell modes apart; leave out :u, :k and :h", name);
    return perf_fail(PAPI_ENOCNTR,
                     "this CPU or kernel cannot count %s (%s); `papi_native_avail --usable` lists "
                     "what it can",
                     name, error == ENOENT ? "it has no such event" : strerror(error));
}

int perf_explain_open(const perf_request_t *request, int error) {
    switch (error) {
    case EACCES:
    case EPERM: return explain_permission(request);
    case ENOENT:
    case EINVAL:
    case ENODEV:
    case ENXIO:
    case E2BIG:
    case EOPNOTSUPP: return explain_refusal(request, error);
    case ENOMEM: return perf_fail_no_memory();
    case EMFILE:
    case ENFILE: return perf_fail(PAPI_ESYS, OUT_OF_DESCRIPTORS);
    case ESRCH: return perf_fail(PAPI_EINVAL, "there is no process or thread %d", request->thread);
    case ENOSPC:
        return perf_fail(PAPI_ECNFLCT, "no %s is left for %s; remove another event first",
                         request->code->source == PERF_SOURCE_BREAKPOINT ? "debug register"
                                                                         : "counter",
                         request->name);
    case EBUSY:
        return perf_fail(PAPI_ECNFLCT, "another program has exclusive use of the PMU of %s",
                         request->name);
    default:
        return perf_fail(PAPI_ESYS, "perf_event_open failed for %s: %s", request->name,
                         strerror(error));
    }
}

int perf_explain_full(const char *name) {
    return perf_fail(PAPI_ECNFLCT,
                     "no counter is left for %s beside the set's other events; count it in "
                     "another run or use PAPI_set_multiplex%s",
                     name, perf_sysctl("nmi_watchdog", 0) ? "; " FREE_THE_WATCHDOG : "");
}

int perf_explain_full_group(const char *name) {
    return perf_fail(PAPI_ECNFLCT,
                     "no counter is left for %s beside the events that must count together with "
                     "it%s",
                     name, perf_sysctl("nmi_watchdog", 0) ? "; " FREE_THE_WATCHDOG : "");
}

int perf_explain_read(long got) {
    if (got == 0)
        return perf_fail(PAPI_ECNFLCT,
                         "the set did not get its counters, or lost them to another set, another "
                         "program or the NMI watchdog; count fewer events at once or use "
                         "PAPI_set_multiplex; " FREE_THE_WATCHDOG);
    return perf_fail(PAPI_ESYS, "cannot read a counter; has its CPU gone offline?");
}
