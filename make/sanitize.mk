# The build under ASan and UBSan. It is clang's, so that the fuzz targets can be replayed with it.

.PHONY: sanitize sanitize-deps

SANITIZE_BUILD := $(BUILD)/sanitize
SANITIZE_CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_VARIABLES := BUILD=$(SANITIZE_BUILD) CC=clang CFLAGS='$(SANITIZE_CFLAGS)'
# Cases in these two groups limit the address space, and ASan cannot start under such a limit.
SANITIZED_CASE_GROUPS = $(filter-out safety pairing,$(CASE_GROUPS))

sanitize-deps:
	@tools/install-deps build sanitize

sanitize: sanitize-deps ## run the tests under ASan and UBSan, but for those of limits, tooling and browsers
	+@CGRAPH_PROF_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
		$(MAKE) --no-print-directory $(SANITIZE_VARIABLES) EXCEPT='limits install checks html_agreement html_firefox html_focus html_layout html_navigation html_page html_theme html_views mermaid' \
		CASE_GROUPS='$(SANITIZED_CASE_GROUPS)' test
