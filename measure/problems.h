/* What went wrong in this process: said once on standard error, and kept for the report. */
#ifndef MEASURE_PROBLEMS_H
#define MEASURE_PROBLEMS_H

struct problem {
    _Atomic(struct problem *) next;
    _Atomic long long count;
    char message[];
};

/* Forgets all problems, also in a forked child. Lines will begin with `prefix`, a literal. */
void problems_begin(const char *prefix);

/* After 100 different messages, the rest are counted as one. Safe in a signal handler. */
void problem(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

void problems_visit(void (*visit)(const struct problem *problem, void *context), void *context);

#endif
