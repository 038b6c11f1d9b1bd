# These folders make libraries of their own.
CORE_SOURCES := $(filter-out core/topology/% core/sonames/% core/static/%,$(call find,core,*.c))
CORE_LIBS := -lyaml -ldl -lrt

flags.core/base/paths.c := -DVERSION='"$(VERSION)"' \
    -DLIB_TO_DATA='"$(call relative,$(LIB),$(DATA))"' -DLIB_TO_ETC='"$(call relative,$(LIB),$(ETC))"'

STAGED += $(LIBPAPI) $(LIB)/libpapi.so
$(LIBPAPI): $(srcdir)/core/exports.map
$(eval $(call shared_object,$(LIBPAPI),$(CORE_SOURCES),$(CORE_LIBS) \
    -Wl$(comma)-soname=$(notdir $(LIBPAPI)) -Wl$(comma)--version-script=$(srcdir)/core/exports.map))

$(LIB)/libpapi.so: $(LIBPAPI)
	$(call say,LN) ln -sf $(<F) $@
