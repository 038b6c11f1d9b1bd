#include "sets/options.h"

#include "base/error.h"
#include "base/library_state.h"
#include "sets/binding.h"
#include "sets/members.h"
#include "sets/table.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* Not PAPI's: papillon_count_from_exec and papillon_count_together. */
enum { FROM_EXEC = -1, TOGETHER = -2 };

static int known_domains(const struct component *component) {
    return component->capabilities.domains ? component->capabilities.domains : PAPI_DOM_ALL;
}

int component_domains(const struct component *component) {
    return known_domains(component) & ~component->capabilities.denied_domains;
}

int component_granularities(const struct component *component) {
    const int system = PAPI_GRN_SYS | PAPI_GRN_SYS_CPU;
    int scope = component_scope(component);
    if (scope == PAPILLON_SCOPE_NODE) return system;
    return (scope == PAPILLON_SCOPE_THREAD ? PAPI_GRN_THR : PAPI_GRN_PROC) |
           (component->capabilities.flags & PAPI_CAN_SYSTEM ? system : 0);
}

int choose_domain(const struct component *component, int wanted, int *chosen) {
    int known = known_domains(component);
    if (wanted != PAPI_DOM_ALL && (wanted == 0 || (wanted & ~known)))
        return failure(PAPI_EINVAL, "%s takes PAPI_DOM_ALL or domain bits within %#x, not %#x",
                       component->host.name, (unsigned)known, (unsigned)wanted);
    *chosen = wanted == PAPI_DOM_ALL ? component_domains(component) : wanted;
    return PAPI_OK;
}

int choose_granularity(const struct component *component, int wanted, int *chosen) {
    int available = component_granularities(component);
    if (wanted <= 0 || (wanted & (wanted - 1)) || !(wanted & available))
        return failure(PAPI_EINVAL,
                       "%s takes one granularity bit within %#x, not %#x; PAPI_INHERIT counts a "
                       "thread with those that it starts",
                       component->host.name, (unsigned)available, (unsigned)wanted);
    *chosen = wanted;
    return PAPI_OK;
}

static int need(const struct set *set, unsigned capability, const char *what) {
    if (set->component->capabilities.flags & capability) return PAPI_OK;
    return failure(PAPI_ECMP, "the %s component cannot %s", set->component->host.name, what);
}

static int need_unattached(const struct set *set) {
    if (set->options.thread || set->options.cpu >= 0)
        return failure(PAPI_EINVAL, "the event set is attached already; call PAPI_detach first");
    return PAPI_OK;
}

static int attach_to_thread(struct set *set, unsigned long id) {
    int result = need(set, PAPI_CAN_ATTACH, "attach to a thread");
    if (result == PAPI_OK) result = need_unattached(set);
    if (result != PAPI_OK) return result;
    if (id == 0 || id > INT_MAX || (kill((pid_t)id, 0) != 0 && errno == ESRCH))
        return failure(PAPI_EINVAL, "there is no process or thread %lu", id);
    set->options.thread = (int)id;
    return PAPI_OK;
}

static int attach_to_cpu(struct set *set, unsigned cpu) {
    int result = need(set, PAPI_CAN_SYSTEM, "attach to a CPU");
    if (result == PAPI_OK) result = need_unattached(set);
    if (result != PAPI_OK) return result;
    long count = sysconf(_SC_NPROCESSORS_CONF);
    if (cpu >= count)
        return failure(PAPI_EINVAL, "there is no CPU %u; they go from 0 to %ld", cpu, count - 1);
    set->options.cpu = (int)cpu;
    return PAPI_OK;
}

static int multiplex(struct set *set) {
    if (set->options.multiplex) return failure(PAPI_EINVAL, "the event set is multiplexed already");
    set->options.multiplex = true;
    if (set->component->capabilities.flags & PAPI_CAN_MULTIPLEX) return PAPI_OK;
    int result = component_find_out_counters(set->component);
    /* With no limit on its counters, a component has nothing to share out. */
    if (result != PAPI_OK || set->component->capabilities.counters == 0) return result;
    return need(set, PAPI_CAN_MULTIPLEX, "multiplex");
}

static int edit_options(struct set *set, int option, const PAPI_option_t *value) {
    struct set_options *options = &set->options;
    switch (option) {
    case PAPI_DOMAIN: return choose_domain(set->component, value->domain.domain, &options->domain);
    case PAPI_GRANUL:
        return choose_granularity(set->component, value->granularity.granularity,
                                  &options->granularity);
    case PAPI_ATTACH: return attach_to_thread(set, value->attach.tid);
    case PAPI_CPU_ATTACH: return attach_to_cpu(set, value->cpu.cpu_num);
    case PAPI_DETACH:
        if (!options->thread && options->cpu < 0)
            return failure(PAPI_EINVAL, "the event set is not attached");
        options->thread = 0;
        options->cpu = -1;
        options->from_exec = false;
        return PAPI_OK;
    case PAPI_INHERIT:
        options->inherit = value->inherit.inherit != PAPI_INHERIT_NONE;
        return options->inherit ? need(set, PAPI_CAN_INHERIT, "follow children") : PAPI_OK;
    case PAPI_MULTIPLEX: return multiplex(set);
    case TOGETHER: options->together = true; return PAPI_OK;
    default:
        options->from_exec = true;
        return options->thread ? PAPI_OK : failure(PAPI_EINVAL, "call PAPI_attach first");
    }
}

bool is_set_option(int option) {
    return option == PAPI_DOMAIN || option == PAPI_GRANUL || option == PAPI_ATTACH ||
           option == PAPI_CPU_ATTACH || option == PAPI_DETACH || option == PAPI_INHERIT ||
           option == PAPI_MULTIPLEX;
}

/* The other structs all begin with the handle. */
static int handle_in(int option, const PAPI_option_t *value) {
    if (option == PAPI_DOMAIN) return value->domain.eventset;
    return option == PAPI_GRANUL ? value->granularity.eventset : value->attach.eventset;
}

int set_option_change(int option, const PAPI_option_t *value) {
    struct set *set;
    int result = set_begin_edit(handle_in(option, value), &set);
    if (result != PAPI_OK) return result;
    struct set_options before = set->options;
    result = set_require_component(set);
    if (result == PAPI_OK) result = edit_options(set, option, value);
    if (result == PAPI_OK && set->member_count > 0)
        result = set_apply_edit(set, EDIT_CHANGES_OPTIONS);
    if (result != PAPI_OK) set->options = before;
    return library_leave(result);
}

int set_option_get(int option, PAPI_option_t *value) {
    struct set *set;
    int result = set_find(handle_in(option, value), &set);
    if (result != PAPI_OK) return result;
    const struct set_options *options = &set->options;
    switch (option) {
    case PAPI_DOMAIN: value->domain.domain = options->domain; return set_require_component(set);
    case PAPI_GRANUL:
        value->granularity.granularity = options->granularity;
        return set_require_component(set);
    case PAPI_INHERIT: value->inherit.inherit = options->inherit; return PAPI_OK;
    case PAPI_MULTIPLEX:
        value->multiplex.ns = value->multiplex.flags = 0;
        return options->multiplex;
    case PAPI_CPU_ATTACH:
        value->cpu.cpu_num = options->cpu > 0 ? (unsigned)options->cpu : 0;
        return set->component && options->cpu >= 0;
    default:
        value->attach.tid = (unsigned long)options->thread;
        return (options->thread != 0) == (option == PAPI_ATTACH);
    }
}

int PAPI_attach(int handle, unsigned long tid) {
    return set_option_change(PAPI_ATTACH, &(PAPI_option_t){.attach = {handle, tid}});
}

int PAPI_detach(int handle) {
    return set_option_change(PAPI_DETACH, &(PAPI_option_t){.attach = {handle, 0}});
}

int papillon_count_from_exec(int handle) {
    return set_option_change(FROM_EXEC, &(PAPI_option_t){.attach = {handle, 0}});
}

int papillon_count_together(int handle) {
    return set_option_change(TOGETHER, &(PAPI_option_t){.attach = {handle, 0}});
}

int PAPI_multiplex_init(void) { return PAPI_OK; }

int PAPI_set_multiplex(int handle) {
    return set_option_change(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex = {handle, 0, 0}});
}

/* Programs take the result for a truth value, as PAPI never gives an error here. */
int PAPI_get_multiplex(int handle) {
    return set_option_get(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex = {handle, 0, 0}}) > 0;
}
