$(eval $(call plugin,topdown,$(call common,perf),-lpfm))
