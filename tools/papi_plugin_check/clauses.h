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

#endif
