#include "papi_doctor/validation/report.h"

#include <papi.h>
#include <stdio.h>
#include <string.h>

#define ROW "%-24s %-36s %16s %10s  "

static int passed, failed, skipped;

/* Many rows share a reason, so each is numbered and printed once, below the table. */
enum { MAX_REASONS = 128 };
static char reasons[MAX_REASONS][PAPI_HUGE_STR_LEN];
static int reason_count;

static int number_of(const char *reason) {
    for (int at = 0; at < reason_count; at++)
        if (strncmp(reasons[at], reason, sizeof *reasons - 1) == 0) return at + 1;
    if (reason_count == MAX_REASONS) return 0;
    snprintf(reasons[reason_count], sizeof *reasons, "%s", reason);
    return ++reason_count;
}

void report_begin(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (hardware) printf("CPU: %s %s\n", hardware->vendor_string, hardware->model_string);
    printf("Counts are for one round of the loop, and the median of three runs.\n\n");
    printf(ROW "Result\n", "Work", "Event", "Expected", "Measured");
}

void report_result(const char *work, const char *event, double low, double high, double measured) {
    char range[64], value[64];
    snprintf(range, sizeof range, "%.4g to %.4g", low, high);
    snprintf(value, sizeof value, "%.3f", measured);
    int good = measured >= low && measured <= high;
    ++*(good ? &passed : &failed);
    printf(ROW "%s\n", work, event, range, value, good ? "ok" : "FAILED");
}

void report_skip(const char *work, const char *event, const char *reason) {
    skipped++;
    printf(ROW "skipped [%d]\n", work, event, "", "", number_of(reason));
}

void report_error(const char *work, const char *event, const char *reason) {
    failed++;
    printf(ROW "FAILED [%d]\n", work, event, "", "", number_of(reason));
}

int report_end(void) {
    putchar('\n');
    for (int at = 0; at < reason_count; at++) printf("[%d] %s\n", at + 1, reasons[at]);
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    if (failed) return 1;
    if (passed) return 0;
    puts("Nothing could be checked here. papi_component_avail says what this machine can count.");
    return 77;
}
