/* A program that knows only NVTX. Its argument chooses the ranges, whose work is page faults. */
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void fault(size_t pages) {
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, pages * size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, pages * size, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++) memory[i * size] = 1;
}

static int push_in(nvtxDomainHandle_t domain, const char *text) {
    return nvtxDomainRangePushEx(
        domain,
        &(nvtxEventAttributes_t){.version = NVTX_VERSION,
                                 .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                 .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
                                 .message.registered = nvtxDomainRegisterStringA(domain, text)});
}

static void *work(void *unused) {
    nvtxRangePushA("worker");
    fault(400);
    nvtxRangePop();
    return unused;
}

static void *end_range(void *id) {
    nvtxRangeEnd(*(nvtxRangeId_t *)id);
    return NULL;
}

static void in_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, function, argument);
    pthread_join(thread, NULL);
}

static void nest(void) {
    printf("%d ", nvtxRangePushA("outer"));
    fault(100);
    for (int i = 0; i < 2; i++) {
        printf("%d ", nvtxRangePushW(L"caf\u00e9"));
        fault(1000);
        printf("%d ", nvtxRangePop());
    }
    in_thread(work, NULL);
    printf("%d ", nvtxRangePop());
    printf("%d\n", nvtxRangePop());
}

static void overlap(void) {
    push_in(nvtxDomainCreateA("io"), "load");
    fault(100);
    nvtxRangePushA("solve");
    nvtxRangeId_t id = nvtxRangeStartA("wait");
    fault(1000);
    nvtxDomainRangePop(nvtxDomainCreateW(L"io"));
    fault(2000);
    nvtxRangePop();
    fault(4000);
    nvtxRangeEnd(id);
    nvtxRangeEnd(id);
}

static void hand_over(void) {
    nvtxRangeId_t id = nvtxRangeStartA("handed");
    fault(100);
    in_thread(end_range, &id);
    work(NULL);
}

static void fork_inside(void) {
    nvtxRangePushA("parent");
    pid_t child = fork();
    if (child == 0) work(NULL);
    if (child > 0) wait(NULL);
    nvtxRangePop();
}

int main(int argc, char **argv) {
    const char *choice = argc > 1 ? argv[1] : "";
    if (strcmp(choice, "nest") == 0) nest();
    if (strcmp(choice, "overlap") == 0) overlap();
    if (strcmp(choice, "hand-over") == 0) hand_over();
    if (strcmp(choice, "fork") == 0) fork_inside();
    return argc > 2 ? 3 : 0;
}
