$(eval $(call command,papi_import_events,$(call find,tools/papi_import_events,*.c)))
