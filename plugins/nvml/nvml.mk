$(eval $(call plugin_with_headers,nvml,$(NVML_FLAGS),$(call common,nvidia),-ldl))
