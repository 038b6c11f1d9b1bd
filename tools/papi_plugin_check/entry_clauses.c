/* A plugin as the component of a manifest entry: its state, its names and their changes. */
#include "clauses.h"
#include "sets.h"

#include <stdlib.h>
#include <string.h>

enum { LISTINGS = 6, NAMES_LOOKED_UP = 4096 };

/* ---- Events that appear and vanish ---- */

static void check_is_as_before(const papi_event_t *before, const papi_event_t *now) {
    if (before->id != now->id || before->kind != now->kind || before->data_type != now->data_type)
        broken("%s has another id, kind or data_type than in an earlier listing", now->name);
}

static void check_open_refuses_vanished(const struct event_list *listed, unsigned changes) {
    for (size_t i = 0; plugin.open && i < chosen.count; i++) {
        struct set set;
        if (event_list_find(listed, chosen.events[i].name) || !try_open_set(&set, i, 1)) continue;
        if (!is_change_announced_after(changes))
            broken("open takes %s, which has vanished", chosen.events[i].name);
        close_set(&set);
    }
}

/* Returns false if the events stayed the same throughout. */
static bool follow_listings(struct set *set, const struct event_list *first) {
    bool has_changed = false;
    unsigned changes = announced_changes();
    struct event_list earlier = list_events(NULL);
    for (int round = 0; round < LISTINGS; round++) {
        do_some_work();
        unsigned changes_now = announced_changes();
        struct event_list later = list_events(NULL);
        bool differs = !have_same_names(&earlier, &later);
        if (differs && !is_change_announced_after(changes))
            broken("its events changed, and it did not call host->events_changed");
        has_changed |= differs;
        /* With describe, a listing need give only names. */
        for (size_t i = 0; has_changed && !plugin.describe && i < later.count; i++) {
            const papi_event_t *before = event_list_find(first, later.events[i].name);
            if (before) check_is_as_before(before, &later.events[i]);
        }
        if (set) read_set(set);
        if (set) check_open_refuses_vanished(&later, changes_now);
        event_list_free(&earlier);
        earlier = later;
        changes = changes_now;
    }
    event_list_free(&earlier);
    return has_changed;
}

void check_changes(void) {
    start_plugin();
    struct event_list first = list_events(NULL);
    if (!follow_listings(NULL, &first)) not_used("its events did not change during the check");
    choose_events();
    struct set set;
    if (!try_open_set(&set, 0, chosen.count)) untried("no set stays open: %s", last_reason());
    start_set(&set);
    follow_listings(&set, &first);
    event_list_free(&first);
}

/* ---- State for each entry ---- */

void check_entries(void) {
    start_plugin();
    papi_host_t *first = host;
    if (!first->state) not_used("it leaves capabilities->state unset");
    choose_events();
    struct set set, other;
    open_set(&set);
    start_set(&set);
    read_set(&set);

    load_entry(SECOND_ENTRY);
    if (!init_plugin()) untried("it serves no second component here: %s", last_reason());
    if (host->state == first->state) broken("two entries got the same capabilities->state");
    struct event_list own = chosen;
    chosen = (struct event_list){0};
    struct event_list listed = list_events(NULL);
    if (find_event(&listed, own.events[0].name, &chosen) && !chosen.events[0].formula &&
        try_open_set(&other, 0, 1)) {
        count_once(&other);
        close_set(&other);
    }
    event_list_free(&listed);
    event_list_free(&chosen);
    finish_plugin();

    host = first;
    chosen = own;
    papi_sample_t samples[MAX_CHOSEN] = {0};
    if (!ATTEMPT(read, &set.shared, samples))
        broken("a second entry's fini ended the first one's counting: %s", last_reason());
    read_set(&set);
    close_set(&set);
    open_set(&set);
    count_once(&set);
    close_set(&set);
    finish_plugin();
}

/* ---- Names that need their prefix ---- */

static void start_through_library(void) {
    now_in("init");
    if (papillon_component_scope(FIRST_ENTRY) < 0)
        broken("it does not start in a thread that comes later, as a lazy plugin must: %s",
               last_reason());
}

static void check_name_leads_to(const char *name, int code, const char *remedy) {
    int found = 0;
    if (PAPI_event_name_to_code(name, &found) != PAPI_OK || found != code)
        broken("%s is not found without its prefix; %s", name, remedy);
}

static void check_names_of(int code, bool has_patterns) {
    char shown[PAPI_HUGE_STR_LEN];
    PAPI_event_info_t info;
    int found = 0;
    if (PAPI_get_event_info(code, &info) != PAPI_OK) return;
    size_t prefix = (size_t)snprintf(shown, sizeof shown, "%s:::", host->name);
    bool is_shown_bare = strncmp(info.symbol, shown, prefix) != 0;
    const char *bare = info.symbol + (is_shown_bare ? 0 : prefix);
    char *prefixed = tool_format("%s%s", shown, bare);
    bool is_known = PAPI_event_name_to_code(prefixed, &found) == PAPI_OK;
    free(prefixed);
    if (is_known && is_shown_bare)
        check_name_leads_to(bare, found, "users see it so, since the plugin gives cpu_names");
    if (is_known && has_patterns) check_name_leads_to(bare, found, "no pattern matches it");
}

/* This clause leaves the plugin to the library, once it has seen that the plugin works here. */
void check_prefix(void) {
    if (!unprefixed_names) not_used("--unprefixed-names was not given");
    start_plugin();
    finish_plugin();
    run_in_new_thread(start_through_library);
    now_in("list or describe");
    bool has_patterns = unprefixed_names[strspn(unprefixed_names, ", ")];
    int code = PAPI_NATIVE_MASK;
    for (int i = 0; i < NAMES_LOOKED_UP; i++) {
        if (PAPI_enum_cmp_event(&code, i ? PAPI_ENUM_EVENTS : PAPI_ENUM_FIRST, FIRST_ENTRY)) break;
        check_names_of(code, has_patterns);
    }
}
