# Tests. docs/development.md says what each kind covers.

.PHONY: test unit e2e conform

UNIT := $(BUILD)/unit-tests
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard tests/unit/*.c)))
SHARED ?= ../shared

$(UNIT_OBJECTS): PROJECT_CFLAGS += $(call system_includes,cunit)
$(UNIT): $(UNIT_OBJECTS) $(LIBRARY_OBJECTS)
	$(QUIET)$(LINK) $(shell $(PKG_CONFIG) --libs cunit)

-include $(UNIT_OBJECTS:.o=.d)

test: $(AFTER_DEPS) ## run all the tests
	+@$(SUBMAKE) $(PROGRAM) $(UNIT)
	+@$(MAKE) --no-print-directory unit e2e conform

unit: $(UNIT) ## run the CUnit tests; ONLY=suite for one file's
	$(UNIT) $(ONLY)

COMMA := ,
E2E_SUITES = $(patsubst tests/e2e/test_%.py,%,$(sort $(wildcard tests/e2e/test_*.py)))
E2E_CHOSEN = $(filter-out $(EXCEPT),$(or $(subst $(COMMA), ,$(ONLY)),$(E2E_SUITES)))

# The tests of the Mermaid output run Mermaid itself. Debian does not have it, so it comes from npm.
MERMAID_VERSION := 11.17.2
MERMAID := $(BUILD)/mermaid-$(MERMAID_VERSION).js

$(MERMAID):
	@command -v npm >/dev/null || tools/install-deps npm
	@mkdir -p $(@D)
	cd $(@D) && npm pack --silent mermaid@$(MERMAID_VERSION)
	tar -xOf $(@:.js=.tgz) package/dist/mermaid.min.js > $@

# The tests of source maps build with these tools. Debian's would bring a Node.js of its own.
BUNDLER_VERSIONS := esbuild@0.28.2 terser@5.51.4 typescript@5.9.3
BUNDLERS := $(BUILD)/bundlers

$(BUNDLERS)/installed: make/test.mk
	@command -v npm >/dev/null || tools/install-deps npm
	npm install --prefix $(@D) --no-audit --no-fund --no-package-lock --ignore-scripts $(BUNDLER_VERSIONS)
	@touch $@

# The manual is made first, or the tests that install would race to make it. There is a
# worker more than there are cores, since some tests only wait.
e2e: $(if $(filter install,$(E2E_CHOSEN)),$(MANUAL)) $(if $(filter mermaid,$(E2E_CHOSEN)),$(MERMAID))
e2e: $(if $(filter source_map_tools,$(E2E_CHOSEN)),$(BUNDLERS)/installed)
e2e: $(PROGRAM) ## run the end-to-end tests; ONLY=perf,dot for some files
	$(QUIET)CGRAPH_PROF=$(abspath $(PROGRAM)) CGRAPH_PROF_SHARED=$(abspath $(SHARED)) \
		CGRAPH_PROF_MERMAID=$(abspath $(MERMAID)) CGRAPH_PROF_BUNDLERS=$(abspath $(BUNDLERS)) \
		$(PYTHON) -B -m pytest --numprocesses=$$(($(JOBS) + 1)) $(PYTEST_FLAGS) \
		$(E2E_CHOSEN:%=tests/e2e/test_%.py)

# What must pass of the optional material in $(SHARED): all of corpus/, these formats of
# corpus-more/, and these groups of cases/.
MORE_FORMATS := trace firefox stacks sample jfr dot heapprofile dhat stackprof ghc massif
CASE_GROUPS := reading comparing lines safety dialects pairing

conform: $(PROGRAM)
ifeq ($(wildcard $(SHARED)/conform),)
	@echo "conformance corpus not found in $(SHARED): skipped"
else
	$(PYTHON) $(SHARED)/conform $(PROGRAM)
	$(if $(MORE_FORMATS),$(PYTHON) $(SHARED)/conform $(PROGRAM) $(MORE_FORMATS) --corpus $(SHARED)/corpus-more)
	$(if $(CASE_GROUPS),$(PYTHON) $(SHARED)/check-cases $(PROGRAM) $(CASE_GROUPS))
endif
