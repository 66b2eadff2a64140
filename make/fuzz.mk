# libFuzzer targets, built with clang under ASan and UBSan.

.PHONY: fuzz fuzz-replay fuzz-programs

FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(BUILD)/fuzz

fuzz: sanitize-deps ## fuzz every reader, expressions, source maps and ELF objects, for FUZZ_SECONDS each; ONLY=perf for one
	+@$(SUBMAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(SANITIZE_CFLAGS) -fsanitize=fuzzer-no-link' \
		fuzz-programs
	@tests/fuzz/run $(FUZZ_BUILD) $(FUZZ_SECONDS) $(ONLY)

# A replay is not guided by coverage, so the objects of `make sanitize` serve.
fuzz-replay: sanitize-deps ## run the fuzz targets once over the examples and fixtures
	+@$(SUBMAKE) $(SANITIZE_VARIABLES) fuzz-programs
	@tests/fuzz/run $(SANITIZE_BUILD) 0 detect expression native source_map

fuzz-programs: $(BUILD)/fuzz_profile $(BUILD)/fuzz_expression $(BUILD)/fuzz_native $(BUILD)/fuzz_source_map

FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
# libFuzzer refuses a program in which nothing counts coverage.
$(FUZZ_OBJECTS): PROJECT_CFLAGS += -fsanitize=fuzzer-no-link
.SECONDARY: $(FUZZ_OBJECTS)
-include $(FUZZ_OBJECTS:.o=.d)

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/fuzz.o $(LIBRARY_OBJECTS)
	$(QUIET)$(LINK) -fsanitize=fuzzer
