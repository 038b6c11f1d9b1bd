$(eval $(call data,sdk,$(INCLUDE),$(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/sdk/*.h $(srcdir)/sdk/papillon/*.h))))

# Paths are relative to the .pc file, so that they hold in a moved installation.
STAGED += $(patsubst sdk/%.in,$(LIB)/pkgconfig/%,$(call find,sdk,*.pc.in))
$(LIB)/pkgconfig/%.pc: $(srcdir)/sdk/%.pc.in Makefile
	$(call say,GEN) sed -e 's|@ROOT@|$(call relative,$(@D),stage)|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@LIB@|$(LIB:stage/%=%)|' -e 's|@INCLUDE@|$(INCLUDE:stage/%=%)|' \
	    -e 's|@ETC@|$(ETC:stage/%=%)|' $< >$@

$(eval $(call data,sdk,$(DATA)/papi,$(addprefix sdk/example-plugin/,Makefile example.c example.yaml)))
