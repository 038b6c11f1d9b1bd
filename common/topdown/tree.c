#include "common/topdown/tree.h"

#include "common/ascii.h"

#include <math.h>
#include <papillon.h>
#include <string.h>
#include <sys/param.h>

enum { FEWEST_ROOTS = 4, DEEPEST = 8 };

/* Where the vendor gives no thresholds, this is Intel's for a pipeline that is well used. */
static const double ENOUGH_RETIRING = 70;

/* ---- Order ---- */

void topdown_label(char label[TOPDOWN_LABEL_SIZE], const char *name) {
    snprintf(label, TOPDOWN_LABEL_SIZE, "%.*s", (int)strcspn(name, " "), name);
    for (; *label; label++)
        if (*label < ' ' || *label > '~') *label = '?';
}

/* Moves the nodes of one parent, with all below them, to the end of those that are shown. */
static void show_children(struct topdown *all, const char *pmu, const char *parent, int level) {
    for (size_t at = all->shown; level <= DEEPEST && at < all->count; at++) {
        struct topdown_node node = all->nodes[at];
        if (strcmp(node.parent, parent) != 0 || strcmp(node.pmu, pmu) != 0 || !*node.name) continue;
        memmove(all->nodes + all->shown + 1, all->nodes + all->shown,
                (at - all->shown) * sizeof node);
        topdown_label(node.label, node.name);
        node.level = level;
        all->nodes[all->shown++] = node;
        show_children(all, pmu, node.name, level + 1);
        at = all->shown - 1;
    }
}

static size_t count_roots(const struct topdown *all, const char *pmu) {
    size_t roots = 0;
    for (const struct topdown_node *node = all->nodes + all->shown; node < all->nodes + all->count;
         node++)
        roots += *node->name && !*node->parent && strcmp(node->pmu, pmu) == 0;
    return roots;
}

void topdown_arrange(struct topdown *all) {
    all->shown = 0;
    for (size_t at = 0; at < all->count; at++) {
        if (count_roots(all, all->nodes[at].pmu) < FEWEST_ROOTS) continue;
        show_children(all, all->nodes[at].pmu, "", 1);
        at = all->shown - 1;
    }
}

size_t topdown_tree_end(const struct topdown *all, size_t first) {
    size_t end = first;
    while (end < all->shown && strcmp(all->nodes[end].pmu, all->nodes[first].pmu) == 0) end++;
    return end;
}

/* A guarded division gives 0 where nothing ran. */
static bool has_values(const struct topdown *all, size_t first) {
    for (size_t i = first, end = topdown_tree_end(all, first); i < end; i++)
        if (all->nodes[i].value > 0) return true;
    return false;
}

bool topdown_has_news(const struct topdown *all, size_t first) {
    if (has_values(all, first)) return true;
    for (size_t other = 0; other < all->shown; other = topdown_tree_end(all, other))
        if (has_values(all, other)) return false;
    return first == 0;
}

/* ---- Judging ---- */

static void mark_thresholds(struct topdown *all, size_t first, size_t end) {
    const char *names[TOPDOWN_MOST_NODES];
    double values[TOPDOWN_MOST_NODES];
    for (size_t i = 0; i < all->count; i++)
        names[i] = all->nodes[i].name, values[i] = all->nodes[i].value;
    papillon_mute_errors();
    for (struct topdown_node *node = all->nodes + first; node < all->nodes + end; node++) {
        papillon_formula_t *formula = NULL;
        if (*node->threshold)
            papillon_formula_compile(node->threshold, names, all->count, &formula);
        node->is_over =
            !isnan(node->value) && papillon_formula_evaluate_strictly(formula, values) > 0;
        node->is_bottleneck = false;
        papillon_formula_free(formula);
    }
    papillon_unmute_errors();
}

/* Of the slots that retire, only those of heavy operations can be a loss. */
static bool is_useful(const struct topdown_node *node) {
    return ascii_equal(node->label + ascii_prefix(node->label, "tma_"), "retiring") ||
           ascii_contains(node->label, "light_operations");
}

/* Returns the largest loss among the nodes of a level from `first` on, up to the next higher node.
 * It must be over its threshold or, if it has none, be known to be the largest. */
static struct topdown_node *worst_of(struct topdown_node *first, const struct topdown_node *end,
                                     int level) {
    struct topdown_node *worst = NULL;
    bool has_unknown = false;
    for (struct topdown_node *node = first; node < end && node->level >= level; node++) {
        if (node->level > level || is_useful(node)) continue;
        has_unknown |= isnan(node->value);
        bool stands_out = *node->threshold ? node->is_over : node->value > 0;
        if (stands_out && (!worst || node->value > worst->value)) worst = node;
    }
    return worst && !*worst->threshold && has_unknown ? NULL : worst;
}

static size_t describe(char *sentence, size_t length, const char *before,
                       const struct topdown_node *node) {
    int added = snprintf(sentence + length, TOPDOWN_SENTENCE_SIZE - length, "%s%s (%.1f%%)", before,
                         node->label, node->value);
    return MIN(length + (size_t)added, TOPDOWN_SENTENCE_SIZE - sizeof ".");
}

/* Gives the nodes from level 1 down to the bottleneck, and returns their number. */
static size_t find_path(struct topdown_node *first, const struct topdown_node *end,
                        struct topdown_node *retiring, struct topdown_node *path[DEEPEST]) {
    struct topdown_node *node = worst_of(first, end, 1);
    if (node && !*node->threshold && retiring && retiring->value >= ENOUGH_RETIRING) return 0;
    if (!node && retiring && retiring->is_over && worst_of(retiring + 1, end, 2)) node = retiring;
    size_t count = 0;
    for (; node; node = worst_of(node + 1, end, node->level + 1)) path[count++] = node;
    return count;
}

const struct topdown_node *topdown_judge(struct topdown *all, size_t first,
                                         char sentence[TOPDOWN_SENTENCE_SIZE]) {
    size_t last = topdown_tree_end(all, first);
    mark_thresholds(all, first, last);
    struct topdown_node *end = all->nodes + last, *retiring = NULL, *path[DEEPEST];
    for (struct topdown_node *node = all->nodes + first; node < end; node++) {
        if (node->level != 1) continue;
        if (is_useful(node)) retiring = node;
        if (!isnan(node->value) && has_values(all, first)) continue;
        snprintf(sentence, TOPDOWN_SENTENCE_SIZE, "No bottleneck can be named, since %s %s.",
                 node->label,
                 node->share > 0
                     ? "has no value"
                     : "was never counted; its events need free counters, or a longer run");
        return NULL;
    }
    size_t count = find_path(all->nodes + first, end, retiring, path), length = 0;
    if (count == 0) length = (size_t)sprintf(sentence, "No bottleneck stands out");
    if (count == 0 && retiring) length = describe(sentence, length, " beside ", retiring);
    for (size_t i = count; i-- > 0;)
        length = describe(sentence, length,
                          i + 1 == count   ? "The bottleneck is "
                          : i + 2 == count ? ", under "
                          : i > 0          ? ", "
                                           : " and ",
                          path[i]);
    memcpy(sentence + length, ".", sizeof ".");
    if (count == 0) return NULL;
    path[count - 1]->is_bottleneck = true;
    return path[count - 1];
}
