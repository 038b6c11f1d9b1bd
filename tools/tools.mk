# The commands that PAPI has too. Each of the others has a folder with its own .mk.

$(foreach name,papi_command_line papi_decode papi_error_codes papi_event_chooser \
               papi_hardware_avail papi_mem_info papi_version papi_xml_event_info, \
    $(eval $(call command,$(name),tools/$(name).c)))

$(foreach name,papi_avail papi_component_avail papi_native_avail, \
    $(eval $(call command,$(name),$(call find,tools/$(name),*.c))))

$(foreach name,papi_clockres papi_cost papi_multiplex_cost, \
    $(eval $(call command,$(name),tools/$(name).c $(call common,cost))))
$(BIN)/papi_native_avail: $(LIBSDE)
$(BIN)/papi_native_avail: LDLIBS += $(LIBSDE) -ldl
