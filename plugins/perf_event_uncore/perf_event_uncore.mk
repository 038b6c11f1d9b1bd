$(eval $(call plugin,perf_event_uncore,$(call common,perf),-lpfm))
