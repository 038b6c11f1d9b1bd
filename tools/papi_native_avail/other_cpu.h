/* The option --cpu: the vendor's events of any CPU, straight from its table. */
#ifndef TOOLS_PAPI_NATIVE_AVAIL_OTHER_CPU_H
#define TOOLS_PAPI_NATIVE_AVAIL_OTHER_CPU_H

void complete_tables(const char *begun);

/* Lists the events, or describes the one that -e names. */
void show_other_cpu(const char *cpu);

#endif
