/* many_threads KIND COUNT PAGES: a process that is hard to attach to. It prints a line when it is
 * ready, and waits for the end of its input. Then each of COUNT threads touches PAGES pages.
 * KIND is `still`, `headless` if its first thread has ended by then, or `churning` if short threads
 * come and go all the time. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static long pages, working;

static void *work(void *unused) {
    char byte;
    while (read(STDIN_FILENO, &byte, 1) > 0) continue;
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    for (long i = 0; i < pages; i++) {
        volatile char *page =
            mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *page = 1;
    }
    if (__atomic_sub_fetch(&working, 1, __ATOMIC_SEQ_CST) == 0) _exit(0);
    return unused;
}

static void *nap(void *unused) {
    usleep(200);
    return unused;
}

static void *churn(void *unused) {
    for (pthread_t thread; pthread_create(&thread, NULL, nap, NULL) == 0;)
        pthread_join(thread, NULL);
    return unused;
}

static void *announce_after(void *first) {
    pthread_join(*(pthread_t *)first, NULL);
    dprintf(STDOUT_FILENO, "ready\n");
    return NULL;
}

int main(int count, char **arguments) {
    static pthread_t first;
    if (count != 4) return 2;
    long threads = working = strtol(arguments[2], NULL, 10);
    pages = strtol(arguments[3], NULL, 10);
    pthread_t thread;
    pthread_attr_t detached;
    pthread_attr_init(&detached);
    pthread_attr_setdetachstate(&detached, PTHREAD_CREATE_DETACHED);
    for (long i = 0; i < threads; i++)
        if (pthread_create(&thread, &detached, work, NULL) != 0) return 1;
    for (int i = 0; i < 4 && strcmp(arguments[1], "churning") == 0; i++)
        pthread_create(&thread, &detached, churn, NULL);
    if (strcmp(arguments[1], "headless") == 0) {
        first = pthread_self();
        pthread_create(&thread, &detached, announce_after, &first);
        pthread_exit(NULL);
    }
    dprintf(STDOUT_FILENO, "ready\n");
    for (;;) pause();
}
