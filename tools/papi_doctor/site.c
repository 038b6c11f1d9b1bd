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

static void check_permissions(void) {
    static text_list_t closed;
    find_closed_files(&closed);
    for (size_t i = 0; i < closed.count; i++)
        finding("permissions", VERDICT_PROBLEM, CLOSED_FILE, closed.items[i], closed.items[i]);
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

static void check_parts(const char *library) {
    const char *data = papillon_data_folder();
    const char *const parts[][2] = {{data, "components"},
                                    {data, "events"},
                                    {data, "groups"},
                                    {data, "presets/index"},
                                    {data, "topdown"},
                                    {data, "uncore"},
                                    {library, "papi/private/topology.so"},
                                    {library, "papi/private/yaml.so"}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        char *path = tool_format("%s/%s", parts[i][0], parts[i][1]);
        if (access(path, R_OK) != 0)
            finding("installation", VERDICT_PROBLEM, "cannot read %s: %m; install Papillon again",
                    path);
        free(path);
    }
}

static bool check_preloading(void) {
    Dl_info own, used;
    if (!dladdr(dlsym(RTLD_NEXT, "papillon_version"), &own) ||
        !dladdr(dlsym(RTLD_NEXT, "PAPI_library_init"), &used) || own.dli_fbase == used.dli_fbase)
        return true;
    finding("preloading", VERDICT_PROBLEM,
            "%s takes every call of PAPI; take it out of LD_PRELOAD or /etc/ld.so.preload",
            used.dli_fname);
    return false;
}

static void check_library_path(const char *own) {
    char other[PATH_MAX];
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

bool check_site(void) {
    char *library = library_folder_of_tool();
    check_parts(library);
    check_permissions();
    check_library_path(library);
    free(library);
    check_descriptors();
    check_ordinary_users();
    return check_preloading();
}
