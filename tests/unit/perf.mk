# These tests call the perf library and the perf_event plugin directly.
PERF_EVENT_OBJECTS := $(call objects,$(call find,plugins/perf_event,*.c))

obj/tests/unit/test_event_tables: $(call common,event_tables)
obj/tests/unit/test_perf_names: $(call common,perf)
obj/tests/unit/test_perf_names: LDLIBS += -lpfm
obj/tests/unit/test_perf_opening: $(PERF_EVENT_OBJECTS) $(call common,perf)
obj/tests/unit/test_perf_opening: LDLIBS += -lpfm
obj/tests/unit/test_perf_user_reads: $(PERF_EVENT_OBJECTS) $(call common,perf)
obj/tests/unit/test_perf_user_reads: LDLIBS += -lpfm -Wl,--wrap=mmap,--wrap=munmap

FUZZ_INPUTS.event_name := $(call find,common/perf,*.c) $(call find,common/event_tables,*.c) -lpfm
FUZZ_INPUTS.sysfs_format := $(filter-out %/pfm.c %/cpu_names.c %/vendor_events.c,$(call find,common/perf,*.c))
