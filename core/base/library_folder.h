#ifndef CORE_BASE_LIBRARY_FOLDER_H
#define CORE_BASE_LIBRARY_FOLDER_H

/* The absolute path of the installation's lib folder. The static library has its own version. */
const char *library_folder(void);

#endif
