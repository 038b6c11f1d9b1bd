$(eval $(call plugin,sysdetect,$(call common,topology),-lhwloc -Wl$(comma)--exclude-libs=ALL))
