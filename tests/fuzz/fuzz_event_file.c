/* An event file gives well-formed definitions, or an error that names it. */
#include "definitions/event_file.h"
#include "definitions/formula.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int check(const papillon_definition_t *definition, void *unused) {
    (void)unused;
    size_t count = definition->term_count;
    if (!*definition->name || count == 0 || definition->terms[count]) abort();
    for (size_t i = 0; i < count; i++)
        if (!*definition->terms[i]) abort();
    papillon_formula_t *formula;
    if (formula_compile_postfix(definition->postfix, count, &formula) != PAPI_OK) abort();
    papillon_formula_free(formula);
    return PAPI_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("events", MFD_CLOEXEC);
    if (file < 0 || write(file, data, size) != (ssize_t)size) abort();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    int status = event_file_visit(path, (const char *[]){"skx", "generic", NULL}, check, NULL);
    if (status != PAPI_OK && !strstr(papillon_error_detail(), path)) abort();
    close(file);
    return 0;
}
