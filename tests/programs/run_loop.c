/* run_loop MILLIONS [CPU MILLIONS]: retires that many million instructions, besides those of its
 * start, and then that many more on that CPU. */
#include "support/workload.h"

#include <sched.h>
#include <stdlib.h>

static void run_millions(const char *millions) {
    run_instruction_loop(500000 * strtol(millions, NULL, 10));
}

int main(int count, char **arguments) {
    if (count != 2 && count != 4) return 2;
    run_millions(arguments[1]);
    if (count == 2) return 0;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(strtoul(arguments[2], NULL, 10), &cpus);
    if (sched_setaffinity(0, sizeof cpus, &cpus) != 0) return 1;
    run_millions(arguments[3]);
    return 0;
}
