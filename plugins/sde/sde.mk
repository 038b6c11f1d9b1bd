LIBSDE := $(LIB)/libsde.so.1

STAGED += $(LIBSDE) $(LIB)/libsde.so $(LIB)/papi/sde.so
$(eval $(call shared_object,$(LIBSDE),$(call find,plugins/sde/library,*.c),-Wl$(comma)-soname=libsde.so.1 -ldl))
$(LIB)/libsde.so: $(LIBSDE)
	$(call say,LN) ln -sf $(<F) $@

# Its one import is weak, so the library must be kept by force.
$(eval $(call shared_object,$(LIB)/papi/sde.so,$(addprefix plugins/sde/,names.c overflow.c plugin.c sets.c) $(call common,message), \
    -Wl$(comma)--no-as-needed $(LIBSDE) -Wl$(comma)--as-needed $$(rpath_to_lib) -lrt))
$(LIB)/papi/sde.so: $(LIBSDE)
