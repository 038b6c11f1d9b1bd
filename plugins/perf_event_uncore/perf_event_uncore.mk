$(eval $(call plugin,perf_event_uncore,$(PERF_LIB),-lpfm))
