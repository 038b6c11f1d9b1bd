# Clients built for PAPI 7.0 and 7.1. The translation is part of libpapi itself.

# The files that define the functions which current_names.h renames.
RENAMED_OBJECTS := $(call objects,$(call find,core/api,*.c))
$(RENAMED_OBJECTS): $(srcdir)/core/compat/sonames/current_names.h
$(RENAMED_OBJECTS): override CPPFLAGS += -include $(srcdir)/core/compat/sonames/current_names.h

# A linker script that defines each of PAPI's names.
obj/core/compat/sonames/names.ld: $(LIBPAPI)
	$(call say,GEN) $$($(CC) -print-prog-name=nm) -D --defined-only $< | \
	    sed -n 's/.* T \(papif\?_.*\)/\1 = papillon_private_unfiltered;/Ip' >$@ && test -s $@

OLD_SONAMES := $(LIB)/libpapi.so.7.0 $(LIB)/libpapi.so.7.1
STAGED += $(OLD_SONAMES)
flags.core/compat/sonames/old_soname.c := -DMINOR=0
$(OLD_SONAMES): $(LIB)/libpapi.so.7.%: $(srcdir)/core/compat/sonames/old_soname.c obj/core/compat/sonames/names.ld
	$(call say,LINK) $(CC) -iquote $(srcdir) -I$(srcdir)/sdk -I$(srcdir)/core -DMINOR=$* $(WARNINGS) -fPIC $(CFLAGS) \
	    -o $@ $^ $(LIBPAPI) $(SHARED) $(LDFLAGS) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN' \
	    -Wl,-soname=$(@F),--filter=$(notdir $(LIBPAPI)) -Wl,--no-as-needed -lc
