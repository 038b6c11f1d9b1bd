$(eval $(call command,papi_plugin_check,$(call find,tools/papi_plugin_check,*.c) $(call common,catalog),-ldl))
