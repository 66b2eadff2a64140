# libFuzzer targets, built with clang under ASan and UBSan.

.PHONY: fuzz fuzz-replay fuzz-deps fuzz-build

FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz-deps:
	@tools/install-deps build fuzz

fuzz-build: fuzz-deps
	+@$(SUBMAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
		$(FUZZ_BUILD)/fuzz_profile $(FUZZ_BUILD)/fuzz_expression

fuzz: fuzz-build ## fuzz every reader, and expressions, for FUZZ_SECONDS each; ONLY=perf for one
	@tests/fuzz/run $(FUZZ_BUILD) $(FUZZ_SECONDS) $(ONLY)

fuzz-replay: fuzz-build ## run the fuzz targets once over the examples and fixtures
	@tests/fuzz/run $(FUZZ_BUILD) 0 detect expression

FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
.SECONDARY: $(FUZZ_OBJECTS)
-include $(FUZZ_OBJECTS:.o=.d)

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/fuzz.o $(LIBRARY_OBJECTS)
	$(QUIET)$(LINK) -fsanitize=fuzzer
