# libpapi.a holds one object, in which only the public names are global.

CONFIGURED_LIB = $(INSTALL_ROOT)/$(LIB:stage/%=%)
flags.core/compat/static/library_folder.c = -DCONFIGURED_LIB='"$(CONFIGURED_LIB)"'

# Rewritten when `make install prefix=...` names another place than the last make did.
obj/core/compat/static/library_folder.o: obj/core/compat/static/configured_lib
obj/core/compat/static/configured_lib: always
	@mkdir -p $(@D) && { echo '$(CONFIGURED_LIB)' | cmp -s - $@ || echo '$(CONFIGURED_LIB)' >$@; }

STATIC_OBJECTS := $(call objects,$(filter-out core/base/library_folder.c,$(CORE_SOURCES)) \
    $(call find,core/compat/static,*.c))
PUBLIC_NAMES := $(shell grep -ioE '\bpapi\w+;' $(srcdir)/core/exports.map | tr -d ';')

obj/core/compat/static/papi.o: $(STATIC_OBJECTS)
	$(call say,LINK) $(CC) -r -nostdlib $(if $(findstring -flto,$(CFLAGS)),-flinker-output=nolto-rel) \
	    -o $@ $^ && $(OBJCOPY) $(PUBLIC_NAMES:%=-G %) $@

# It has no code, and only leads to libyaml by the paths that this build was given.
STAGED += $(LIB)/libpapi.a $(LIB)/papi/private/yaml.so
$(LIB)/papi/private/yaml.so:
	$(call say,LINK) $(CC) $(CFLAGS) -o $@ -xc /dev/null -xnone $(SHARED) $(LDFLAGS) -Wl,--no-as-needed -lyaml

ifeq ($(LIBC_HAS_DLOPEN),yes)
$(eval $(call archive,$(LIB)/libpapi.a,obj/core/compat/static/papi.o))
else
# Before glibc 2.34 the archive needs three parts of the C library, which only a linker script can ask
# for. `make install` rewrites its path.
STAGED += $(LIB)/libpapi-static.a
$(eval $(call archive,$(LIB)/libpapi-static.a,obj/core/compat/static/papi.o))
$(LIB)/libpapi.a: Makefile
	$(call say,GEN) echo 'SEARCH_DIR("$(abspath $(LIB))") GROUP(libpapi-static.a AS_NEEDED(-ldl -lrt -lpthread))' >$@
endif

.PHONY: always
