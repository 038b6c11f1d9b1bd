$(eval $(call plugin,rapl,$(call common,energy_zones) $(PLUGIN_FILES)))
