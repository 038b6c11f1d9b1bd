/* may_count [machine]: prints whether this user may count a thread of theirs, or the machine. */
#include "support/permissions.h"

#include <stdio.h>

int main(int count, __attribute__((unused)) char **arguments) {
    return puts(may_count(count > 1 ? WHOLE_MACHINE : USER_MODE) ? "yes" : "no") < 0;
}
