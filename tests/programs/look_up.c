/* look_up NAME: asks the library for that event's code, and does not mind the answer. */
#include <papi.h>

int main(int argc, char **argv) {
    if (argc != 2 || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return 1;
    PAPI_event_name_to_code(argv[1], &(int){0});
    return 0;
}
