/* The table of results. Each check adds one row. */
#ifndef TESTS_HARDWARE_REPORT_H
#define TESTS_HARDWARE_REPORT_H

void report_begin(void);

/* The check passes if `measured` is from `low` to `high`. */
void report_result(const char *work, const char *event, double low, double high, double measured);
void report_skip(const char *work, const char *event, const char *reason);
void report_error(const char *work, const char *event, const char *reason);

/* Prints the reasons and the totals, and returns the exit status: 1 if a check failed, 77 if all
 * were skipped, and otherwise 0. */
int report_end(void);

#endif
