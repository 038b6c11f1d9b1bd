#include "papi_doctor/site.h"

#include "common/command/access.h"
#include "papi_doctor/findings.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void check_manifests(void) {
    static text_list_t closed;
    find_closed_manifests(&closed);
    for (size_t i = 0; i < closed.count; i++)
        finding("manifests", VERDICT_PROBLEM, CLOSED_MANIFEST, closed.items[i], closed.items[i]);
}

/* Whether the folder has a libpapi, whose real path is then in `real`. */
static bool has_libpapi(const char *folder, char *real, bool *is_ours, const char *own_folder) {
    char *pattern = tool_format("%s/libpapi.so*", folder);
    glob_t found;
    bool has_one = glob(pattern, 0, NULL, &found) == 0 && realpath(found.gl_pathv[0], real);
    globfree(&found);
    free(pattern);
    size_t length = strlen(own_folder);
    *is_ours =
        has_one && strncmp(real, own_folder, length) == 0 && strrchr(real, '/') == real + length;
    return has_one;
}

/* They include this program's run path, which goes through "..". */
static Dl_serinfo *loaders_folders(void) {
    void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    Dl_serinfo size;
    if (!libc || dlinfo(libc, RTLD_DI_SERINFOSIZE, &size) != 0) return NULL;
    Dl_serinfo *folders = tool_allocate(size.dls_size, 1);
    *folders = size;
    dlinfo(libc, RTLD_DI_SERINFO, folders);
    return folders;
}

static void check_library_path(void) {
    Dl_info library;
    char own[PATH_MAX], other[PATH_MAX];
    if (!dladdr(dlsym(RTLD_NEXT, "papillon_version"), &library) ||
        !realpath(library.dli_fname, own))
        return;
    *strrchr(own, '/') = '\0';
    bool is_ours = false, is_found = false;
    char *variable = tool_format("%s", getenv("LD_LIBRARY_PATH") ? getenv("LD_LIBRARY_PATH") : "");
    for (char *rest = *variable ? variable : NULL, *folder;
         !is_found && (folder = strsep(&rest, ":;"));)
        is_found = has_libpapi(*folder ? folder : ".", other, &is_ours, own);
    free(variable);
    enum verdict verdict = is_found ? VERDICT_PROBLEM : VERDICT_LIMIT;
    Dl_serinfo *folders = is_found ? NULL : loaders_folders();
    for (unsigned i = 0; folders && !is_found && i < folders->dls_cnt; i++) {
        const char *name = (folders->dls_serpath + i)->dls_name;
        is_found = !strstr(name, "/../") && has_libpapi(name, other, &is_ours, own);
    }
    free(folders);
    if (is_found && !is_ours)
        finding("library path", verdict,
                "programs that were built against PAPI load %s; put %s first in LD_LIBRARY_PATH",
                other, own);
    else
        finding("library path", VERDICT_OK, "no other libpapi comes before that in %s", own);
}

static void check_descriptors(void) {
    enum { USUAL_EVENTS = 8, PROGRAMS_OWN = 256 };
    struct rlimit limit;
    rlim_t needed = (rlim_t)sysconf(_SC_NPROCESSORS_ONLN) * USUAL_EVENTS + PROGRAMS_OWN;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    if (limit.rlim_cur >= needed)
        finding("descriptors", VERDICT_OK, "`ulimit -n` allows %d events in a thread on each CPU",
                USUAL_EVENTS);
    else
        finding("descriptors", VERDICT_LIMIT,
                "each event of each thread takes a descriptor, and `ulimit -n` is %llu; %s %llu",
                (unsigned long long)limit.rlim_cur,
                limit.rlim_max >= needed ? "raise it to"
                                         : "have nofile in /etc/security/limits.conf raised to",
                (unsigned long long)needed);
}

/* The components say what limits the caller, and root is not limited. */
static void check_ordinary_users(void) {
    int level = 0;
    FILE *file = geteuid() == 0 ? fopen("/proc/sys/kernel/perf_event_paranoid", "re") : NULL;
    if (!file) return;
    if (fscanf(file, "%d", &level) == 1 && level > 0)
        finding("other users", level > 2 ? VERDICT_PROBLEM : VERDICT_LIMIT,
                "kernel.perf_event_paranoid is %d, so they count %s; `sysctl "
                "kernel.perf_event_paranoid=%d` allows more. Run papi_doctor as one of them too.",
                level,
                level > 2    ? "nothing on Debian's and Ubuntu's kernels"
                : level == 2 ? "only user mode"
                             : "only their own processes",
                level > 2 ? 2 : level - 1);
    fclose(file);
}

void check_site(void) {
    check_manifests();
    check_library_path();
    check_descriptors();
    check_ordinary_users();
}
