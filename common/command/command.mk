# What the commands share; see tool.h.

COMPLETIONS := $(DATA)/bash-completion/completions

# command,NAME,INPUTS,LIBS: a tool that calls tool_begin, with its man page and its completion.
# The tool prints its own page, so a build for another machine has none.
define command
$(call tool,$1,$2 $(call common,listing command json message event_tables),-ljansson $3)
STAGED += $(COMPLETIONS)/$1 $(if $(CROSS_COMPILING),,$(MAN)/man1/$1.1)
endef

$(MAN)/man1/%.1: $(BIN)/%
	$(call say,MAN) $< --print-manual >$@

$(COMPLETIONS)/%: $(srcdir)/common/command/completion.bash
	$(call say,COPY) cp -f $< $@
