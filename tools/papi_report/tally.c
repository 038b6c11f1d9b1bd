#include "papi_report/tally.h"

#include "common/command/tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t size_of_amounts(size_t width) {
    return sizeof(struct amounts) + width * sizeof(struct amount);
}

struct amounts *amounts_widen(struct amounts *amounts, size_t width) {
    size_t had = amounts ? amounts->width : 0;
    if (amounts && had >= width) return amounts;
    amounts = tool_resize(amounts, size_of_amounts(width), 1);
    amounts->width = width;
    while (had < width) amounts->in[had++] = (struct amount){{NAN, NAN}, 0, 1};
    return amounts;
}

struct amounts *amounts_copy(const struct amounts *amounts) {
    size_t size = size_of_amounts(amounts->width);
    return memcpy(tool_resize(NULL, size, 1), amounts, size);
}

static void spread_add(struct spread *spread, double value, uint32_t place) {
    if (!isfinite(value)) return;
    if (spread->count == 0 || value < spread->lowest) spread->lowest = value;
    if (spread->count == 0 || value > spread->highest) {
        spread->highest = value;
        spread->highest_at = place;
    }
    spread->sum += value;
    spread->count++;
}

struct spread tally_spread(const struct tally *tally, size_t column, enum side side) {
    struct spread spread = {0};
    if (column >= tally->width) return spread;
    if (tally->spreads) return tally->spreads[column][side];
    spread_add(&spread, tally->sole[column][side], tally->sole_at);
    return spread;
}

static void make_spreads(struct tally *tally, size_t width) {
    struct spread(*spreads)[SIDES] = tool_allocate(width, sizeof *spreads);
    for (size_t i = 0; i < tally->width; i++)
        for (enum side side = 0; side < SIDES; side++)
            spreads[i][side] = tally_spread(tally, i, side);
    tally_free(tally);
    tally->sole = NULL;
    tally->spreads = spreads;
    tally->width = (uint32_t)width;
}

void tally_add(struct tally *tally, const struct amounts *amounts, uint32_t place) {
    size_t width = amounts->width;
    if (tally->width == 0) {
        *tally = (struct tally){tool_resize(NULL, width, sizeof *tally->sole), NULL,
                                (uint32_t)width, place};
        for (size_t i = 0; i < width; i++)
            memcpy(tally->sole[i], amounts->in[i].value, sizeof *tally->sole);
        return;
    }
    if (!tally->spreads || tally->width < width)
        make_spreads(tally, width > tally->width ? width : tally->width);
    for (size_t i = 0; i < width; i++)
        for (enum side side = 0; side < SIDES; side++)
            spread_add(&tally->spreads[i][side], amounts->in[i].value[side], place);
}

void tally_free(struct tally *tally) {
    free(tally->sole);
    free(tally->spreads);
}
