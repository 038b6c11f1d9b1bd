# `make lint` checks all code, tests too. `make lint PATHS=core/sets` checks the paths that begin so.

PATHS ?= sdk common measure core plugins tools tests build-aux .ci
lint_files = $(filter $(addsuffix %,$(PATHS)),$(foreach top,sdk common measure core plugins tools tests,$(call find,$(top),$1)))
SCRIPTS = $(shell cd $(srcdir) && grep -rlE '^\#!.*/(env )?(ba)?sh$$|^\# shellcheck shell=' \
                      $(patsubst $(srcdir)/%,%,$(wildcard $(PATHS:%=$(srcdir)/%*))) /dev/null)

# The emulator's PMU compiles only inside QEMU's tree, so it has `make lint-emulator`.
lint: lint-format lint-shell lint-python lint-includes lint-letter-case \
    $(patsubst %.c,obj/%.tidy,$(filter-out tests/x86/emulator/% $(UNBUILT_SOURCES),$(call lint_files,*.c)))

lint-format:
	@cd $(srcdir) && clang-format --dry-run -Werror $(call lint_files,*.[ch]) </dev/null

lint-includes:
	@cd $(srcdir) && build-aux/check-includes $(filter-out tests/%,$(call lint_files,*.[ch]))

lint-letter-case:
	@cd $(srcdir) && build-aux/check-letter-case $(filter-out tests/x86/emulator/%,$(call lint_files,*.[ch]))

lint-shell:
	@cd $(srcdir) && echo $(SCRIPTS) | xargs -r shellcheck -x -P SCRIPTDIR

lint-python:
	@cd $(srcdir) && echo $(filter-out tests/%,$(call lint_files,*.py)) | xargs -r mypy --strict --no-error-summary --cache-dir=/dev/null

# The analyser would spend most of its time on the last paths of a few functions.
ANALYSER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=50000

obj/%.tidy: $(srcdir)/%.c $(srcdir)/.clang-tidy
	$(call say,TIDY) { clang-tidy --quiet $< -- $(call source_flags,$*.c) $(ANALYSER_BUDGET) >$@ 2>&1 || { cat $@; false; }; }

format:
	@cd $(srcdir) && clang-format -i $(call lint_files,*.[ch])

.PHONY: lint lint-letter-case lint-includes lint-format lint-python lint-shell format
