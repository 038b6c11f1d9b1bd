#include "clauses.h"
#include "common/ascii.h"
#include "sets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct clause {
    const char *name;
    void (*check)(void);
    const char *demand;
    bool is_needed; /* by the ones that follow */
} clauses[] = {
    {"abi", load_plugin, "loads, knows its options and imports nothing from libpapi", true},
    {"init", check_init, "starts again after fini, and explains a failure", true},
    {"listing", check_listing, "lists valid, distinct events, the same each time", false},
    {"open", check_opening, "opens, extends and closes sets that leave each other alone", false},
    {"restart", check_restart, "keeps its totals over any number of starts and stops", false},
    {"reads", check_reads, "reads every event, with no side effect and no allocation", false},
    {"signals", check_signals, "can be read from a signal handler", false},
    {"threads", check_threads, "serves several threads at once", false},
    {"fork", check_fork, "lets a forked child close a set without harm to the parent", false},
    {"leaks", check_leaks, "gives back memory, descriptors, mappings and threads", false},
    {"blocking", check_blocking, "waits on when a signal interrupts its read", false},
    {"intervals", check_intervals, "keeps each set's extremes until begin_interval", false},
    {"levels", check_levels, "gives each level, or marks it as unavailable", false},
    {"check", check_checking, "says what open would say, without taking the device", false},
    {"sharing", check_sharing, "has a session that any thread can take over", false},
    {"scopes", check_scopes, "gives valid scopes, and the same devices in each process", false},
    {"changes", check_changes, "announces events that appear or vanish, and reads on", false},
    {"entries", check_entries, "serves two components that leave each other alone", false},
    {"prefix", check_prefix, "starts late, and has the names that its patterns cover", false},
    {"devices", check_devices, "describes its devices, and refuses others", false},
};

static text_list_t named_clauses;
static double timeout = 10;
static bool is_strict;

static const option_t options[] = {
    {'o', "option", "KEY=VALUE",
     "Give the plugin an option, as a manifest would. Repeat a key to make a list.",
     .list = &plugin_options},
    {'e', "event", "NAME",
     "Count this event, named without its component. May be repeated. By default up to four listed "
     "events are chosen.",
     .list = &wanted_events},
    {0, "unprefixed-names", "PATTERNS",
     "Give the value of the manifest's key unprefixed_names, with commas between the patterns. An "
     "empty text stands for [].",
     .text = &unprefixed_names},
    {0, "devices", "TYPES", "Give the value of the manifest's key devices, such as nvidia_gpu.",
     .text = &owned_devices},
    {'c', "clause", "NAME", "Check only this clause. May be repeated.", .list = &named_clauses},
    {'t', "timeout", "SECONDS", "Allow each clause this long; 10 by default.", .real = &timeout,
     .lowest = 0.01, .highest = 86400},
    {0, "strict", NULL, "Fail if a clause cannot be tried on this machine.", .flag = &is_strict},
    {0}};

static const tool_t tool = {
    "papi_plugin_check",
    "check a component plugin against its contract",
    .operands = "FILE.so",
    .description =
        "Runs a plugin through the contract of papi_plugin.h and says which clauses it breaks. "
        "The plugin gets the library's own loader and services. Each "
        "clause runs in a process of its own, so a crash or a hang is reported like any other "
        "fault. A plugin that finds no hardware here and says so has not failed.\n"
        "The clauses are abi, init, listing, open, restart, reads, signals, threads, fork and "
        "leaks. These are for optional features, and are shown as unused if the plugin does "
        "without: blocking, intervals, levels, check, sharing, scopes, changes, entries, prefix "
        "and devices.",
    .manual =
        "EXIT STATUS\n"
        "0 if no clause is broken, 1 if one is, and 2 for a mistake on the command line.\n"
        "LIMITS\n"
        "It cannot tell whether a count is the right one. It never calls write, and does not "
        "try overflow, attaching, inheritance or multiplexing. It cannot make a sensor sleep or "
        "an event vanish, and judges only what happens while it runs.\n"
        "EXAMPLES\n"
        "  papi_plugin_check example.so\n"
        "  papi_plugin_check -o children=yes -e minor_faults example.so",
    .options = options,
    .failure_status = 2};

static const struct clause *clause_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        if (ascii_equal(name, clauses[i].name)) return &clauses[i];
    tool_usage("there is no clause '%s'", name);
}

static bool is_wanted(const struct clause *clause) {
    bool is_named = false;
    for (size_t i = 0; i < named_clauses.count; i++)
        is_named |= clause_named(named_clauses.items[i]) == clause;
    return is_named || !named_clauses.count;
}

static void check_command_line(char **operands) {
    if (!operands[0] || operands[1]) tool_usage("name one plugin, such as example.so");
    for (size_t i = 0; i < plugin_options.count; i++)
        if (!strchr(plugin_options.items[i], '='))
            tool_usage("an option is KEY=VALUE, not '%s'", plugin_options.items[i]);
    if (wanted_events.count > MAX_CHOSEN) tool_usage("name %d events at most", MAX_CHOSEN);
}

int main(int argc, char **argv) {
    char **operands = tool_begin(&tool, argc, argv);
    check_command_line(operands);
    plugin_path = realpath(operands[0], NULL);
    if (!plugin_path) tool_fail("%s: %s", operands[0], strerror(errno));
    use_manifest();

    static const char *const labels[] = {[VERDICT_KEPT] = "ok",
                                         [VERDICT_BROKEN] = "FAILED",
                                         [VERDICT_UNTRIED] = "untried",
                                         [VERDICT_UNUSED] = "unused"};
    int wanted = 0, kept = 0, failed = 0;
    bool can_go_on = true;
    for (const struct clause *clause = clauses; clause < clauses + COUNT_OF(clauses); clause++) {
        wanted += is_wanted(clause);
        if (!is_wanted(clause) || !can_go_on) continue;
        struct outcome outcome = run_trial(clause->check, timeout);
        bool is_kept = outcome.verdict == VERDICT_KEPT;
        printf("%-7s %-9s %s\n", labels[outcome.verdict], clause->name,
               is_kept ? clause->demand : outcome.message);
        kept += is_kept;
        wanted -= outcome.verdict == VERDICT_UNUSED;
        failed += outcome.verdict == VERDICT_BROKEN;
        can_go_on = is_kept || !clause->is_needed;
    }
    printf("%s: %d kept, %d broken, %d untried\n", operands[0], kept, failed,
           wanted - kept - failed);
    return failed > 0 || (is_strict && kept < wanted);
}
