#include "files/plugin.h"

const char *const library_name = "net";
