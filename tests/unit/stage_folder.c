/* Unit tests link the core statically, so its installation is not where their code lies. */
#include "base/library_folder.h"

const char *library_folder(void) { return STAGE_LIB; }
