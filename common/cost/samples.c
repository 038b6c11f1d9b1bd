#include "common/cost/samples.h"

#include <math.h>
#include <stdlib.h>

summary_t summarise(samples_t samples) {
    summary_t summary = {.least = samples.values[0], .most = samples.values[0]};
    double total = 0, squares = 0;
    for (size_t i = 0; i < samples.count; i++) {
        if (samples.values[i] < summary.least) summary.least = samples.values[i];
        if (samples.values[i] > summary.most) summary.most = samples.values[i];
        total += (double)samples.values[i];
    }
    summary.mean = total / (double)samples.count;
    for (size_t i = 0; i < samples.count; i++)
        squares += pow((double)samples.values[i] - summary.mean, 2);
    if (samples.count > 1) summary.deviation = sqrt(squares / (double)(samples.count - 1));
    return summary;
}

void put_summary(json_t *object, summary_t summary) {
    put_integer(object, "min", summary.least);
    put_integer(object, "max", summary.most);
    put_real(object, "mean", summary.mean);
    put_real(object, "deviation", summary.deviation);
}

static int compare(const void *one, const void *other) {
    long long left = *(const long long *)one, right = *(const long long *)other;
    return (left > right) - (left < right);
}

void sort_samples(samples_t samples) {
    qsort(samples.values, samples.count, sizeof *samples.values, compare);
}

long long percentile(samples_t samples, size_t percent) {
    size_t rank = (samples.count * percent + 99) / 100;
    return samples.values[rank ? rank - 1 : 0];
}
