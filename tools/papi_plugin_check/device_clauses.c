/* A plugin that waits for a device, has one session on it, or describes it. */
#include "clauses.h"
#include "common/ascii.h"
#include "resources.h"
#include "sets.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>

enum { ROUNDS = 20 };

/* ---- Reads that may block ---- */

static void do_nothing(__attribute__((unused)) int number) {}

/* Such a plugin is never called from a handler, but a profiler's signals still interrupt it. */
void check_blocking(void) {
    start_plugin();
    if (!may_block_in_read()) not_used("it does not claim PAPI_CAN_BLOCK_IN_READ");
    if (capabilities.flags & PAPI_CAN_OVERFLOW)
        broken("it claims PAPI_CAN_OVERFLOW, but events whose read may block cannot overflow");
    choose_events();
    struct set set;
    open_set(&set);
    start_set(&set);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        papi_sample_t samples[MAX_CHOSEN] = {0};
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20 + 10 * round}, NULL);
        if (!ATTEMPT(read, &set.shared, samples))
            broken("read failed while signals arrived: %s; wait again after EINTR", last_reason());
    }
}

/* ---- Checking without the device ---- */

static bool passes_check(size_t count) {
    struct set request;
    prepare_set(&request, 0, count);
    return ATTEMPT(check, &request.shared);
}

/* Adds listed events for as long as they fit, to come to the device's limit. */
static void check_agrees_with_open(void) {
    struct event_list events = described_events();
    event_list_free(&chosen);
    for (size_t i = 0; i < events.count && chosen.count < MAX_CHOSEN; i++) {
        const papi_event_t *event = &events.events[i];
        if (event->formula || event_list_find(&chosen, event->name)) continue;
        event_list_add(&chosen, event);
        struct set set;
        bool passes = passes_check(chosen.count), opens = try_open_set(&set, 0, chosen.count);
        if (opens && !passes) broken("check refuses to add %s, and open takes it", event->name);
        if (passes && !opens && (last_status() == PAPI_ECNFLCT || last_status() == PAPI_ECOUNT))
            broken("check lets %s be added, and open refuses: %s", event->name, last_reason());
        if (opens) close_set(&set);
        if (!opens) event_list_drop_last(&chosen);
    }
    event_list_free(&events);
}

static void check_once(void) { passes_check(chosen.count); }

void check_checking(void) {
    start_plugin();
    if (!plugin.check) not_used("it has no check");
    choose_events();
    struct set set;
    if (!passes_check(chosen.count)) broken("check refuses what open takes: %s", last_reason());
    check_rounds_take_nothing(check_once, ROUNDS, "check");
    if (!try_open_set(&set, 0, chosen.count))
        broken("open fails after check, which must not take the device: %s", last_reason());
    start_set(&set);
    read_set(&set);
    if (!passes_check(chosen.count))
        broken("check fails while a set runs, so it needs the device: %s", last_reason());
    read_set(&set);
    close_set(&set);
    check_agrees_with_open();
}

/* ---- One session for all threads ---- */

static struct set session;

static void open_session(void) { open_set(&session); }
static void start_session(void) { start_set(&session); }
static void read_session(void) { read_set(&session); }
static void stop_session(void) { PERFORM(stop, &session.shared); }
static void close_session(void) { close_set(&session); }

void check_sharing(void) {
    static void (*const steps[])(void) = {open_session,  start_session, read_session, stop_session,
                                          start_session, read_session,  close_session};
    start_plugin();
    if (!(capabilities.flags & PAPI_CAN_SHARE)) not_used("it does not claim PAPI_CAN_SHARE");
    if (capabilities.flags & PAPI_CAN_THREAD)
        broken("it claims PAPI_CAN_THREAD, but the events of a shared session belong to no thread");
    choose_events();
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < COUNT_OF(steps); i++) run_in_new_thread(steps[i]);
}

/* ---- Device queries ---- */

static const struct device_type {
    const char *name;
    PAPI_dev_attr_e name_attribute;
} device_types[] = {[PAPI_DEV_TYPE_ID__CPU] = {"cpu", PAPI_DEV_ATTR__CPU_CHAR_NAME},
                    [PAPI_DEV_TYPE_ID__CUDA] = {"nvidia_gpu", PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME},
                    [PAPI_DEV_TYPE_ID__ROCM] = {"amd_gpu", PAPI_DEV_ATTR__ROCM_CHAR_DEVICE_NAME}};

enum { NO_ATTRIBUTE = 100000 };

static void check_type_gives_text(int type, PAPI_dev_type_attr_e attribute, const char *what) {
    const char *text = NULL;
    PERFORM(device_type_attribute, type, attribute, &text);
    if (!text || !*text) broken("it gives no %s for the type %s", what, device_types[type].name);
}

static void check_device_type(int type) {
    const struct device_type *own = &device_types[type];
    int id = -1, count = -1;
    PERFORM(device_type_attribute, type, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, &id);
    PERFORM(device_type_attribute, type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count);
    if (id != type) broken("it gives the id %d for the type %s, not %d", id, own->name, type);
    if (count < 0) broken("it gives no count for the type %s", own->name);
    check_type_gives_text(type, PAPI_DEV_TYPE_ATTR__CHAR_NAME, "name");
    check_type_gives_text(type, PAPI_DEV_TYPE_ATTR__CHAR_STATUS, "status");
    const char *name = NULL;
    for (int device = 0; device < count; device++, name = NULL) {
        PERFORM(device_attribute, type, device, own->name_attribute, &name);
        if (!name) broken("it gives no name for %s %d", own->name, device);
    }
    if (ATTEMPT(device_attribute, type, count, own->name_attribute, &name) ||
        ATTEMPT(device_attribute, type, -1, own->name_attribute, &name))
        broken("it counts %d of the type %s, and describes a device beyond them", count, own->name);
    if (ATTEMPT(device_type_attribute, type, (PAPI_dev_type_attr_e)NO_ATTRIBUTE, &name) ||
        ATTEMPT(device_attribute, type, 0, (PAPI_dev_attr_e)NO_ATTRIBUTE, &name))
        broken("it answers for an attribute that does not exist");
}

void check_devices(void) {
    start_plugin();
    bool has_both = plugin.device_type_attribute && plugin.device_attribute;
    if (!has_both && (plugin.device_type_attribute || plugin.device_attribute || owned_devices))
        broken("to describe devices it needs both device_type_attribute and device_attribute");
    if (!has_both) not_used("it describes no devices");
    if (!owned_devices) untried("name the types of device that it describes with --devices");
    for (int type = 0; type < (int)COUNT_OF(device_types); type++)
        if (ascii_contains(owned_devices, device_types[type].name)) check_device_type(type);
}
