/* From a name as users write it to its rows in a table. These all find one event:
 *
 *     uops_issued.any:c=2:u    UOPS_ISSUED:ANY:u:c=2    uops_issued.any/cmask=2/u
 *     cpu/uops_issued.any,cmask=2/u */
#ifndef COMMON_EVENT_TABLES_NAMES_H
#define COMMON_EVENT_TABLES_NAMES_H

#include "common/event_tables/events.h"

enum { VENDOR_MAX_ROWS = 6, VENDOR_NAME_SIZE = 1024, VENDOR_ROW_SIZE = 3072 };

typedef struct {
    size_t count; /* 0 if the table has no such event */
    vendor_event_t rows[VENDOR_MAX_ROWS];
    bool lacks_mask; /* the name is only what precedes the dot in some events' names */

    /* The rest of the name. */
    char pmu[VENDOR_NAME_SIZE];       /* as written before a slash, or "" */
    char terms[2 * VENDOR_NAME_SIZE]; /* to follow a row's own, each after a comma: ",cmask=2" */
    char modifiers[VENDOR_NAME_SIZE]; /* all else, unchecked, each after a colon: ":u:cpu=3" */

    char texts[VENDOR_MAX_ROWS][VENDOR_ROW_SIZE]; /* of the rows */
} vendor_name_t;

/* Fails only if the table cannot be read. */
int vendor_name_find(event_table_t *table, const char *name, vendor_name_t *found);

/* Whether a row's PMU, such as "uncore_imc" or "hisi_sccl,ddrc", stands for the kernel's `pmu`,
 * such as "uncore_imc_3" or "hisi_sccl1_ddrc0". */
bool vendor_pmu_matches(const char *of_row, const char *pmu);

/* Each writes whole sentences. The description gives the topic and the encoding, after the vendor's
 * words if the table has those. The note, on errata and deprecation, may be empty. */
enum { VENDOR_TEXT_SIZE = 1024 };
void vendor_event_describe(const vendor_event_t *event, char text[VENDOR_TEXT_SIZE]);
void vendor_event_note(const vendor_event_t *event, char text[VENDOR_TEXT_SIZE]);

/* Takes the topic back out of such a description, or gives "" for another. */
enum { VENDOR_TOPIC_SIZE = 64 };
void vendor_topic_in(const char *description, char topic[VENDOR_TOPIC_SIZE]);

#endif
