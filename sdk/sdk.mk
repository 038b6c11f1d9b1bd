$(eval $(call data,sdk,$(INCLUDE),$(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/sdk/*.h $(srcdir)/sdk/*.hpp $(srcdir)/sdk/*.f90 $(srcdir)/sdk/papillon/*.h))))

# Paths are relative to the file that holds them, so that they hold in a moved installation.
fill_in_paths = $(call say,GEN) sed -e 's|@ROOT@|$(call relative,$(@D),stage)|' -e 's|@VERSION@|$(VERSION)|' \
    -e 's|@LIB@|$(LIB:stage/%=%)|' -e 's|@INCLUDE@|$(INCLUDE:stage/%=%)|' \
    -e 's|@ETC@|$(ETC:stage/%=%)|' -e 's|@BIN@|$(BIN:stage/%=%)|' -e 's|@MAN@|$(MAN:stage/%=%)|' $< >$@

STAGED += $(patsubst sdk/%.in,$(LIB)/pkgconfig/%,$(call find,sdk,*.pc.in))
$(LIB)/pkgconfig/%.pc: $(srcdir)/sdk/%.pc.in Makefile
	$(fill_in_paths)

# Not under lib, since CMake on Debian does not look in lib64.
STAGED += $(patsubst sdk/%.in,$(DATA)/papi/%,$(call find,sdk/cmake,*.in))
$(DATA)/papi/cmake/%: $(srcdir)/sdk/cmake/%.in Makefile
	$(fill_in_paths)

$(eval $(call data,sdk,$(DATA)/papi,$(addprefix sdk/example-plugin/,Makefile example.c example.yaml)))

STAGED += $(LIB)/pkgconfig/papi-7.2.pc
$(LIB)/pkgconfig/papi-7.2.pc: $(LIB)/pkgconfig/papi.pc
	$(call say,LN) ln -sf papi.pc $@

# For `module use PREFIX/share/modulefiles`.
STAGED += $(DATA)/modulefiles/papillon/$(VERSION)
$(DATA)/modulefiles/papillon/$(VERSION): $(srcdir)/sdk/modulefile.in Makefile
	$(fill_in_paths)

# A prefix that libpfm4 is installed in needs no links to it.
ifneq ($(filter-out $(INSTALL_ROOT)/$(LIB:stage/%=%),$(PFM_LIB)),)
PFM_LINKS := $(patsubst $(PFM_LIB)/%,$(LIB)/%,$(wildcard $(PFM_LIB)/libpfm.*))
STAGED += $(PFM_LINKS) $(INCLUDE)/perfmon
$(PFM_LINKS):
	$(call say,LN) ln -sf $(PFM_LIB)/$(@F) $@
$(INCLUDE)/perfmon:
	$(call say,LN) ln -sfn $(PFM_HEADERS) $@
endif
