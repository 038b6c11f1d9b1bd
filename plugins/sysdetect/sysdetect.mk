flags.plugins/sysdetect/sysdetect.c := -I$(srcdir)/core
$(eval $(call plugin,sysdetect,$(TOPOLOGY),-lhwloc -Wl$(comma)--exclude-libs=ALL))
