/* A fully static program could load no plugin, and so count nothing. The static C library has no
 * versioned names, so this reference fails there, and the linker's message names the function. */
#if defined(__x86_64__)
__asm__(".symver shared_getpid, getpid@GLIBC_2.2.5");
#elif defined(__aarch64__)
__asm__(".symver shared_getpid, getpid@GLIBC_2.17");
#else
#define shared_getpid getpid
#endif

int shared_getpid(void);

__attribute__((constructor)) static void
libpapi_loads_plugins__link_without_the_option_static(void) {
    shared_getpid();
}
