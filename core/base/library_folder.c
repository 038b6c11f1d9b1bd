#include "base/library_folder.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];

/* At load time, because the loader's path may be relative to a working directory that changes. */
__attribute__((constructor(101))) static void find_own_folder(void) {
    Dl_info self;
    if (dladdr(folder, &self) && realpath(self.dli_fname, folder)) *strrchr(folder, '/') = '\0';
}

const char *library_folder(void) { return folder; }
