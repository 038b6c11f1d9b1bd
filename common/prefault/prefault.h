#ifndef COMMON_PREFAULT_PREFAULT_H
#define COMMON_PREFAULT_PREFAULT_H

#include <stdint.h>

/* Brings the code and constants around `address` into memory, so that the first use of each does
 * not add a page fault to a region that is being measured. */
void prefault_code_near(uintptr_t address);

#endif
