# Tests. docs/development.md says what each kind covers.

.PHONY: test run-tests unit e2e conform sanitize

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

e2e: $(PROGRAM) ## run the end-to-end tests; ONLY=perf for tests/e2e/test_perf.py
	CGRAPH_PROF=$(abspath $(PROGRAM)) CGRAPH_PROF_SHARED=$(abspath $(SHARED)) \
		$(PYTHON) -B -m unittest discover -s tests/e2e -p 'test_$(or $(ONLY),*).py'

conform: $(PROGRAM)
	@if [ -f $(SHARED)/conform ]; then $(PYTHON) $(SHARED)/conform $(PROGRAM); \
	else echo "conformance corpus not found in $(SHARED): skipped"; fi

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

sanitize: ## run all the tests under ASan and UBSan
	+@CGRAPH_PROF_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
		$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' test
