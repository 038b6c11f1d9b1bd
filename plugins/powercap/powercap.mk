$(eval $(call plugin,powercap,$(call common,energy_zones) $(PLUGIN_FILES)))
