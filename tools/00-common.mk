# What the commands share; see common/tool.h. This file's name makes it the first to be read.

TOOLS_COMMON := obj/tools/common.a
$(eval $(call archive,$(TOOLS_COMMON),$(call find,tools/common,*.c) $(call find,tools/listing,*.c)))
COMPLETIONS := $(DATA)/bash-completion/completions

# command,NAME,INPUTS,LIBS: a tool that calls tool_begin, with its man page and its completion.
# The tool prints its own page, so a build for another machine has none.
define command
$(call tool,$1,$2 $(TOOLS_COMMON),-ljansson $3)
STAGED += $(COMPLETIONS)/$1 $(if $(CROSS_COMPILING),,$(MAN)/man1/$1.1)
endef

$(MAN)/man1/%.1: $(BIN)/%
	$(call say,MAN) $< --print-manual >$@

$(COMPLETIONS)/%: $(srcdir)/tools/common/completion.bash
	$(call say,COPY) cp -f $< $@
