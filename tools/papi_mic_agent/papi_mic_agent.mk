$(eval $(call command,papi_mic_agent,$(call find,tools/papi_mic_agent,*.c) $(call common,mic_protocol)))
$(eval $(call command,papi_hybrid_native_avail,tools/papi_hybrid_native_avail.c))
