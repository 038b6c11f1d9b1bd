$(eval $(call plugin,topdown,$(PERF_LIB),-lpfm))
