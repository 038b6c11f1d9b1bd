/* The PAPI interface, with the constants and layouts of PAPI 7.2, as Papillon implements it.
 *
 * Unless a comment says otherwise, a function returns PAPI_OK or a negative PAPI_E* code, and
 * papillon_error_detail() in <papillon.h> then gives the cause and the remedy. */
#ifndef PAPILLON_PAPI_H
#define PAPILLON_PAPI_H

#include <limits.h>
#include <signal.h>
#include <sys/types.h>

#include "papiStdEventDefs.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Defined by this implementation alone: <papillon.h> is there to be included. */
#define PAPILLON 1

/* ---- Versions ---- */

#define PAPI_VERSION_NUMBER(maj, min, rev, inc)                                                    \
    (((maj) << 24) | ((min) << 16) | ((rev) << 8) | (inc))
#define PAPI_VERSION_MAJOR(x) (((x) >> 24) & 0xff)
#define PAPI_VERSION_MINOR(x) (((x) >> 16) & 0xff)
#define PAPI_VERSION_REVISION(x) (((x) >> 8) & 0xff)
#define PAPI_VERSION_INCREMENT(x) ((x)&0xff)
/* Build systems search for this line as it is spelled. */
/* clang-format off */
#define PAPI_VERSION PAPI_VERSION_NUMBER(7,2,0,0)
/* clang-format on */
#define PAPI_VER_CURRENT (PAPI_VERSION & 0xffff0000)

/* ---- Return codes ---- */

#define PAPI_OK 0
#define PAPI_EINVAL (-1)
#define PAPI_ENOMEM (-2)
#define PAPI_ESYS (-3)
#define PAPI_ECMP (-4)
#define PAPI_ESBSTR PAPI_ECMP
#define PAPI_ECLOST (-5)
#define PAPI_EBUG (-6)
#define PAPI_ENOEVNT (-7)
#define PAPI_ECNFLCT (-8)
#define PAPI_ENOTRUN (-9)
#define PAPI_EISRUN (-10)
#define PAPI_ENOEVST (-11)
#define PAPI_ENOTPRESET (-12)
#define PAPI_ENOCNTR (-13)
#define PAPI_EMISC (-14)
#define PAPI_EPERM (-15)
#define PAPI_ENOINIT (-16)
#define PAPI_ENOCMP (-17)
#define PAPI_ENOSUPP (-18)
#define PAPI_ENOIMPL (-19)
#define PAPI_EBUF (-20)
#define PAPI_EINVAL_DOM (-21)
#define PAPI_EATTR (-22)
#define PAPI_ECOUNT (-23)
#define PAPI_ECOMBO (-24)
#define PAPI_ECMP_DISABLED (-25)
#define PAPI_EDELAY_INIT (-26)
#define PAPI_EMULPASS (-27)
#define PAPI_PARTIAL (-28)
#define PAPI_NUM_ERRORS 29

/* ---- Sizes ---- */

#define PAPI_MIN_STR_LEN 64
#define PAPI_MAX_STR_LEN 128
#define PAPI_2MAX_STR_LEN 256
#define PAPI_HUGE_STR_LEN 1024
#define PAPI_INIT_SLOTS 64
#define PAPI_PMU_MAX 80
#define PAPI_MAX_INFO_TERMS 12
#define PAPI_MAX_COMP_QUALS 8

#define long_long long long
#define u_long_long unsigned long long
typedef void *vptr_t;

/* ---- The library ---- */

/* Bits of PAPI_is_initialized(). */
#define PAPI_NOT_INITED 0
#define PAPI_LOW_LEVEL_INITED 1
#define PAPI_HIGH_LEVEL_INITED 2
#define PAPI_THREAD_LEVEL_INITED 4

/* Levels of PAPI_set_debug(). Both verbose levels print up to 100 errors, and never exit. */
#define PAPI_QUIET 0
#define PAPI_VERB_ECONT 1
#define PAPI_VERB_ESTOP 2

typedef int (*PAPI_debug_handler_t)(int code);

/* Takes PAPI_VER_CURRENT of any 7.x header and, on success, returns that same value. */
int PAPI_library_init(int version);
/* Gives PAPI_NOT_INITED, or the bits PAPI_*_INITED of what has been initialised. */
int PAPI_is_initialized(void);
/* Destroys every thread's event sets. The library can be initialised again afterwards. */
void PAPI_shutdown(void);
/* Returns the text of an error code. Works at any time. Returns NULL for a number that is no return
 * code. */
char *PAPI_strerror(int code);
/* Prints the calling thread's last error, with its detail, on standard error. */
void PAPI_perror(const char *prefix);
/* Chooses what an error prints: PAPI_QUIET, PAPI_VERB_ECONT or PAPI_VERB_ESTOP. */
int PAPI_set_debug(int level);
#define PAPI_descr_error(code) PAPI_strerror(code)

/* ---- Components ---- */

typedef struct _papi_component_option {
    char name[PAPI_MAX_STR_LEN];
    char short_name[PAPI_MIN_STR_LEN];
    char description[PAPI_MAX_STR_LEN];
    char version[PAPI_MIN_STR_LEN];
    char support_version[PAPI_MIN_STR_LEN];
    char kernel_version[PAPI_MIN_STR_LEN];
    char disabled_reason[PAPI_HUGE_STR_LEN];
    int disabled; /* 0, or the error code that goes with the reason */
    char partially_disabled_reason[PAPI_HUGE_STR_LEN];
    int partially_disabled;
    int initialized;
    int CmpIdx;
    int num_cntrs;     /* events that can count at once */
    int num_mpx_cntrs; /* events that a multiplexed set takes */
    int num_preset_events;
    int num_native_events;
    int default_domain;
    int available_domains;
    int default_granularity;
    int available_granularities;
    int hardware_intr_sig; /* the signal that delivers overflows */
    int component_type;
    char *pmu_names[PAPI_PMU_MAX]; /* unused entries are NULL */
    int reserved[8];
    unsigned int hardware_intr : 1;
    unsigned int precise_intr : 1;
    unsigned int posix1b_timers : 1;
    unsigned int kernel_profile : 1;
    unsigned int kernel_multiplex : 1;
    unsigned int fast_counter_read : 1;
    unsigned int fast_real_timer : 1;
    unsigned int fast_virtual_timer : 1;
    unsigned int attach : 1;
    unsigned int attach_must_ptrace : 1;
    unsigned int cntr_umasks : 1;
    unsigned int cpu : 1;
    unsigned int inherit : 1;
    unsigned int reserved_bits : 19;
} PAPI_component_info_t;

/* Returns the number of components. It and the other functions of components work before
 * PAPI_library_init too. */
int PAPI_num_components(void);
/* Returns the index of the component with that name, or an error. */
int PAPI_get_component_index(const char *name);
/* Describes a component, or returns NULL. This loads a lazy one. */
const PAPI_component_info_t *PAPI_get_component_info(int component);
/* Switches a component off. Call it before PAPI_library_init. */
int PAPI_disable_component(int component);
/* Switches the component with that name off. Call it before PAPI_library_init. */
int PAPI_disable_component_by_name(const char *name);

/* Returns how many events a component can count at once. */
int PAPI_num_cmp_hwctrs(int component);
/* Returns how many events the first component can count at once. */
int PAPI_num_hwctrs(void);

/* ---- Events ---- */

#define IS_NATIVE(code) (((code)&PAPI_NATIVE_MASK) && !((code)&PAPI_PRESET_MASK))
#define IS_PRESET(code) (((code)&PAPI_PRESET_MASK) && !((code)&PAPI_NATIVE_MASK))
#define IS_USER_DEFINED(code) (((code)&PAPI_PRESET_MASK) && ((code)&PAPI_NATIVE_MASK))
#define PAPI_DERIVED 0x1

/* Where PAPI_enum_event() steps from the code that it is given. */
enum {
    PAPI_ENUM_EVENTS = 0, /* to the next event of the same sort */
    PAPI_ENUM_FIRST,      /* to the first event of the same sort */
    PAPI_PRESET_ENUM_FIRST_COMP,
    PAPI_PRESET_ENUM_AVAIL, /* to the next preset that can be counted */
    /* To the next preset of a category that can be counted: */
    PAPI_PRESET_ENUM_MSC,
    PAPI_PRESET_ENUM_INS,
    PAPI_PRESET_ENUM_IDL,
    PAPI_PRESET_ENUM_BR,
    PAPI_PRESET_ENUM_CND,
    PAPI_PRESET_ENUM_MEM,
    PAPI_PRESET_ENUM_CACH,
    PAPI_PRESET_ENUM_L1,
    PAPI_PRESET_ENUM_L2,
    PAPI_PRESET_ENUM_L3,
    PAPI_PRESET_ENUM_TLB,
    PAPI_PRESET_ENUM_FP,
    PAPI_PRESET_ENUM_CPU,       /* as PAPI_ENUM_EVENTS */
    PAPI_PRESET_ENUM_CPU_AVAIL, /* as PAPI_PRESET_ENUM_AVAIL */
    PAPI_NTV_ENUM_UMASKS,       /* from an event to its first mask, or from a mask to the next */
    /* Features of CPUs that no component serves; they find no event: */
    PAPI_NTV_ENUM_UMASK_COMBOS,
    PAPI_NTV_ENUM_IARR,
    PAPI_NTV_ENUM_DARR,
    PAPI_NTV_ENUM_OPCM,
    PAPI_NTV_ENUM_IEAR,
    PAPI_NTV_ENUM_DEAR,
    PAPI_NTV_ENUM_GROUPS
};
#define PAPI_ENUM_ALL PAPI_ENUM_EVENTS
#define PAPI_NTV_GROUP_AND_MASK 0x00FF0000
#define PAPI_NTV_GROUP_SHIFT 16

/* Bits of PAPI_event_info_t.event_type. */
#define PAPI_PRESET_BIT_MSC (1 << PAPI_PRESET_ENUM_MSC)
#define PAPI_PRESET_BIT_INS (1 << PAPI_PRESET_ENUM_INS)
#define PAPI_PRESET_BIT_IDL (1 << PAPI_PRESET_ENUM_IDL)
#define PAPI_PRESET_BIT_BR (1 << PAPI_PRESET_ENUM_BR)
#define PAPI_PRESET_BIT_CND (1 << PAPI_PRESET_ENUM_CND)
#define PAPI_PRESET_BIT_MEM (1 << PAPI_PRESET_ENUM_MEM)
#define PAPI_PRESET_BIT_CACH (1 << PAPI_PRESET_ENUM_CACH)
#define PAPI_PRESET_BIT_L1 (1 << PAPI_PRESET_ENUM_L1)
#define PAPI_PRESET_BIT_L2 (1 << PAPI_PRESET_ENUM_L2)
#define PAPI_PRESET_BIT_L3 (1 << PAPI_PRESET_ENUM_L3)
#define PAPI_PRESET_BIT_TLB (1 << PAPI_PRESET_ENUM_TLB)
#define PAPI_PRESET_BIT_FP (1 << PAPI_PRESET_ENUM_FP)

enum { PAPI_LOCATION_CORE = 0, PAPI_LOCATION_CPU, PAPI_LOCATION_PACKAGE, PAPI_LOCATION_UNCORE };
/* PAPI_DATATYPE_FP64: the long long holds the bits of a double. */
enum { PAPI_DATATYPE_INT64 = 0, PAPI_DATATYPE_UINT64, PAPI_DATATYPE_FP64, PAPI_DATATYPE_BIT64 };
/* PAPI_VALUETYPE_ABSOLUTE: a level or a ratio, which makes no sense summed. */
enum { PAPI_VALUETYPE_RUNNING_SUM = 0, PAPI_VALUETYPE_ABSOLUTE };
enum {
    PAPI_TIMESCOPE_SINCE_START = 0,
    PAPI_TIMESCOPE_SINCE_LAST,
    PAPI_TIMESCOPE_UNTIL_NEXT,
    PAPI_TIMESCOPE_POINT
};
enum {
    PAPI_UPDATETYPE_ARBITRARY = 0,
    PAPI_UPDATETYPE_PUSH,
    PAPI_UPDATETYPE_PULL,
    PAPI_UPDATETYPE_FIXEDFREQ
};

typedef struct event_info {
    unsigned int event_code;
    char symbol[PAPI_HUGE_STR_LEN];
    char short_descr[PAPI_MIN_STR_LEN];
    char long_descr[PAPI_HUGE_STR_LEN];
    int component_index;
    char units[PAPI_MIN_STR_LEN];
    int location;
    int data_type;
    int value_type;
    int timescope;
    int update_type;
    int update_freq;
    unsigned int count; /* terms in code[] and name[]; 0 for a preset that cannot be counted */
    unsigned int event_type;
    char derived[PAPI_MIN_STR_LEN]; /* "NOT_DERIVED", "DERIVED_ADD" and so on */
    char postfix[PAPI_2MAX_STR_LEN];
    unsigned int code[PAPI_MAX_INFO_TERMS];
    char name[PAPI_MAX_INFO_TERMS][PAPI_2MAX_STR_LEN];
    char note[PAPI_HUGE_STR_LEN];
    int num_quals;
    char quals[PAPI_MAX_COMP_QUALS][PAPI_HUGE_STR_LEN];
    char quals_descrs[PAPI_MAX_COMP_QUALS][PAPI_HUGE_STR_LEN];
} PAPI_event_info_t;

/* Stores the code of the event with that name. Codes of native and user events last until
 * PAPI_shutdown. */
int PAPI_event_name_to_code(const char *name, int *code);
/* Stores an event's name. `name` has room for PAPI_MAX_STR_LEN bytes. A longer name gives
 * PAPI_EBUF, and is whole in PAPI_event_info_t.symbol. */
int PAPI_event_code_to_name(int code, char *name);
/* Fills in an event's name, descriptions, units and terms. */
int PAPI_get_event_info(int code, PAPI_event_info_t *info);
/* Returns the component's index. */
int PAPI_get_event_component(int code);
#define PAPI_COMPONENT_INDEX(code) PAPI_get_event_component(code)
/* Asks whether an event can be counted. PAPI_OK means that the event can be added to an empty set,
 * here and now. */
int PAPI_query_event(int code);
/* Returns PAPI_OK if the event with that name can be counted here. */
int PAPI_query_named_event(const char *name);
/* Steps from one event to the next. Start from PAPI_PRESET_MASK, PAPI_NATIVE_MASK or PAPI_UE_MASK
 * with PAPI_ENUM_FIRST. Past the last event the result is PAPI_ENOEVNT. The presets end at
 * PAPI_REF_CYC, as in PAPI 7.2; start from PAPI_HP_OPS for the later ones. */
int PAPI_enum_event(int *code, int modifier);
/* Steps through the events of one component, as PAPI_enum_event does. */
int PAPI_enum_cmp_event(int *code, int modifier, int component);

/* ---- Event sets ---- */

#define PAPI_NULL (-1)

/* Bits of PAPI_state(). */
#define PAPI_STOPPED 0x01
#define PAPI_RUNNING 0x02
#define PAPI_PAUSED 0x04
#define PAPI_NOT_INIT 0x08
#define PAPI_OVERFLOWING 0x10
#define PAPI_PROFILING 0x20
#define PAPI_MULTIPLEXING 0x40
#define PAPI_ATTACHED 0x80
#define PAPI_CPU_ATTACHED 0x100

/* Makes an empty event set, and stores its handle. `*set` must hold PAPI_NULL. */
int PAPI_create_eventset(int *set);
/* Removes the events and forgets the component and the options. */
int PAPI_cleanup_eventset(int set);
/* Frees a set. The set must be empty. Leaves PAPI_NULL in `*set`. */
int PAPI_destroy_eventset(int *set);
/* Binds an empty set to a component, so that its options can be set. A set's events all belong to
 * one component; the first one added chooses it otherwise. */
int PAPI_assign_eventset_component(int set, int component);
/* Returns the index of a set's component, or PAPI_ENOCMP if it has none yet. */
int PAPI_get_eventset_component(int set);

/* Appends an event to a stopped set. All events of a set are of one component. */
int PAPI_add_event(int set, int code);
/* Appends the event with that name to a stopped set. */
int PAPI_add_named_event(int set, const char *name);
/* Takes an event out of a stopped set. The later ones move up. */
int PAPI_remove_event(int set, int code);
/* Takes the event with that name out of a stopped set. */
int PAPI_remove_named_event(int set, const char *name);
/* Appends several events to a stopped set, in order. If an event after the first fails, these
 * return the number that succeeded before it. */
int PAPI_add_events(int set, int *codes, int count);
/* Takes several events out of a stopped set, in order. */
int PAPI_remove_events(int set, int *codes, int count);
/* Stores the codes of a set's events. `*count` is the room in `codes` going in, and the number of
 * events coming out. */
int PAPI_list_events(int set, int *codes, int *count);
/* Returns the number of events in a set. */
int PAPI_num_events(int set);
/* Stores PAPI_STOPPED or PAPI_RUNNING, with the bits of what else the set does. */
int PAPI_state(int set, int *state);

/* Starts a set counting from 0. */
int PAPI_start(int set);
/* Stores the counts since a set's start or last reset, and lets it count on. `values` has one
 * element for each event, in the order added. A level gives its present value, and a stopped set
 * what it had at its stop. Safe in a signal handler, unless the component may wait for a device. */
int PAPI_read(int set, long long *values);
/* Reads as PAPI_read does, and also stores PAPI_get_real_cyc. */
int PAPI_read_ts(int set, long long *values, long long *cycles);
/* Sets a set's counts to 0. A level stays as it is. */
int PAPI_reset(int set);
/* Adds the counts to `values` and resets. A level or a ratio replaces its element instead. */
int PAPI_accum(int set, long long *values);
/* Stops a set, and stores its counts as PAPI_read does. `values` may be NULL. */
int PAPI_stop(int set, long long *values);
/* Sets each event that can be set, such as a power limit, to its element of `values`. */
int PAPI_write(int set, long long *values);

/* ---- Overflow and profiling ---- */

#define PAPI_OVERFLOW_FORCE_SW 0x40
#define PAPI_OVERFLOW_HARDWARE 0x80

/* Runs in a signal handler, on the thread that started the set. `context` is a ucontext_t. */
typedef void (*PAPI_overflow_handler_t)(int set, void *address, long long overflow_vector,
                                        void *context);

/* Calls `handler` every `threshold` counts of an event in the set; 0 switches that off. */
int PAPI_overflow(int set, int code, int threshold, int flags, PAPI_overflow_handler_t handler);
/* Turns a handler's vector into positions in the set. `*count` is as in PAPI_list_events. */
int PAPI_get_overflow_event_index(int set, long long overflow_vector, int *positions, int *count);

#define PAPI_PROFIL_POSIX 0x0
#define PAPI_PROFIL_RANDOM 0x1
#define PAPI_PROFIL_WEIGHTED 0x2
#define PAPI_PROFIL_COMPRESS 0x4
#define PAPI_PROFIL_BUCKET_16 0x8
#define PAPI_PROFIL_BUCKET_32 0x10
#define PAPI_PROFIL_BUCKET_64 0x20
#define PAPI_PROFIL_FORCE_SW 0x40
#define PAPI_PROFIL_DATA_EAR 0x80
#define PAPI_PROFIL_INST_EAR 0x100
#define PAPI_PROFIL_BUCKETS (PAPI_PROFIL_BUCKET_16 | PAPI_PROFIL_BUCKET_32 | PAPI_PROFIL_BUCKET_64)

/* A sample at address a goes to bucket (a - pr_off) * pr_scale / 2^17. A region with pr_off 0 and
 * pr_scale 2 takes, in its first bucket, the samples that no other region does. */
typedef struct _papi_sprofil {
    void *pr_base;
    unsigned pr_size; /* of pr_base, in bytes */
    vptr_t pr_off;
    unsigned pr_scale;
} PAPI_sprofil_t;

/* Counts overflows by address, in a histogram of `size` bytes over the code from `offset` on. A
 * threshold of 0 switches that off. */
int PAPI_profil(void *buckets, unsigned size, vptr_t offset, unsigned scale, int set, int code,
                int threshold, int flags);
/* Profiles as PAPI_profil does, over several ranges of addresses. */
int PAPI_sprofil(PAPI_sprofil_t *regions, int count, int set, int code, int threshold, int flags);

/* ---- The process ---- */

typedef struct _papi_address_map {
    char name[PAPI_HUGE_STR_LEN];
    vptr_t text_start;
    vptr_t text_end;
    vptr_t data_start;
    vptr_t data_end;
    vptr_t bss_start;
    vptr_t bss_end;
} PAPI_address_map_t;

typedef struct _papi_program_info {
    char fullname[PAPI_HUGE_STR_LEN];
    PAPI_address_map_t address_info;
} PAPI_exe_info_t;

typedef struct _papi_shared_lib_info {
    PAPI_address_map_t *map;
    int count;
} PAPI_shlib_info_t;

/* In KiB, except that pagesize is in bytes. */
typedef struct _dmem_t {
    long long peak;
    long long size;
    long long resident;
    long long high_water_mark;
    long long shared;
    long long text;
    long long library;
    long long heap;
    long long locked;
    long long stack;
    long long pagesize;
    long long pte;
} PAPI_dmem_info_t;

/* Positions of those fields in Fortran's array. */
#define PAPIF_DMEM_VMPEAK 1
#define PAPIF_DMEM_VMSIZE 2
#define PAPIF_DMEM_RESIDENT 3
#define PAPIF_DMEM_HIGH_WATER 4
#define PAPIF_DMEM_SHARED 5
#define PAPIF_DMEM_TEXT 6
#define PAPIF_DMEM_LIBRARY 7
#define PAPIF_DMEM_HEAP 8
#define PAPIF_DMEM_LOCKED 9
#define PAPIF_DMEM_STACK 10
#define PAPIF_DMEM_PAGESIZE 11
#define PAPIF_DMEM_PTE 12
#define PAPIF_DMEM_MAXVAL 12

/* Returns the program's path and the addresses of its segments, or NULL. */
const PAPI_exe_info_t *PAPI_get_executable_info(void);
/* Returns the shared libraries that are loaded now, or NULL. */
const PAPI_shlib_info_t *PAPI_get_shared_lib_info(void);
/* Stores the process's use of memory, in KiB. */
int PAPI_get_dmem_info(PAPI_dmem_info_t *info);

/* ---- The machine ---- */

#define PAPI_VENDOR_UNKNOWN 0
#define PAPI_VENDOR_INTEL 1
#define PAPI_VENDOR_AMD 2
#define PAPI_VENDOR_IBM 3
#define PAPI_VENDOR_CRAY 4
#define PAPI_VENDOR_SUN 5
#define PAPI_VENDOR_FREESCALE 6
#define PAPI_VENDOR_ARM 7
#define PAPI_VENDOR_MIPS 8
#define PAPI_VENDOR_ARM_ARM 0x41
#define PAPI_VENDOR_ARM_BROADCOM 0x42
#define PAPI_VENDOR_ARM_CAVIUM 0x43
#define PAPI_VENDOR_ARM_FUJITSU 0x46
#define PAPI_VENDOR_ARM_HISILICON 0x48
#define PAPI_VENDOR_ARM_APM 0x50
#define PAPI_VENDOR_ARM_QUALCOMM 0x51

/* The `type` of a cache or a TLB holds several fields, each with a macro that extracts it. */
#define PAPI_MH_CACHE_TYPE(type) ((type)&0xf)
#define PAPI_MH_TYPE_EMPTY 0x0
#define PAPI_MH_TYPE_INST 0x1
#define PAPI_MH_TYPE_DATA 0x2
#define PAPI_MH_TYPE_UNIFIED (PAPI_MH_TYPE_INST | PAPI_MH_TYPE_DATA)
#define PAPI_MH_TYPE_VECTOR 0x4
#define PAPI_MH_TYPE_TRACE 0x8
#define PAPI_MH_CACHE_WRITE_POLICY(type) ((type)&0xf0)
#define PAPI_MH_TYPE_WT 0x00
#define PAPI_MH_TYPE_WB 0x10
#define PAPI_MH_CACHE_REPLACEMENT_POLICY(type) ((type)&0xf00)
#define PAPI_MH_TYPE_UNKNOWN 0x000
#define PAPI_MH_TYPE_LRU 0x100
#define PAPI_MH_TYPE_PSEUDO_LRU 0x200
#define PAPI_MH_TYPE_FIFO 0x400
#define PAPI_MH_TYPE_TLB 0x1000
#define PAPI_MH_TYPE_PREF 0x2000
#define PAPI_MH_CACHE_ALLOCATION_POLICY(type) ((type)&0xf0000)
#define PAPI_MH_TYPE_RD_ALLOC 0x10000
#define PAPI_MH_TYPE_WR_ALLOC 0x20000
#define PAPI_MH_TYPE_RW_ALLOC 0x40000

#define PAPI_MH_MAX_LEVELS 6 /* caches, and TLBs, within one level */
#define PAPI_MAX_MEM_HIERARCHY_LEVELS 4

typedef struct _papi_mh_tlb_info {
    int type;
    int num_entries;
    int page_size;
    int associativity;
} PAPI_mh_tlb_info_t;

typedef struct _papi_mh_cache_info {
    int type;
    int size; /* bytes */
    int line_size;
    int num_lines;
    int associativity;
} PAPI_mh_cache_info_t;

typedef struct _papi_mh_level_info {
    PAPI_mh_tlb_info_t tlb[PAPI_MH_MAX_LEVELS];
    PAPI_mh_cache_info_t cache[PAPI_MH_MAX_LEVELS];
} PAPI_mh_level_t;

typedef struct _papi_mh_info {
    int levels;
    PAPI_mh_level_t level[PAPI_MAX_MEM_HIERARCHY_LEVELS];
} PAPI_mh_info_t;

typedef struct _papi_hw_info {
    int ncpu;    /* hardware threads in a NUMA node */
    int threads; /* hardware threads in a core */
    int cores;   /* cores in a socket */
    int sockets;
    int nnodes;
    int totalcpus;
    int vendor;
    char vendor_string[PAPI_MAX_STR_LEN];
    int model;
    char model_string[PAPI_MAX_STR_LEN];
    float revision;
    int cpuid_family;
    int cpuid_model;
    int cpuid_stepping;
    int cpu_max_mhz;
    int cpu_min_mhz;
    PAPI_mh_info_t mem_hierarchy;
    int virtualized;
    char virtual_vendor_string[PAPI_MAX_STR_LEN];
    char virtual_vendor_version[PAPI_MAX_STR_LEN];
    float mhz;     /* an older spelling of cpu_max_mhz */
    int clock_mhz; /* likewise */
    int reserved[8];
} PAPI_hw_info_t;

/* Describes the CPUs, their caches and their topology, or returns NULL. */
const PAPI_hw_info_t *PAPI_get_hardware_info(void);

typedef enum {
    PAPI_DEV_TYPE_ID__CPU,
    PAPI_DEV_TYPE_ID__CUDA,
    PAPI_DEV_TYPE_ID__ROCM,
    PAPI_DEV_TYPE_ID__MAX_NUM,
} PAPI_dev_type_id_e;

enum {
    PAPI_DEV_TYPE_ENUM__FIRST = 0,
    PAPI_DEV_TYPE_ENUM__CPU = (1 << PAPI_DEV_TYPE_ID__CPU),
    PAPI_DEV_TYPE_ENUM__CUDA = (1 << PAPI_DEV_TYPE_ID__CUDA),
    PAPI_DEV_TYPE_ENUM__ROCM = (1 << PAPI_DEV_TYPE_ID__ROCM),
    PAPI_DEV_TYPE_ENUM__ALL = (1 << PAPI_DEV_TYPE_ID__MAX_NUM) - 1,
};

typedef enum {
    PAPI_DEV_TYPE_ATTR__INT_PAPI_ID,
    PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID,
    PAPI_DEV_TYPE_ATTR__CHAR_NAME,
    PAPI_DEV_TYPE_ATTR__INT_COUNT,
    PAPI_DEV_TYPE_ATTR__CHAR_STATUS,
} PAPI_dev_type_attr_e;

typedef enum {
    PAPI_DEV_ATTR__CPU_CHAR_NAME,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_LINE_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_LINE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC,
    PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT,
    PAPI_DEV_ATTR__CPU_UINT_FAMILY,
    PAPI_DEV_ATTR__CPU_UINT_MODEL,
    PAPI_DEV_ATTR__CPU_UINT_STEPPING,
    PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE,
    PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY,
    PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA,
    PAPI_DEV_ATTR__CUDA_ULONG_UID,
    PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME,
    PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE,
    PAPI_DEV_ATTR__CUDA_UINT_SHM_PER_BLK,
    PAPI_DEV_ATTR__CUDA_UINT_SHM_PER_SM,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_X,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_Y,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_DIM_Z,
    PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_X,
    PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_Y,
    PAPI_DEV_ATTR__CUDA_UINT_GRD_DIM_Z,
    PAPI_DEV_ATTR__CUDA_UINT_THR_PER_BLK,
    PAPI_DEV_ATTR__CUDA_UINT_SM_COUNT,
    PAPI_DEV_ATTR__CUDA_UINT_MULTI_KERNEL,
    PAPI_DEV_ATTR__CUDA_UINT_MAP_HOST_MEM,
    PAPI_DEV_ATTR__CUDA_UINT_MEMCPY_OVERLAP,
    PAPI_DEV_ATTR__CUDA_UINT_UNIFIED_ADDR,
    PAPI_DEV_ATTR__CUDA_UINT_MANAGED_MEM,
    PAPI_DEV_ATTR__CUDA_UINT_COMP_CAP_MAJOR,
    PAPI_DEV_ATTR__CUDA_UINT_COMP_CAP_MINOR,
    PAPI_DEV_ATTR__CUDA_UINT_BLK_PER_SM,
    PAPI_DEV_ATTR__ROCM_ULONG_UID,
    PAPI_DEV_ATTR__ROCM_CHAR_DEVICE_NAME,
    PAPI_DEV_ATTR__ROCM_UINT_WAVEFRONT_SIZE,
    PAPI_DEV_ATTR__ROCM_UINT_WORKGROUP_SIZE,
    PAPI_DEV_ATTR__ROCM_UINT_WAVE_PER_CU,
    PAPI_DEV_ATTR__ROCM_UINT_SHM_PER_WG,
    PAPI_DEV_ATTR__ROCM_UINT_WG_DIM_X,
    PAPI_DEV_ATTR__ROCM_UINT_WG_DIM_Y,
    PAPI_DEV_ATTR__ROCM_UINT_WG_DIM_Z,
    PAPI_DEV_ATTR__ROCM_UINT_GRD_DIM_X,
    PAPI_DEV_ATTR__ROCM_UINT_GRD_DIM_Y,
    PAPI_DEV_ATTR__ROCM_UINT_GRD_DIM_Z,
    PAPI_DEV_ATTR__ROCM_UINT_CU_COUNT,
    PAPI_DEV_ATTR__ROCM_UINT_SIMD_PER_CU,
    PAPI_DEV_ATTR__ROCM_UINT_COMP_CAP_MAJOR,
    PAPI_DEV_ATTR__ROCM_UINT_COMP_CAP_MINOR,
} PAPI_dev_attr_e;

/* Each call gives the next device type among those that `filter` names, and fails after the last.
 * An attribute's name says what `value` points to: CHAR is a `const char *`. */
int PAPI_enum_dev_type(int filter, void **handle);
/* Stores an attribute of a type of device, from PAPI_enum_dev_type. */
int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute, void *value);
/* Stores an attribute of one device of that type. */
int PAPI_get_dev_attr(void *handle, int device, PAPI_dev_attr_e attribute, void *value);

/* ---- Options ---- */

/* Domains: the privilege levels that count. */
#define PAPI_DOM_USER 0x1
#define PAPI_DOM_KERNEL 0x2
#define PAPI_DOM_OTHER 0x4
#define PAPI_DOM_SUPERVISOR 0x8
#define PAPI_DOM_ALL (PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_OTHER | PAPI_DOM_SUPERVISOR)
#define PAPI_DOM_MIN PAPI_DOM_USER
#define PAPI_DOM_MAX PAPI_DOM_ALL
#define PAPI_DOM_HWSPEC 0x80000000

/* Granularities: whose work counts. */
#define PAPI_GRN_THR 0x1 /* one thread's */
#define PAPI_GRN_PROC 0x2
#define PAPI_GRN_PROCG 0x4
#define PAPI_GRN_SYS 0x8      /* everything on one CPU */
#define PAPI_GRN_SYS_CPU 0x10 /* everything on every CPU, summed */
#define PAPI_GRN_MIN PAPI_GRN_THR
#define PAPI_GRN_MAX PAPI_GRN_SYS_CPU

#define PAPI_MULTIPLEX_DEFAULT 0x0
#define PAPI_MULTIPLEX_FORCE_SW 0x1
#define PAPI_INHERIT_NONE 0
#define PAPI_INHERIT_ALL 1

/* Options of PAPI_get_opt() and PAPI_set_opt(). */
#define PAPI_DETACH 1
#define PAPI_DEBUG 2
#define PAPI_MULTIPLEX 3
#define PAPI_DEFDOM 4
#define PAPI_DOMAIN 5
#define PAPI_DEFGRN 6
#define PAPI_GRANUL 7
#define PAPI_DEF_MPX_NS 8
#define PAPI_MAX_MPX_CTRS 11
#define PAPI_PROFIL 12
#define PAPI_PRELOAD 13
#define PAPI_CLOCKRATE 14
#define PAPI_MAX_HWCTRS 15
#define PAPI_HWINFO 16
#define PAPI_EXEINFO 17
#define PAPI_MAX_CPUS 18
#define PAPI_ATTACH 19
#define PAPI_SHLIBINFO 20
#define PAPI_LIB_VERSION 21
#define PAPI_COMPONENTINFO 22
#define PAPI_DATA_ADDRESS 23
#define PAPI_INSTR_ADDRESS 24
#define PAPI_DEF_ITIMER 25
#define PAPI_DEF_ITIMER_NS 26
#define PAPI_CPU_ATTACH 27
#define PAPI_INHERIT 28
#define PAPI_USER_EVENTS_FILE 29

typedef struct _papi_preload_option {
    char lib_preload_env[PAPI_MAX_STR_LEN];
    char lib_preload_sep;
    char lib_dir_env[PAPI_MAX_STR_LEN];
    char lib_dir_sep;
} PAPI_preload_info_t;

typedef struct _papi_debug_option {
    int level;
    PAPI_debug_handler_t handler; /* called with each error's code in place of printing it */
} PAPI_debug_option_t;

typedef struct _papi_inherit_option {
    int eventset;
    int inherit;
} PAPI_inherit_option_t;

typedef struct _papi_granularity_option {
    int def_cidx; /* the component, for PAPI_DEFGRN */
    int eventset; /* the set, for PAPI_GRANUL */
    int granularity;
} PAPI_granularity_option_t;

typedef struct _papi_domain_option {
    int def_cidx; /* the component, for PAPI_DEFDOM */
    int eventset; /* the set, for PAPI_DOMAIN */
    int domain;
} PAPI_domain_option_t;

typedef struct _papi_attach_option {
    int eventset;
    unsigned long tid;
} PAPI_attach_option_t;

typedef struct _papi_cpu_option {
    int eventset;
    unsigned int cpu_num;
} PAPI_cpu_option_t;

typedef struct _papi_multiplex_option {
    int eventset;
    int ns;
    int flags;
} PAPI_multiplex_option_t;

typedef struct _papi_mpx_info {
    int timer_sig;
    int timer_num;
    int timer_us;
} PAPI_mpx_info_t;

typedef struct _papi_itimer_option {
    int itimer_num;
    int itimer_sig;
    int ns;
    int flags;
} PAPI_itimer_option_t;

typedef struct _papi_addr_range_option {
    int eventset;
    vptr_t start;
    vptr_t end;
    int start_off;
    int end_off;
} PAPI_addr_range_option_t;

typedef char *PAPI_user_defined_events_file_t;

typedef union {
    PAPI_preload_info_t preload;
    PAPI_debug_option_t debug;
    PAPI_inherit_option_t inherit;
    PAPI_granularity_option_t granularity;
    PAPI_granularity_option_t defgranularity;
    PAPI_domain_option_t domain;
    PAPI_domain_option_t defdomain;
    PAPI_attach_option_t attach;
    PAPI_cpu_option_t cpu;
    PAPI_multiplex_option_t multiplex;
    PAPI_itimer_option_t itimer;
    PAPI_hw_info_t *hw_info;
    PAPI_shlib_info_t *shlib_info;
    PAPI_exe_info_t *exe_info;
    PAPI_component_info_t *cmp_info;
    PAPI_addr_range_option_t addr;
    PAPI_user_defined_events_file_t events_file;
} PAPI_option_t;

/* Gives an option of the library or of a set. An option that is one number is returned, and `value`
 * may then be NULL. */
int PAPI_get_opt(int option, PAPI_option_t *value);
/* Gives an option of one component, as PAPI_get_opt does. */
int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component);
/* Sets an option of the library or of a stopped set. */
int PAPI_set_opt(int option, PAPI_option_t *value);

/* Chooses the privilege levels to count. Defaults for the sets made afterwards. */
int PAPI_set_domain(int domain);
/* Chooses the privilege levels that a component's new sets count. */
int PAPI_set_cmp_domain(int domain, int component);
/* Chooses whether new sets count a thread or a whole CPU. */
int PAPI_set_granularity(int granularity);
/* Chooses the granularity of a component's new sets. */
int PAPI_set_cmp_granularity(int granularity, int component);

/* Makes a stopped set count another thread. */
int PAPI_attach(int set, unsigned long tid);
/* Makes an attached set count the calling thread again. */
int PAPI_detach(int set);
/* Prepares for multiplexing, which needs no preparation here. */
int PAPI_multiplex_init(void);
/* Lets the events of a stopped set take turns on the counters. Their counts are then estimates. */
int PAPI_set_multiplex(int set);
/* Returns 1 for a multiplexed set and 0 for another. */
int PAPI_get_multiplex(int set);

/* ---- Threads. None needs registering. ---- */

#define PAPI_USR1_TLS 0x0
#define PAPI_USR2_TLS 0x1
#define PAPI_TLS_HIGH_LEVEL 0x2
#define PAPI_NUM_TLS 0x3
#define PAPI_TLS_USR1 PAPI_USR1_TLS
#define PAPI_TLS_USR2 PAPI_USR2_TLS
#define PAPI_TLS_NUM PAPI_NUM_TLS
#define PAPI_TLS_ALL_THREADS 0x10 /* with a tag: the pointer is a PAPI_all_thr_spec_t */

#define PAPI_USR1_LOCK 0x0
#define PAPI_USR2_LOCK 0x1
#define PAPI_NUM_LOCK 0x2
#define PAPI_LOCK_USR1 PAPI_USR1_LOCK
#define PAPI_LOCK_USR2 PAPI_USR2_LOCK
#define PAPI_LOCK_NUM PAPI_NUM_LOCK

typedef unsigned long PAPI_thread_id_t;

typedef struct _papi_all_thr_spec {
    int num; /* the room in the arrays going in, the number of threads coming out */
    PAPI_thread_id_t *id;
    void **data;
} PAPI_all_thr_spec_t;

/* Prepares for threads. `id_function` only labels threads for PAPI_thread_id and the lists; ids may
 * repeat. */
int PAPI_thread_init(unsigned long (*id_function)(void));
/* Returns the calling thread's id, by the function given to PAPI_thread_init. */
unsigned long PAPI_thread_id(void);
/* Makes the calling thread known, which its first use of a set also does. */
int PAPI_register_thread(void);
/* Destroys the calling thread's stopped sets. A running one goes on until the thread ends. */
int PAPI_unregister_thread(void);
/* Stores the ids of up to `*count` known threads, and their number in `*count`. */
int PAPI_list_threads(unsigned long *ids, int *count);
/* Gives the calling thread's pointer for PAPI_USR1_TLS or PAPI_USR2_TLS. */
int PAPI_get_thr_specific(int tag, void **pointer);
/* Keeps a pointer for the calling thread, under that tag. */
int PAPI_set_thr_specific(int tag, void *pointer);
/* Takes PAPI_USR1_LOCK or PAPI_USR2_LOCK, which are for the program. */
int PAPI_lock(int lock);
/* Gives back a lock of PAPI_lock. */
int PAPI_unlock(int lock);

/* ---- Timers ---- */

/* Returns wall time in ticks of the CPU's constant clock. */
long long PAPI_get_real_cyc(void);
/* Returns wall time in nanoseconds, from an arbitrary origin. */
long long PAPI_get_real_nsec(void);
/* Returns wall time in microseconds, from an arbitrary origin. */
long long PAPI_get_real_usec(void);
/* Returns the calling thread's CPU time, in cycles at the CPU's nominal rate. */
long long PAPI_get_virt_cyc(void);
/* Returns the calling thread's CPU time in nanoseconds. */
long long PAPI_get_virt_nsec(void);
/* Returns the calling thread's CPU time in microseconds. */
long long PAPI_get_virt_usec(void);

/* ---- Rates ---- */

/* Gives floating-point instructions, and their rate in millions a second, since the last call. The
 * first call starts counting. */
int PAPI_flips_rate(int code, float *real_seconds, float *cpu_seconds, long long *instructions,
                    float *mflips);
/* Gives floating-point operations, and their rate in millions a second, since the last call. The
 * first call starts counting. */
int PAPI_flops_rate(int code, float *real_seconds, float *cpu_seconds, long long *operations,
                    float *mflops);
/* Gives instructions, and instructions for each cycle, since the last call. The first call starts
 * counting. */
int PAPI_ipc(float *real_seconds, float *cpu_seconds, long long *instructions, float *ipc);
/* Gives the count of an event, and that for each cycle, since the last call. The first call starts
 * counting. */
int PAPI_epc(int code, float *real_seconds, float *cpu_seconds, long long *reference_cycles,
             long long *core_cycles, long long *events, float *epc);
/* Ends the counting that the calling thread's rate calls began. */
int PAPI_rate_stop(void);

/* ---- Regions ---- */

/* Opens a region inside the calling thread's current one. The first call starts counting
 * PAPI_EVENTS, and a report is written at exit. */
int PAPI_hl_region_begin(const char *region);
/* Notes an open region's counts so far in its record. */
int PAPI_hl_read(const char *region);
/* Ends the region with that name, which this thread began. */
int PAPI_hl_region_end(const char *region);
/* Gives back the counters of the calling thread's regions, until its next begin. */
int PAPI_hl_stop(void);

/* ---- The calls of PAPI 5, on one hidden set for each thread ---- */

/* Returns the number of hardware counters, as in PAPI 5. */
int PAPI_num_counters(void);
/* Starts counting these events on the calling thread's hidden set. */
int PAPI_start_counters(int *codes, int count);
/* Stores the hidden set's counts. Reading resets the counters, as accumulating does. */
int PAPI_read_counters(long long *values, int count);
/* Adds the hidden set's counts to `values`, and resets it. */
int PAPI_accum_counters(long long *values, int count);
/* Stops the hidden set, and stores its counts. */
int PAPI_stop_counters(long long *values, int count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
