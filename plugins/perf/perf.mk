# What the plugins over perf_event share. Only one that calls pfm.h or cpu_names.h needs -lpfm.
PERF_SOURCES := $(call find,plugins/perf,*.c)
PERF_LIB := obj/plugins/perf.a
$(eval $(call archive,$(PERF_LIB),$(PERF_SOURCES)))
