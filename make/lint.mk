# Linters and type checks. `make lint-deps` installs them.

.PHONY: lint lint-deps lint-format lint-tidy lint-types lint-scripts lint-includes lint-headers \
	lint-calls format

project_files = $(sort $(shell find $(wildcard $(1)) -type f $(2) -not -path '*/fixtures/*'))
C_FILES = $(call project_files,$(SOURCE_FOLDERS) tests tools,-name '*.[ch]')
PYTHON_FILES = $(call project_files,tests tools,-name '*.py')
TYPED_PYTHON_FILES = $(filter-out tests/e2e/%,$(PYTHON_FILES))
SHELL_FILES = $(shell grep -rlE '^.!.*/(env )?(ba)?sh$$' .ci tools tests docs)
RUFF := $(BUILD)/ruff/bin/ruff

lint-deps: ## install the linters
	@tools/install-deps build test lint

lint: $(filter lint-deps,$(MAKECMDGOALS)) $(AFTER_DEPS) ## run the linters and type checks
	+@$(SUBMAKE) lint-format lint-includes lint-headers lint-scripts $(LINT_EXTRAS) lint-types \
		lint-calls lint-tidy

format: $(RUFF) ## reformat the C and Python files
	clang-format -i $(C_FILES)
	$(RUFF) format -q $(PYTHON_FILES)

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-includes:
	@tools/check-includes

# All headers must compile in one file, which they do not if two of them define the same name.
lint-headers: $(GENERATED)
	@printf '#include "%s"\n' $(call project_files,$(SOURCE_FOLDERS),-name '*.h') | \
		$(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) -Werror -fsyntax-only -x c -

lint-scripts: $(RUFF)
	@shellcheck $(SHELL_FILES)
	@$(RUFF) check -q --no-cache $(PYTHON_FILES)
	@$(RUFF) format -q --no-cache --diff $(PYTHON_FILES)

lint-types:
	@mypy --strict --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON_FILES)

# This is also the check for warnings. A build that is strict already serves for it.
ifdef WERROR
lint-calls: $(PROGRAM)
	@cd $(BUILD) && "$(CURDIR)/tools/check-calls" $(SOURCES:.c=.o)
else
lint-calls:
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/strict WERROR=1 $@
endif

# clang-tidy takes minutes over all files, so it gets those that TIDY_BASE does not vouch for.
TIDY_PASSED ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cgraph-prof/tidy
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))
TIDY_CHANGED := $(BUILD)/changed-files
.PHONY: $(TIDY_TARGETS) $(TIDY_CHANGED)

lint-tidy: $(TIDY_TARGETS) ## run clang-tidy on what has changed; TIDY_BASE=commit, or all

$(TIDY_CHANGED):
	@mkdir -p $(@D)
	@$(if $(filter all,$(TIDY_BASE)),echo all,tools/changed-files $(TIDY_BASE)) >$@

$(TIDY_TARGETS): tidy/%: $(TIDY_CHANGED) $(GENERATED)
	@tools/tidy $(TIDY_CHANGED) "$(TIDY_PASSED)" $* $(PROJECT_CFLAGS) $(call system_includes,cunit)

$(RUFF):
	@tools/install-ruff $(abspath $(BUILD)/ruff)
