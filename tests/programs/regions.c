/* Does what its arguments say, in order, so that a test script can spell a program out:
 *
 *   +NAME  -NAME  ?NAME   begin, end and read a region; the name passes through one reused buffer
 *   N                     touch N pages
 *   =N                    exit with 1 unless the last region call returned N
 *   xN [ ... ]            N times; a % in a name is the round
 *   tN [ ... ]            in N threads at once
 *   fork [ ... ]          in a child, which is waited for
 *   EVENT:V,ENABLED,RUNNING   add to the totals of that event of tests/plugins/scripted.c
 *   exit:N                exit in round N
 *   pmi                   leave a socket in PMI_FD for commands, as MPICH's launcher does
 *   loop:N  spin:MS  kernel:KIB  lines:N
 *   sh:COMMAND  cd:FOLDER  stop  shutdown  locale  peak  */
#include "support/places.h"
#include "support/workload.h"

#include <dlfcn.h>
#include <locale.h>
#include <papi_plugin.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char **run(char **words, long round);

static const char *after(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static long number(const char *text) { return strtol(text, NULL, 10); }

static int call_region(const char *word, long round) {
    char name[256];
    size_t length = 0;
    for (const char *at = word + 1; *at && length < sizeof name - 20; at++) {
        if (*at != '%') name[length++] = *at;
        for (long left = round + 1; *at == '%' && left > 0; left /= 10)
            name[length++] = (char)('0' + left % 10);
    }
    name[length] = '\0';
    const char *chosen = strcmp(name, "NULL") == 0 ? NULL : name;
    return (*word == '+'   ? PAPI_hl_region_begin
            : *word == '-' ? PAPI_hl_region_end
                           : PAPI_hl_read)(chosen);
}

static bool script_event(const char *word) {
    static const char *const names[] = {"WORK:", "GOOD:", "LEVEL:", "REAL:", "BROKEN:"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char *rest = (char *)after(word, names[i]);
        if (!rest) continue;
        void *plugin = dlopen(build_path("obj/tests/plugins/scripted.so"), RTLD_NOW);
        papi_sample_t *sample = (papi_sample_t *)dlsym(plugin, "scripted_samples") + i;
        union {
            uint64_t bits;
            double real;
        } total = {sample->value};
        if (*word == 'R')
            total.real += (double)strtol(rest, &rest, 10) / 4;
        else
            total.bits += (uint64_t)strtol(rest, &rest, 10);
        sample->value = total.bits;
        if (*rest) sample->time_enabled += strtoul(rest + 1, &rest, 10);
        if (*rest) sample->time_running += strtoul(rest + 1, &rest, 10);
        return true;
    }
    return false;
}

/* The call that tests/support/standin-pmu takes for a read of memory. */
static void read_lines(long count) {
    while (count-- > 0) syscall(SYS_sched_getscheduler, 0);
}

static void print_peak_kib(void) {
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status))
        if (after(line, "VmHWM:")) printf("%ld\n", number(after(line, "VmHWM:")));
    fclose(status);
}

static bool open_pmi_socket(void) {
    int pair[2];
    return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && dup2(pair[0], 9) == 9 &&
           setenv("PMI_FD", "9", 1) == 0;
}

static bool do_simple(const char *word) {
    if (after(word, "loop:"))
        run_instruction_loop(number(after(word, "loop:")));
    else if (after(word, "spin:"))
        spin_milliseconds(number(after(word, "spin:")));
    else if (after(word, "kernel:"))
        work_in_kernel(number(after(word, "kernel:")));
    else if (after(word, "lines:"))
        read_lines(number(after(word, "lines:")));
    else if (after(word, "sh:"))
        return system(after(word, "sh:")) == 0;
    else if (after(word, "cd:"))
        return chdir(after(word, "cd:")) == 0;
    else if (after(word, "pmi"))
        return open_pmi_socket();
    else if (after(word, "locale"))
        return setlocale(LC_ALL, "");
    else if (after(word, "shutdown"))
        PAPI_shutdown();
    else if (after(word, "peak"))
        print_peak_kib();
    else
        return script_event(word);
    return true;
}

static void *run_in_thread(void *words) { return run(words, 0); }

/* Returns the block's closing bracket. */
static char **run_block(char **words) {
    long count = number(words[0] + 1);
    char **end = words + 1;
    if (**words == 'x') {
        for (long round = 0; round < count; round++) end = run(words + 2, round);
    } else if (**words == 't') {
        pthread_t threads[count];
        for (long i = 0; i < count; i++)
            pthread_create(&threads[i], NULL, run_in_thread, words + 2);
        for (long i = 0; i < count; i++) pthread_join(threads[i], (void **)&end);
    } else {
        pid_t child = fork();
        if (child == 0) exit(!run(words + 2, 0));
        int status;
        if (waitpid(child, &status, 0) != child || status != 0) exit(1);
        for (int depth = 1; depth > 0; depth += (**end == '[') - (**end == ']')) end++;
    }
    return end;
}

static char **run(char **words, long round) {
    for (int result = 0; *words && **words != ']'; words++) {
        const char *word = *words;
        if (*word == '+' || *word == '-' || *word == '?') {
            result = call_region(word, round);
        } else if (*word >= '0' && *word <= '9') {
            touch_pages(number(word));
        } else if (words[1] && *words[1] == '[') {
            words = run_block(words);
        } else if (after(word, "exit:")) {
            static atomic_flag is_exiting = ATOMIC_FLAG_INIT;
            if (round == number(after(word, "exit:")) && !atomic_flag_test_and_set(&is_exiting))
                exit(0);
        } else if (after(word, "stop")) {
            result = PAPI_hl_stop();
        } else if (*word == '=' ? result != number(word + 1) : !do_simple(word)) {
            fprintf(stderr, "%s failed; the last call returned %d\n", word, result);
            exit(1);
        }
    }
    return words;
}

int main(int argc, char **argv) {
    /* So that this program's own first steps cause no faults in a region. */
    if (argc > 1) run((char *[]){"x1", "[", "1", "loop:1", "]", NULL}, 0);
    run(argv + 1, 0);
    return 0;
}
