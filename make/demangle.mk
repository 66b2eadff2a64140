# The demangler. libiberty knows C++ and Rust, and is used when it is installed. The fallback is the
# C++ runtime's: choose it with DEMANGLER=libsupc++, or DEMANGLER=libc++abi where that is the runtime.

ifndef DEMANGLER
DEMANGLER := $(shell $(CC) $(CPPFLAGS) -E -include libiberty/demangle.h -x c /dev/null \
	>/dev/null 2>&1 && echo libiberty || echo libsupc++)
endif

FEATURE_CFLAGS += $(if $(filter libiberty,$(DEMANGLER)),-DCG_HAVE_LIBIBERTY)
FEATURE_LIBS += $(DEMANGLER:lib%=-l%)

# Choosing another demangler recompiles the code that calls it.
$(BUILD)/formats/names/demangle.o: $(BUILD)/demangler-$(DEMANGLER)
$(BUILD)/demangler-$(DEMANGLER):
	@mkdir -p $(@D) && rm -f $(BUILD)/demangler-* && touch $@
