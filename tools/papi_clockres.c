#include "common/command/text.h"
#include "common/command/tool.h"
#include "common/cost/samples.h"

enum { STEPS = 100000 };

static bool json;
static const option_t options[] = {JSON_OPTION(&json), {0}};

static const tool_t tool = {
    "papi_clockres", "measure the timers' latency and resolution",
    .description = "Calls each timer 100000 times, and prints statistics of the steps between "
                   "calls in the timer's own unit. Each timer's last line gives its latency, which "
                   "is the mean step, and its resolution, which is the least step that was not 0. "
                   "'<' says that no step was 0, so that the resolution may be finer.",
    .manual = "SEE ALSO\n"
              "papi_cost(1)",
    .options = options};

#define TIMER(function)                                                                            \
    { #function, function }

static const struct timer {
    const char *name;
    long long (*read)(void);
} timers[] = {TIMER(PAPI_get_real_cyc), TIMER(PAPI_get_real_usec), TIMER(PAPI_get_virt_cyc),
              TIMER(PAPI_get_virt_usec)};

static void measure(const struct timer *timer, json_t *array) {
    static long long steps[STEPS + 1];
    /* The first round only brings the pages in. */
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i <= STEPS; i++) steps[i] = timer->read();
    size_t ticks = 0;
    long long least_tick = LLONG_MAX;
    for (size_t i = 0; i < STEPS; i++) {
        steps[i] = steps[i + 1] - steps[i];
        ticks += steps[i] != 0;
        if (steps[i] > 0 && steps[i] < least_tick) least_tick = steps[i];
    }
    summary_t summary = summarise((samples_t){steps, STEPS});
    if (summary.least < 0) tool_fail_later("%s ran backwards", timer->name);
    if (ticks == 0) {
        tool_fail_later("%s did not advance in %d calls", timer->name, STEPS);
        return;
    }
    double resolution = (double)least_tick;
    if (array) {
        json_t *object = put_object(array, NULL);
        put_text(object, "name", timer->name);
        put_summary(object, summary);
        put(object, "resolution", ticks < STEPS ? json_real(resolution) : json_null());
        return;
    }
    printf("%s: min %.3f  max %.3f \n%19saverage %.3f std %.3f\n%s : %7.3f   %c%7.3f\n",
           timer->name, (double)summary.least, (double)summary.most, "", summary.mean,
           summary.deviation, timer->name, summary.mean, ticks < STEPS ? ' ' : '<', resolution);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    tool_start_library();
    json_t *document = json ? new_document() : NULL;
    json_t *array = document ? put_array(document, "timers") : NULL;
    if (!document) {
        puts("Printing Clock latency and resolution.");
        print_rule('-', 47);
    }
    for (size_t i = 0; i < COUNT_OF(timers); i++) measure(&timers[i], array);
    if (document) print_document(document, stdout);
    return 0;
}
