/* Not a plugin: a library whose constructor calls the program, while the loader's lock is held. */
__attribute__((weak)) void in_constructor(void);

__attribute__((constructor)) static void at_load(void) {
    if (in_constructor) in_constructor();
}
