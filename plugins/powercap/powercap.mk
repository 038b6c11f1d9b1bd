$(eval $(call plugin,powercap,plugins/energy_zones/zones.c $(PLUGIN_FILES)))
