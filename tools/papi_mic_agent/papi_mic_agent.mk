MIC_AGENT_SOURCES := $(call find,tools/papi_mic_agent,*.c)
$(foreach source,$(MIC_AGENT_SOURCES),$(eval flags.$(source) := -I$(srcdir)/plugins/mic_protocol))
$(eval $(call command,papi_mic_agent,$(MIC_AGENT_SOURCES) plugins/mic_protocol/protocol.c))
$(eval $(call command,papi_hybrid_native_avail,tools/papi_hybrid_native_avail.c))
