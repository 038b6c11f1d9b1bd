/* Does what its arguments say, in order, so that a test script can spell a program out:
 *
 *   +NAME  -NAME  ?NAME   begin, end and read a region; the name passes through one reused buffer
 *   N                     touch N pages
 *   =N                    exit with 1 unless the last region call returned N
 *   xN [ ... ]            N times; a % in a name is the round
 *   tN [ ... ]            in N threads at once
 *   fork [ ... ]          in a child, which is waited for
 *   EVENT:V,ENABLED,RUNNING   add to the totals of that event of tests/plugins/scripted.c
 *   see:V                 give V to that plugin's events of an interval
 *   dN [ ... ]            in N threads that then stay, idle
 *   bN [ ... ]            in N threads in the background
 *   on:SIGNAL:WHAT        install a handler that does `exit`, `write` or `chain`
 *   raise:SIGNAL  abort  _exit  pthread_exit  write  sleep:MS  open  malloc  hog
 *   exit:N                exit in round N
 *   pmi                   leave a socket in PMI_FD for commands, as MPICH's launcher does
 *   loop:N  spin:MS  kernel:KIB  lines:N
 *   sh:COMMAND  cd:FOLDER  stop  shutdown  locale  peak  */
#include "support/places.h"
#include "support/workload.h"

#include <dlfcn.h>
#include <locale.h>
#include <papi_plugin.h>
#include <papillon.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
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

static void see(long value) {
    void *plugin = dlopen(build_path("obj/tests/plugins/scripted.so"), RTLD_NOW);
    ((void (*)(int64_t))dlsym(plugin, "scripted_see"))(value);
}

/* Starts a set with as many counters as it can get, which pins them. */
static bool hog_counters(void) {
    int set = PAPI_NULL;
    char name[64];
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_create_eventset(&set);
    for (int code = 0x10; code < 0x30; code++) {
        snprintf(name, sizeof name, "r%x", code);
        PAPI_add_named_event(set, name);
    }
    PAPI_add_named_event(set, "PAPI_TOT_CYC");
    return PAPI_start(set) == PAPI_OK;
}

static void churn_memory(void) {
    for (;;) {
        void *volatile memory = malloc(5000);
        free(memory);
    }
}

static struct sigaction found;
static const char *reaction;

static void react(int number) {
    if (after(reaction, "exit")) exit(3);
    if (after(reaction, "write")) _exit(papillon_regions_write() == PAPI_OK ? 3 : 1);
    if (found.sa_handler != SIG_DFL) found.sa_handler(number);
}

static bool do_ending(const char *word) {
    if (after(word, "on:")) {
        reaction = strrchr(word, ':') + 1;
        struct sigaction action = {.sa_handler = react};
        return sigaction((int)number(after(word, "on:")), &action, &found) == 0;
    }
    if (after(word, "raise:")) return raise((int)number(after(word, "raise:"))) == 0;
    if (after(word, "abort")) abort();
    if (after(word, "_exit")) _exit(0);
    if (after(word, "pthread_exit")) pthread_exit(NULL);
    if (after(word, "malloc")) churn_memory();
    if (after(word, "write")) return papillon_regions_write() == PAPI_OK;
    return script_event(word);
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
    else if (after(word, "sleep:"))
        usleep((useconds_t)number(after(word, "sleep:")) * 1000);
    else if (after(word, "see:"))
        see(number(after(word, "see:")));
    else if (after(word, "open"))
        return fopen("/dev/null", "r");
    else if (after(word, "hog"))
        return hog_counters();
    else
        return do_ending(word);
    return true;
}

static void *run_in_thread(void *words) { return run(words, 0); }

static sem_t idle;

static void *run_and_stay(void *words) {
    run(words, 0);
    sem_post(&idle);
    while (pause() < 0) continue;
    return NULL;
}

static void start_threads(long count, void *(*routine)(void *), char **words) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 19);
    for (pthread_t thread; count > 0; count--)
        if (pthread_create(&thread, &small, routine, words) != 0) exit(1);
}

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
    } else if (**words == 'b') {
        start_threads(count, run_in_thread, words + 2);
    } else if (**words == 'd') {
        sem_init(&idle, 0, 0);
        start_threads(count, run_and_stay, words + 2);
        while (count > 0) count -= sem_wait(&idle) == 0;
    } else {
        pid_t child = fork();
        if (child == 0) exit(!run(words + 2, 0));
        int status;
        if (waitpid(child, &status, 0) != child || status != 0) exit(1);
    }
    if (end == words + 1)
        for (int depth = 1; depth > 0; depth += (**end == '[') - (**end == ']')) end++;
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
