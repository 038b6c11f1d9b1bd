/* The topdown tree of one command or region: its order, its thresholds and its bottleneck. */
#ifndef COMMON_TOPDOWN_TREE_H
#define COMMON_TOPDOWN_TREE_H

#include "common/json/json.h"

#include <stdbool.h>
#include <stdio.h>

enum { TOPDOWN_MOST_NODES = 1024, TOPDOWN_LABEL_SIZE = 64, TOPDOWN_SENTENCE_SIZE = 1024 };

struct topdown_node {
    /* The caller's. The texts may be "", and may come from a file. */
    const char *name, *parent;
    const char *threshold; /* a formula over the nodes' names */
    const char *pmu;       /* a hybrid CPU has a tree for each kind of core */
    const void *source;
    double value; /* in percent, or NAN */
    double share; /* of the time that its events counted */

    /* From topdown_arrange. */
    char label[TOPDOWN_LABEL_SIZE]; /* the name in printable ASCII, without the kind of core */
    int level;
    /* From topdown_judge. */
    bool is_over, is_bottleneck;
};

struct topdown {
    struct topdown_node *nodes;
    size_t count; /* at most TOPDOWN_MOST_NODES */
    size_t shown; /* the first so many */
};

/* Puts the trees one after another, with each node before its children. What lacks an ancestor, or
 * a part of level 1, is not shown. */
void topdown_arrange(struct topdown *all);

/* Returns the end of the tree that begins at `first`. */
size_t topdown_tree_end(const struct topdown *all, size_t first);

/* Whether to show the tree that begins at `first`: that of a kind of core that was not used says
 * nothing, if another does. */
bool topdown_has_news(const struct topdown *all, size_t first);

/* Marks that tree's nodes by their values, and says what they show. Returns the bottleneck or NULL.
 */
const struct topdown_node *topdown_judge(struct topdown *all, size_t first,
                                         char sentence[TOPDOWN_SENTENCE_SIZE]);

/* Judges and prints each tree for a terminal. */
void topdown_print(FILE *stream, struct topdown *all);
/* Likewise as the member "topdown" of an object, if there is any. */
void topdown_write_json(struct json *json, struct topdown *all);

/* Gives a name's first word in printable ASCII. */
void topdown_label(char label[TOPDOWN_LABEL_SIZE], const char *name);

#endif
