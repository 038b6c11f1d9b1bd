TOPOLOGY_SOURCES := $(call find,core/topology,*.c)

STAGED += $(LIB)/papi/private/topology.so
$(eval $(call shared_object,$(LIB)/papi/private/topology.so,$(TOPOLOGY_SOURCES),-lhwloc))

TOPOLOGY := obj/core/topology.a
$(eval $(call archive,$(TOPOLOGY),$(filter-out %/module.c,$(TOPOLOGY_SOURCES))))
