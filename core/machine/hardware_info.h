#ifndef CORE_MACHINE_HARDWARE_INFO_H
#define CORE_MACHINE_HARDWARE_INFO_H

/* Loads the topology module, and with it all that hwloc would load later. Gives up the library's
 * lock meanwhile. A failure shows when the topology is needed. */
void machine_load_topology(void);

#endif
