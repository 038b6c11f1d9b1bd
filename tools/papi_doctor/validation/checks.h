#ifndef TOOLS_PAPI_DOCTOR_VALIDATION_CHECKS_H
#define TOOLS_PAPI_DOCTOR_VALIDATION_CHECKS_H

#include "papi_doctor/validation/kernels.h"

#include <stdbool.h>

/* Judge every row on an emulated PMU too, where a test has given the events their rates. */
extern bool judges_all;

/* Reports whether one round of the kernel counts from `low` to `high`, in units of the kernel's
 * amount if it has one. An event whose values are doubles is taken as it is, for the whole run. */
void check_range(const struct kernel *kernel, const char *event, double low, double high);

/* Reports whether reads from user space agree with the kernel's read(). */
void check_user_reads(void);

#endif
