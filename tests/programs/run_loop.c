/* run_loop MILLIONS: retires that many million instructions, besides those of its start. */
#include "support/workload.h"

#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 2) return 2;
    run_instruction_loop(500000 * strtol(arguments[1], NULL, 10));
    return 0;
}
