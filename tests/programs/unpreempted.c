/* unpreempted COMMAND...: runs it at a real-time priority that its children do not inherit. */
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count < 2) return 2;
    struct sched_param lowest = {.sched_priority = 1};
    if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &lowest) == 0)
        execvp(arguments[1], arguments + 1);
    perror("unpreempted");
    return 1;
}
