#include "papi_stat/numbers.h"

#include "common/command/tool.h"

#include <string.h>

static size_t place_of(const struct numbers *numbers, int number) {
    size_t low = 0;
    for (size_t high = numbers->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (numbers->items[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool numbers_have(const struct numbers *numbers, int number) {
    size_t at = place_of(numbers, number);
    return at < numbers->count && numbers->items[at] == number;
}

void numbers_add(struct numbers *numbers, int number) {
    if (numbers_have(numbers, number)) return;
    size_t at = place_of(numbers, number);
    int *items = numbers->items = tool_resize(numbers->items, numbers->count + 1, sizeof *items);
    memmove(items + at + 1, items + at, (numbers->count++ - at) * sizeof *items);
    items[at] = number;
}

char *numbers_text(const struct numbers *numbers, bool has_ranges) {
    enum { MOST_BYTES_EACH = sizeof ",2147483647" };
    char *text = tool_allocate(numbers->count + 1, MOST_BYTES_EACH), *end = text;
    const int *items = numbers->items;
    for (size_t i = 0; i < numbers->count; i++) {
        bool follows = has_ranges && i > 0 && items[i - 1] == items[i] - 1;
        if (follows && i + 1 < numbers->count && items[i + 1] - 1 == items[i]) continue;
        end += snprintf(end, MOST_BYTES_EACH, "%s%d", follows ? "-" : i ? "," : "", items[i]);
    }
    return text;
}
