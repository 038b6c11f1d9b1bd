/* Any text, as a file of numbers and as /proc/cpuinfo. Each line is visited exactly once. */
#include "common/plugin_files/lines.h"
#include "common/topology/identity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool visit(const char *line, unsigned number, void *count) {
    uint64_t value;
    papi_files__number_in(&(papi_file_event_t){.label = "lo", .column = 2}, line, number, &value);
    papi_files__number_in(&(papi_file_event_t){.line = number}, line, number, &value);
    if (number != (*(unsigned *)count)++) abort();
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned lines = size > 0 && data[size - 1] != '\n', visited = 0;
    for (size_t i = 0; i < size; i++) lines += data[i] == '\n';
    int file = memfd_create("numbers", 0);
    if (write(file, data, size) != (ssize_t)size) abort();
    if (papi_files__each_line(file, visit, &visited) != 0 || visited != lines) abort();
    close(file);

    char *cpuinfo = strndup((const char *)data, size);
    identify_cpu(cpuinfo, &(PAPI_hw_info_t){0});
    free(cpuinfo);
    return 0;
}
