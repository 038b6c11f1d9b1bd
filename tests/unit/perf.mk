# These tests call the perf library and the perf_event plugin directly.
PERF_EVENT_OBJECTS := $(call objects,$(call find,plugins/perf_event,*.c))

obj/tests/unit/test_perf_names: $(PERF_LIB)
obj/tests/unit/test_perf_names: LDLIBS += -lpfm
obj/tests/unit/test_perf_opening: $(PERF_EVENT_OBJECTS) $(PERF_LIB)
obj/tests/unit/test_perf_opening: LDLIBS += -lpfm
obj/tests/unit/test_perf_user_reads: $(PERF_EVENT_OBJECTS) $(PERF_LIB)
obj/tests/unit/test_perf_user_reads: LDLIBS += -lpfm -Wl,--wrap=mmap,--wrap=munmap

FUZZ_INPUTS.event_name := $(PERF_SOURCES) -lpfm
FUZZ_INPUTS.sysfs_format := $(filter-out %/pfm.c %/cpu_names.c,$(PERF_SOURCES))
