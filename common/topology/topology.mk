STAGED += $(LIB)/papi/private/topology.so
$(eval $(call shared_object,$(LIB)/papi/private/topology.so,$(call find,common/topology,*.c),-lhwloc))
