# Which lines the tests run, by gcov and gcovr. It needs gcc. A process that ends by a signal or by
# _exit records nothing, so the layout child and the emergency exits show as untested.

.PHONY: coverage coverage-deps coverage-report

COVERAGE_BUILD := $(BUILD)/coverage

coverage-deps:
	@tools/install-deps build test coverage

# The report comes even if a test fails, and the failure is then passed on.
coverage: coverage-deps ## run the tests, and list the share of each file's lines that they reach
	@[ ! -d $(COVERAGE_BUILD) ] || find $(COVERAGE_BUILD) -name '*.gcda' -delete
	+@$(MAKE) --no-print-directory -k BUILD=$(COVERAGE_BUILD) CC=gcc CFLAGS='-Og --coverage' test; \
		status=$$?; $(MAKE) --no-print-directory coverage-report && exit $$status

coverage-report:
	@mkdir -p $(COVERAGE_BUILD)/html
	@gcovr --root . -j $(JOBS) $(SOURCE_FOLDERS:%=--filter %/) --txt $(COVERAGE_BUILD)/lines.txt \
		--html-details $(COVERAGE_BUILD)/html/index.html $(COVERAGE_BUILD)
	@cat $(COVERAGE_BUILD)/lines.txt
	@echo "Line by line: $(COVERAGE_BUILD)/html/index.html"
