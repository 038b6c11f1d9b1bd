STAGED += $(LIB)/libpapi_nvtx.so
$(eval $(call shared_object,$(LIB)/libpapi_nvtx.so,$(call find,tools/nvtx,*.c) $(call common,message) $(LIBPAPI),$$(rpath_to_lib)))
