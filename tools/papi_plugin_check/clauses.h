/* The clauses of the contract. Each runs as a trial, with nothing loaded yet. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_CLAUSES_H
#define TOOLS_PAPI_PLUGIN_CHECK_CLAUSES_H

/* naming_clauses.c */
void check_init(void);
void check_listing(void);

/* counting_clauses.c */
void check_opening(void);
void check_restart(void);
void check_reads(void);
void check_leaks(void);

/* concurrent_clauses.c */
void check_signals(void);
void check_threads(void);
void check_fork(void);

/* value_clauses.c */
void check_intervals(void);
void check_levels(void);
void check_scopes(void);

/* device_clauses.c */
void check_blocking(void);
void check_checking(void);
void check_sharing(void);
void check_devices(void);

/* entry_clauses.c */
void check_changes(void);
void check_entries(void);
void check_prefix(void);

#endif
