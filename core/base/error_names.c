#include <papi.h>
#include <stddef.h>

static const char *const meanings[PAPI_NUM_ERRORS] = {
    [-PAPI_OK] = "No error",
    [-PAPI_EINVAL] = "Invalid argument",
    [-PAPI_ENOMEM] = "Out of memory",
    [-PAPI_ESYS] = "A system call failed",
    [-PAPI_ECMP] = "The component cannot do this",
    [-PAPI_ECLOST] = "The counters were lost",
    [-PAPI_EBUG] = "Internal error",
    [-PAPI_ENOEVNT] = "Event is unknown or not available here",
    [-PAPI_ECNFLCT] = "No counter is left for the event",
    [-PAPI_ENOTRUN] = "The event set is not running",
    [-PAPI_EISRUN] = "The event set is running",
    [-PAPI_ENOEVST] = "No such event set",
    [-PAPI_ENOTPRESET] = "The event is not a preset",
    [-PAPI_ENOCNTR] = "This machine has no counter for that",
    [-PAPI_EMISC] = "Unspecified error",
    [-PAPI_EPERM] = "Permission denied",
    [-PAPI_ENOINIT] = "The library is not initialised",
    [-PAPI_ENOCMP] = "No such component, or none chosen yet",
    [-PAPI_ENOSUPP] = "Not supported",
    [-PAPI_ENOIMPL] = "Not implemented",
    [-PAPI_EBUF] = "The buffer is too small",
    [-PAPI_EINVAL_DOM] = "The domain does not suit the operation",
    [-PAPI_EATTR] = "An event's mask or modifier is wrong or missing",
    [-PAPI_ECOUNT] = "Too many events",
    [-PAPI_ECOMBO] = "These features cannot be combined",
    [-PAPI_ECMP_DISABLED] = "The component is disabled",
    [-PAPI_EDELAY_INIT] = "The component starts on first use",
    [-PAPI_EMULPASS] = "The event needs several passes",
    [-PAPI_PARTIAL] = "Part of the component is disabled",
};

char *PAPI_strerror(int code) {
    return code <= 0 && code > -PAPI_NUM_ERRORS ? (char *)meanings[-code] : NULL;
}
