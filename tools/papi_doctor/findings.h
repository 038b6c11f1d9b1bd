/* What papi_doctor has found, as lines or as JSON. */
#ifndef TOOLS_PAPI_DOCTOR_FINDINGS_H
#define TOOLS_PAPI_DOCTOR_FINDINGS_H

#include <stdbool.h>

enum verdict {
    VERDICT_OK,
    VERDICT_ABSENT, /* the machine lacks the thing, which is nobody's mistake */
    VERDICT_LIMIT,  /* less can be counted than might be */
    VERDICT_PROBLEM /* programs fail, get another library, or count wrongly */
};

void findings_begin(bool as_json);
void finding(const char *check, enum verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Returns the exit status. */
int findings_end(void);

#endif
