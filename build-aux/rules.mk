# How things are compiled and linked. Source paths are relative to the top of the tree.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
comma := ,

# `make V=1` shows the commands, and QUIET=1 nothing.
# Each recipe that makes a file begins with $(call say,VERB).
ifeq ($(V),1)
say = mkdir -p $(@D) &&
else ifeq ($(QUIET),1)
say = @mkdir -p $(@D) &&
else
say = @mkdir -p $(@D) && printf '  %-5s %s\n' $1 $@ &&
endif

# $(call find,FOLDER,PATTERN): the matching files at any depth.
find = $(sort $(foreach path,$(wildcard $(srcdir)/$1/*), \
           $(call find,$(path:$(srcdir)/%=%),$2)) $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/$1/$2)))
objects = $(patsubst %.c,obj/%.o,$1)
# $(call common,NAME...): the libraries of those folders of common/.
common = $(patsubst %,obj/common/%.a,$1)
# $(call relative,FROM,TO)
relative = $(shell realpath -ms --relative-to=$1 $2)

# build-aux/check-includes says which part may include which. These come before CPPFLAGS, so that
# another papi.h is never picked up.
includes.core := core
includes.plugins := plugins
includes.tools := tools
includes.tests := tests core plugins tools
# $(call source_flags,FILE). A file's own flags go in the variable flags.FILE.
source_flags = -std=gnu11 -D_GNU_SOURCE -pthread \
    -iquote $(srcdir) $(addprefix -I$(srcdir)/,sdk $(includes.$(firstword $(subst /, ,$1)))) $(flags.$1) $(CPPFLAGS)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(WERROR)

obj/%.o: $(srcdir)/%.c Makefile
	$(call say,CC) $(CC) $(call source_flags,$*.c) $(WARNINGS) -fPIC -fno-common -fvisibility=hidden $(CFLAGS) \
	    -MMD -MP -c $< -o $@

-include $(shell find obj -path obj/guest -prune -o -name '*.d' -print 2>/dev/null)

LIBPAPI := $(LIB)/libpapi.so.7.2
LINK = $(CC) $(CFLAGS) -pthread -o $@ $(filter %.o,$^) $(filter %.a %.so %.so.7.2,$^)
# A sanitizer's runtime is linked only into programs, so its symbols are undefined in a library.
NO_UNDEFINED := $(if $(findstring -fsanitize,$(CFLAGS)),,-Wl$(comma)--no-undefined)
# Bound at load time, since lazy binding would run inside measured regions and signal handlers.
SHARED := -shared $(NO_UNDEFINED) -Wl,-z,now,-z,nodelete,-Bsymbolic
# An RPATH, unlike a RUNPATH, wins over another libpapi in LD_LIBRARY_PATH.
rpath_to_lib = -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/$(call relative,$(@D),$(LIB))'

# Use each of these as $(eval $(call NAME,...)). INPUTS are C files, archives and $(LIBPAPI).
inputs = $(call objects,$(filter %.c,$1)) $(filter-out %.c,$1)

# archive,OUTPUT,INPUTS
define archive
$1: $(call inputs,$2)
	$$(call say,AR) rm -f $$@ && $$(AR) rcs $$@ $$^
endef

# shared_object,OUTPUT,INPUTS,LIBS
define shared_object
$1: $(call inputs,$2)
	$$(call say,LINK) $$(LINK) $$(SHARED) $$(LDFLAGS) -Wl,--as-needed $3
endef

# program,OUTPUT,INPUTS,LIBS. More can be added as prerequisites and as `OUTPUT: LDLIBS += ...`.
define program
$1: $(call inputs,$2)
	$$(call say,LINK) $$(LINK) $$(rpath_to_lib) $$(LDFLAGS) -Wl,--as-needed $3 $$(LDLIBS) -lm -ldl -lrt
endef

# The rest are installed: whatever is in STAGED is.

# plugin,NAME,MORE_INPUTS,LIBS: from the C files in plugins/NAME.
define plugin
STAGED += $(LIB)/papi/$1.so
$(call shared_object,$(LIB)/papi/$1.so,$(call find,plugins/$1,*.c) $2,$3)
endef

# plugin_with_headers,NAME,FLAGS,MORE_INPUTS,LIBS: FLAGS lead to the headers of an optional toolkit,
# and are empty if configure found none. The linter passes over what is in UNBUILT_SOURCES.
# The plugin built instead calls no library, and packages may hold no object that needs none.
LIBC_EVEN_IF_UNUSED := -Wl,--no-as-needed -lc
define plugin_with_headers
ifneq ($(strip $2),)
$$(foreach source,$(call find,plugins/$1,*.c),$$(eval flags.$$(source) := $2))
$(call plugin,$1,$3,$4)
else
UNBUILT_SOURCES += $(call find,plugins/$1,*.c)
STAGED += $(LIB)/papi/$1.so
$(call shared_object,$(LIB)/papi/$1.so,plugins/not_built/not_built.c,$$(LIBC_EVEN_IF_UNUSED))
endif
endef

# tool,NAME,INPUTS,LIBS
define tool
STAGED += $(BIN)/$1
$(call program,$(BIN)/$1,$2 $(LIBPAPI),$3)
endef

# data,FROM_FOLDER,TO_FOLDER,FILES: copies FILES, which lie in FROM_FOLDER at any depth.
define data
STAGED += $(patsubst $1/%,$2/%,$3)
$(patsubst $1/%,$2/%,$3): $2/%: $(srcdir)/$1/%
	$$(call say,COPY) cp -f $$< $$@
endef
