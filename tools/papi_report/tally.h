/* One region's values in every column, for one thread, rank or node, and their spread over many. */
#ifndef TOOLS_PAPI_REPORT_TALLY_H
#define TOOLS_PAPI_REPORT_TALLY_H

#include <stddef.h>
#include <stdint.h>

/* A level has no exclusive value, and keeps its peak there. */
enum side { INCLUSIVE, EXCLUSIVE, SIDES, PEAK = EXCLUSIVE };

struct amount {
    double value[SIDES]; /* NAN for none */
    double nanoseconds;  /* for how long the thread that stands for it watched */
    double share;        /* the least share of the time that it counted */
};

/* Later files may add columns, in which these then have no value. */
struct amounts {
    size_t width;
    struct amount in[];
};

/* Takes NULL too. New columns have no value. */
struct amounts *amounts_widen(struct amounts *amounts, size_t width);
struct amounts *amounts_copy(const struct amounts *amounts);

struct spread {
    long double sum;
    double lowest, highest;
    uint32_t count;      /* NAN is never counted in */
    uint32_t highest_at; /* a position in the run's places */
};

/* Begins as zeros. It keeps the first values as they are, in a sixth of the room of their spreads,
 * since a run with very many regions mostly has each in one thread. */
struct tally {
    double (*sole)[SIDES];
    struct spread (*spreads)[SIDES];
    uint32_t width, sole_at;
};

void tally_add(struct tally *tally, const struct amounts *amounts, uint32_t place);
struct spread tally_spread(const struct tally *tally, size_t column, enum side side);
void tally_free(struct tally *tally);

#endif
