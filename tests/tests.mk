# Tests are found by name; docs/testing.md says what goes where.

programs_of = $(patsubst %.c,obj/%,$1)
# $(call tests_in,FOLDER)
tests_in = $(call programs_of,$(call find,$1,test_*.c)) $(addprefix $(abs_srcdir)/,$(call find,$1,test_*.sh))

SUPPORT := obj/tests/support.a
$(eval $(call archive,$(SUPPORT),$(call find,tests/support,*.c)))

# The core's hidden functions, for unit tests. It takes the stage for its installation.
CORE_ARCHIVE := obj/tests/core.a
$(eval $(call archive,$(CORE_ARCHIVE), \
    $(filter-out core/base/library_folder.c,$(CORE_SOURCES)) tests/unit/stage_folder.c))
flags.tests/unit/stage_folder.c := -DSTAGE_LIB='"$(abspath $(LIB))"'
flags.tests/support/places.c := -DSOURCE_FOLDER='"$(abs_srcdir)"' -DBUILD_FOLDER='"$(CURDIR)"'

UNIT_SOURCES := $(call find,tests/unit,test_*.c)
CLIENT_SOURCES := $(filter-out $(UNIT_SOURCES),$(call find,tests,test_*.c)) $(call find,tests/programs,*.c)
LOADED_SOURCES := $(call find,tests/plugins,*.c) $(call find,tests/preload,*.c)

$(foreach source,$(UNIT_SOURCES),$(eval $(call program,$(call programs_of,$(source)), \
    $(source) $(SUPPORT) $(CORE_ARCHIVE),-lcmocka $(CORE_LIBS))))
$(foreach source,$(CLIENT_SOURCES),$(eval $(call program,$(call programs_of,$(source)), \
    $(source) $(SUPPORT) $(LIBPAPI),-lcmocka -ldl -Wl$(comma)-z$(comma)now)))
$(foreach source,$(LOADED_SOURCES),$(eval $(call shared_object,$(source:%.c=obj/%.so),$(source),-ldl)))

test-programs: all $(call programs_of,$(UNIT_SOURCES) $(CLIENT_SOURCES)) $(LOADED_SOURCES:%.c=obj/%.so)

# `make check ONLY="manifest formula"` runs the tests with one of those words in their paths.
# EXCEPT leaves out those with one of its file names.
chosen = $(filter-out $(addprefix %/,$(EXCEPT)),$(call only,$1))
only = $(if $(ONLY),$(foreach test,$1,$(if $(strip $(foreach word,$(ONLY),$(findstring $(word),$(test:$(abs_srcdir)/%=%)))),$(test))),$1)
HOST_TESTS := $(call chosen,$(foreach kind,unit integration compatibility,$(call tests_in,tests/$(kind))))
TEST_ENVIRONMENT = SOURCE='$(abs_srcdir)' BUILD='$(CURDIR)' STAGE='$(CURDIR)/stage' CC='$(CC)' \
    CFLAGS='$(CFLAGS)'

check: test-programs
	@$(TEST_ENVIRONMENT) $(abs_srcdir)/tests/run-tests $(HOST_TESTS)

.PHONY: test-programs check
