$(eval $(call plugin,perf_event,$(call common,perf),-lpfm))
