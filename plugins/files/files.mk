FILES_SOURCES := $(addprefix plugins/files/,cgroup.c events.c formula.c pattern.c plugin.c rule.c)

STAGED += $(LIB)/papi/files.so
$(eval $(call shared_object,$(LIB)/papi/files.so,$(FILES_SOURCES) $(PLUGIN_FILES),-lm))

# Manifests name these libraries, under any component's name. Each is files.so with fixed events.
define files_with_events
STAGED += $(LIB)/papi/$1.so
$(call shared_object,$(LIB)/papi/$1.so,$(FILES_SOURCES) plugins/files/$1.c $(PLUGIN_FILES),-lm)
endef
$(foreach name,net micpower,$(eval $(call files_with_events,$(name))))
