# libpapi comes first, so that what it exports of measure/ is not linked a second time.
$(eval $(call command,papi_stat,$(call find,tools/papi_stat,*.c) $(LIBPAPI) $(MEASURE) \
    $(call common,topdown arena perf ticker)))
