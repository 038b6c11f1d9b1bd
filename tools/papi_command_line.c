#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/command/completion.h"
#include "common/command/diagnosis.h"
#include "common/command/json.h"
#include "common/command/tool.h"

static struct { bool as_unsigned, as_hexadecimal, json; } chosen;

static const option_t options[] = {
    {'u', "unsigned", NULL, "Print values as unsigned integers.", .flag = &chosen.as_unsigned},
    {'x', "hex", NULL, "Print values in hexadecimal.", .flag = &chosen.as_hexadecimal},
    JSON_OPTION(&chosen.json),
    {0}};

static const tool_t tool = {
    "papi_command_line",
    "count events over a small built-in workload",
    "EVENT...",
    "Counts the events, which may belong to several components, over a workload that touches 1000 "
    "fresh pages, makes 100 read calls of 4096 bytes, does 4 million floating-point operations and "
    "sleeps for a millisecond. It runs once for each component.\n"
    "An event that cannot be added is named with the reason. The others are still counted, but the "
    "exit status is 1.",
    .manual = "EXAMPLES\n"
              "  papi_command_line PAPI_TOT_INS PAPI_TOT_CYC\n"
              "  papi_command_line perf::PAGE-FAULTS syscalls:sys_enter_read io:::rchar\n"
              "SEE ALSO\n"
              "papi_avail(1), papi_native_avail(1), papi_stat(1)",
    .options = options,
    .complete_operand = complete_events};

enum { PAGES = 1000, READS = 100, READ_SIZE = 4096, ROUNDS = 2000000, SLEEP_US = 1000 };

/* One for each component. */
struct group {
    int set;
    size_t count;
    long long *values;
};

struct event {
    const char *name;
    int code;
    int component;          /* negative for an unknown name */
    const long long *value; /* NULL if the event was not added */
    char *obstacle;
};

struct workload {
    volatile char *pages;
    size_t page_size;
    int zeros;
    char buffer[READ_SIZE];
};

static void prepare(struct workload *work) {
    work->page_size = (size_t)sysconf(_SC_PAGESIZE);
    void *pages = mmap(NULL, PAGES * work->page_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) tool_fail("cannot map the workload's pages: %m");
    madvise(pages, PAGES * work->page_size, MADV_NOHUGEPAGE);
    work->pages = pages;
    work->zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
    if (work->zeros < 0) tool_fail("cannot open /dev/zero: %m");
}

static void perform(struct workload *work) {
    for (size_t i = 0; i < PAGES; i++) work->pages[i * work->page_size] = 1;
    for (int i = 0; i < READS; i++)
        if (read(work->zeros, work->buffer, READ_SIZE) < 0) tool_fail("cannot read /dev/zero: %m");
    volatile double sum = 1;
    for (int i = 0; i < ROUNDS; i++) sum = sum * 0.999 + 0.5;
    usleep(SLEEP_US);
}

static int add(struct event *event, struct group *groups) {
    event->component = -1;
    int result = PAPI_event_name_to_code(event->name, &event->code);
    if (result == PAPI_OK) result = event->component = PAPI_get_event_component(event->code);
    if (result < 0) return result;
    struct group *group = &groups[event->component];
    if (group->set == PAPI_NULL)
        tool_check(PAPI_create_eventset(&group->set), "cannot create an event set");
    result = PAPI_add_event(group->set, event->code);
    if (result == PAPI_OK) event->value = &group->values[group->count++];
    return result;
}

/* Each component has a run of its own, or `io` would count the others' reads as the workload's. */
static void measure(const struct group *group) {
    struct workload work = {0};
    prepare(&work);
    tool_check(PAPI_start(group->set), "cannot start counting");
    perform(&work);
    tool_check(PAPI_stop(group->set, group->values), "cannot read the counts");
}

struct reading {
    int data_type;
    double number, scale;
    const char *unit;
};

static struct reading reading_of(const struct event *event) {
    PAPI_event_info_t info;
    tool_check(PAPI_get_event_info(event->code, &info), "cannot describe %s", event->name);
    struct reading reading = {.data_type = info.data_type, .number = (double)*event->value};
    if (info.data_type == PAPI_DATATYPE_UINT64)
        reading.number = (double)(unsigned long long)*event->value;
    if (info.data_type == PAPI_DATATYPE_FP64) memcpy(&reading.number, event->value, sizeof(double));
    tool_check(papillon_event_scale(event->code, &reading.scale, &reading.unit),
               "cannot describe %s", event->name);
    return reading;
}

static void print_value(const struct event *event) {
    struct reading reading = reading_of(event);
    bool is_forced = chosen.as_hexadecimal || chosen.as_unsigned;
    int type = chosen.as_hexadecimal ? PAPI_DATATYPE_BIT64
               : chosen.as_unsigned  ? PAPI_DATATYPE_UINT64
                                     : reading.data_type;
    printf("%s : \t", event->name);
    switch (type) {
    case PAPI_DATATYPE_BIT64: printf("%#llX", *event->value); break;
    case PAPI_DATATYPE_UINT64: printf("%llu(u)", *event->value); break;
    case PAPI_DATATYPE_FP64: printf("%.3f", reading.number); break;
    default: printf("%lld", *event->value);
    }
    if (is_forced)
        putchar('\n');
    else if (reading.scale == 1)
        printf(" %s\n", reading.unit);
    else
        printf(" (%.9g%s%s)\n", reading.number * reading.scale, *reading.unit ? " " : "",
               reading.unit);
}

static void print_report(const struct event *events, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (events[i].value)
            printf("Successfully added: %s\n", events[i].name);
        else
            printf("Failed adding: %s\nbecause: %s\n", events[i].name, events[i].obstacle);
    }
    putchar('\n');
    for (size_t i = 0; i < count; i++)
        if (events[i].value) print_value(&events[i]);
    puts("\n----------------------------------");
}

static void put_value(json_t *object, const struct event *event) {
    put_text(object, "name", event->name);
    if (!event->value) {
        put_text(object, "reason", event->obstacle);
        return;
    }
    struct reading reading = reading_of(event);
    /* Jansson's integers are signed. */
    bool is_huge = reading.data_type == PAPI_DATATYPE_UINT64 && *event->value < 0;
    if (reading.data_type == PAPI_DATATYPE_FP64 || is_huge)
        put_real(object, "value", reading.number);
    else
        put_integer(object, "value", *event->value);
    put_real(object, "scale", reading.scale);
    put_text(object, "units", reading.unit);
}

static void print_json(const struct event *events, size_t count) {
    json_t *document = new_document(), *array = put_array(document, "events");
    for (size_t i = 0; i < count; i++) put_value(put_object(array, NULL), &events[i]);
    print_document(document, stdout);
}

static void explain_failures(const struct event *events, size_t count, size_t added) {
    tool_fail_later("%zu of %zu events could not be added", count - added, count);
    for (int component = 0; component < PAPI_num_components(); component++) {
        size_t i = 0;
        while (i < count && (events[i].value || events[i].component != component)) i++;
        if (i < count) print_diagnosis(stderr, component);
    }
}

int main(int argc, char **argv) {
    char **names = tool_begin(&tool, argc, argv);
    size_t count = (size_t)(argv + argc - names), added = 0;
    if (count == 0) tool_usage("name at least one event, such as perf::PAGE-FAULTS");
    tool_start_library();

    int components = tool_check(PAPI_num_components(), "cannot count the components");
    struct group *groups = tool_allocate((size_t)components, sizeof *groups);
    for (int i = 0; i < components; i++)
        groups[i] = (struct group){PAPI_NULL, 0, tool_allocate(count, sizeof(long long))};
    struct event *events = tool_allocate(count, sizeof *events);
    for (size_t i = 0; i < count; i++) {
        events[i].name = names[i];
        int result = add(&events[i], groups);
        if (result == PAPI_OK)
            added++;
        else
            events[i].obstacle = tool_format("%s", tool_reason(result));
    }

    for (int i = 0; i < components; i++)
        if (groups[i].count) measure(&groups[i]);
    (chosen.json ? print_json : print_report)(events, count);
    if (added < count) explain_failures(events, count, added);

    for (size_t i = 0; i < count; i++) free(events[i].obstacle);
    for (int i = 0; i < components; i++) free(groups[i].values);
    free(events);
    free(groups);
    return 0;
}
