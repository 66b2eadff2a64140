# Linters and type checks. `make lint-deps` installs them.

.PHONY: lint lint-deps lint-format lint-tidy lint-types lint-scripts lint-includes format

project_files = $(sort $(shell find $(wildcard $(1)) -type f $(2) -not -path '*/fixtures/*'))
C_FILES = $(call project_files,$(SOURCE_FOLDERS) tests tools,-name '*.[ch]')
PYTHON_FILES = $(call project_files,tests tools,-name '*.py')
TYPED_PYTHON_FILES = $(filter-out tests/e2e/%,$(PYTHON_FILES))
SHELL_FILES = $(shell grep -rlE '^.!.*/(env )?(ba)?sh$$' .ci tools tests docs)
RUFF := $(BUILD)/ruff/bin/ruff

lint-deps: ## install the linters
	@tools/install-deps build test lint

lint: $(filter lint-deps,$(MAKECMDGOALS)) $(AFTER_DEPS) ## run the linters and type checks
	+@$(SUBMAKE) lint-format lint-includes lint-scripts $(LINT_EXTRAS) lint-types lint-tidy

format: $(RUFF) ## reformat the C and Python files
	clang-format -i $(C_FILES)
	$(RUFF) format -q $(PYTHON_FILES)

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-includes:
	@tools/check-includes

lint-scripts: $(RUFF)
	@shellcheck $(SHELL_FILES)
	@$(RUFF) check -q --no-cache $(PYTHON_FILES)
	@$(RUFF) format -q --no-cache --diff $(PYTHON_FILES)

lint-types:
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/strict WERROR=1 $(BUILD)/strict/cgraph-prof
	$(if $(TYPED_PYTHON_FILES),@mypy --strict --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON_FILES))

# One stamp for each file, so that files are checked in parallel, and only after a change.
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
lint-tidy: $(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) $(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PROJECT_CFLAGS) $(call system_includes,cunit) >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

$(RUFF):
	@tools/install-ruff $(abspath $(BUILD)/ruff)
