/* The table of results. Each check adds one row. */
#ifndef TOOLS_PAPI_DOCTOR_VALIDATION_REPORT_H
#define TOOLS_PAPI_DOCTOR_VALIDATION_REPORT_H

void report_begin(void);

/* The check passes if `measured` is from `low` to `high`. */
void report_result(const char *work, const char *event, double low, double high, double measured);
void report_skip(const char *work, const char *event, const char *reason);
void report_error(const char *work, const char *event, const char *reason);

/* Prints the reasons and the totals, and returns the exit status: 1 if a check failed, 77 if all
 * were skipped, and otherwise 0. */
int report_end(void);

#endif
