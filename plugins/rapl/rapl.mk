$(eval $(call plugin,rapl,plugins/energy_zones/zones.c $(PLUGIN_FILES)))
