/* Cutting one line of an event file into fields, in place. */
#ifndef CORE_DEFINITIONS_FIELDS_H
#define CORE_DEFINITIONS_FIELDS_H

struct fields {
    char *rest;
    /* The comma, semicolon or tab that ended the first field; 0 until then. */
    char separator;
};

/* Where a field that has no quotes may hold separators. */
enum field_kind {
    FIELD_PLAIN,   /* nowhere */
    FIELD_FORMULA, /* inside brackets */
    FIELD_TERM     /* inside pmu/.../ */
};

/* Gives the next field, without its quotes and the spaces around it; "" past the end. */
int fields_next(struct fields *fields, enum field_kind kind, char **field);

#endif
