$(eval $(call plugin,mic,$(call common,mic_protocol)))
