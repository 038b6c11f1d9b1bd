$(eval $(call plugin,perf_event,$(PERF_LIB),-lpfm))
