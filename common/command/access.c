#include "common/command/access.h"

#include <dlfcn.h>
#include <ftw.h>
#include <limits.h>
#include <papillon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static text_list_t *closed;

static bool check(const char *path, mode_t needed) {
    struct stat status;
    if (stat(path, &status) != 0 || (status.st_mode & needed) == needed) return true;
    if (status.st_uid != 0 && status.st_uid == geteuid()) return true;
    text_list_add(closed, tool_format("%s", path));
    return false;
}

/* The folders above the installation are passed over: one in root's home is not for others. */
static void check_way_to(const char *path) {
    char real[PATH_MAX];
    if (!realpath(path, real)) return;
    const char *own = papillon_config_folder();
    for (char *end; (end = strrchr(real, '/')) && end != real;) {
        *end = '\0';
        bool is_above = strncmp(own, real, (size_t)(end - real)) == 0 && own[end - real] == '/';
        if (is_above || !check(real, S_IXOTH)) return;
    }
}

static int visit(const char *path, const struct stat *status, int type,
                 __attribute__((unused)) struct FTW *place) {
    if (type == FTW_NS) return FTW_CONTINUE;
    if (type == FTW_SL) check_way_to(path);
    return check(path, S_ISDIR(status->st_mode) ? S_IROTH | S_IXOTH : S_IROTH) ? FTW_CONTINUE
                                                                               : FTW_SKIP_SUBTREE;
}

char *library_folder_of_tool(void) {
    Dl_info library;
    char *path = dladdr(dlsym(RTLD_NEXT, "papillon_version"), &library)
                     ? realpath(library.dli_fname, NULL)
                     : NULL;
    if (!path) tool_fail("cannot tell where libpapi is installed");
    *strrchr(path, '/') = '\0';
    return path;
}

void find_closed_files(text_list_t *paths) {
    enum { OPEN_FOLDERS = 8 };
    closed = paths;
    char *library = library_folder_of_tool(), *plugins = tool_format("%s/papi", library);
    const char *const folders[] = {papillon_config_folder(), papillon_data_folder(), plugins};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char *parent = tool_format("%s/..", folders[i]);
        check(parent, S_IXOTH);
        free(parent);
        nftw(folders[i], visit, OPEN_FOLDERS, FTW_PHYS | FTW_ACTIONRETVAL);
    }
    free(plugins);
    free(library);
}
