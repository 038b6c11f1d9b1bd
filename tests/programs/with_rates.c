/* with_rates [ITEM...] [COMMAND...]: in the x86 guest, gives the emulated CPU its default rates and
 * then those of the items, and runs the command. The rates last until the next such call.
 *
 *   0xc4=0.25   1:0xc4=2    an encoding's events for each instruction, on all CPUs or on one
 *   topdown=40,10,20,30     up to eight shares of the slots
 *   others=echo             each other encoding counts its own number */
#include "support/x86_guest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool apply(char *item) {
    char *at;
    if (strcmp(item, "others=echo") == 0) {
        guest_echo_encodings();
        return true;
    }
    if (strncmp(item, "topdown=", 8) == 0) {
        uint8_t shares[8] = {0};
        at = item + 7;
        for (int i = 0; i < 8 && *at; i++) shares[i] = (uint8_t)strtol(at + 1, &at, 10);
        guest_set_topdown(shares);
        return !*at;
    }
    int cpu = EVERY_CPU;
    uint64_t encoding = strtoull(item, &at, 0);
    if (*at == ':') {
        cpu = (int)encoding;
        encoding = strtoull(at + 1, &at, 0);
    }
    if (*at != '=') return false;
    guest_set_rate(cpu, encoding, strtod(at + 1, &at));
    return !*at;
}

int main(__attribute__((unused)) int count, char **arguments) {
    guest_reset_rates();
    while (*++arguments && strchr(*arguments, '=') && !strchr(*arguments, '/'))
        if (!apply(*arguments)) {
            fprintf(stderr, "with_rates: cannot use '%s'\n", *arguments);
            return 125;
        }
    if (!*arguments) return 0;
    execvp(*arguments, arguments);
    perror(*arguments);
    return 127;
}
