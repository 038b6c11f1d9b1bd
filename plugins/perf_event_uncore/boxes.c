#include "perf_event_uncore/boxes.h"

#include "common/ascii.h"
#include "common/package_energy.h"
#include "common/perf/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

box_t *boxes;
size_t box_count;

static int take_box(const perf_pmu_t *pmu, void *unused) {
    (void)unused;
    if (!pmu->is_uncore) return PAPI_OK;
    box_t *larger = realloc(boxes, (box_count + 1) * sizeof *boxes);
    if (!larger) return perf_fail_no_memory();
    boxes = larger;
    box_t *box = &boxes[box_count++];
    box->pmu = *pmu;
    memcpy(box->family, pmu->name, sizeof box->family);
    char *number = strrchr(box->family, '_');
    if (number && number[1] && !number[1 + strspn(number + 1, "0123456789")]) *number = '\0';
    return PAPI_OK;
}

int boxes_discover(void) { return perf_pmu_visit(take_box, NULL); }

void boxes_forget(void) {
    free(boxes);
    boxes = NULL;
    box_count = 0;
}

const box_t *box_named(const char *name) {
    for (size_t i = 0; i < box_count; i++)
        if (ascii_equal(boxes[i].pmu.name, name)) return &boxes[i];
    return NULL;
}

const box_t *box_with_type(uint32_t type) {
    for (size_t i = 0; i < box_count; i++)
        if (boxes[i].pmu.type == type) return &boxes[i];
    return NULL;
}

const box_t *box_of_family(const char *family, const box_t *after) {
    for (size_t i = after ? (size_t)(after - boxes) + 1 : 0; i < box_count; i++)
        if (ascii_equal(boxes[i].family, family)) return &boxes[i];
    return NULL;
}

const box_t *box_of_pmu(const char *pmu, const box_t *after) {
    char longer[PERF_NAME_SIZE];
    if (!box_named(pmu) && !box_of_family(pmu, NULL)) {
        snprintf(longer, sizeof longer, "uncore_%s", pmu);
        pmu = longer;
    }
    const box_t *only = box_named(pmu);
    return !only ? box_of_family(pmu, after) : after ? NULL : only;
}

/* CPUs whose package is unknown count as one package. */
static int find_package(int cpu, uint64_t *package) {
    char text[32];
    int result = perf_read_if_any(
        text, sizeof text, "/sys/devices/system/cpu/cpu%d/topology/physical_package_id", cpu);
    if (!perf_parse_number(text, package)) *package = UINT64_MAX;
    return result;
}

int check_shares_package(const perf_cpus_t *cpus, int cpu, bool *shares) {
    uint64_t package, others;
    int result = find_package(cpu, &package);
    *shares = false;
    for (int other = -1; !result && !*shares && (other = perf_cpus_next(cpus, other)) >= 0;) {
        result = find_package(other, &others);
        *shares = others == package;
    }
    return result;
}

int box_cpus(const box_t *box, bool per_package, perf_cpus_t *cpus) {
    int result = perf_pmu_cpus(&box->pmu, cpus);
    per_package |= ascii_equal(box->pmu.name, "power") && dies_share_an_energy_meter();
    if (result != PAPI_OK || !per_package) return result;
    perf_cpus_t all = *cpus;
    *cpus = (perf_cpus_t){0};
    for (int cpu = -1; !result && (cpu = perf_cpus_next(&all, cpu)) >= 0;) {
        bool is_covered;
        result = check_shares_package(cpus, cpu, &is_covered);
        if (!is_covered) cpus->bits[cpu / 64] |= 1ULL << cpu % 64;
    }
    return result;
}
