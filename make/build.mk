# Compiling and linking. CC, CFLAGS, CPPFLAGS, LDFLAGS and LDLIBS are the user's to set.

# Link-time optimization gains a tenth on large profiles. Only gcc needs nothing more for it.
LTO := $(if $(findstring Free Software,$(shell $(CC) --version 2>/dev/null)),-flto=auto)
CFLAGS ?= -O2 -g $(LTO)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings $(if $(WERROR),-Werror)

PACKAGES := libgvc libcgraph libxml-2.0 libpcre2-8 zlib libdeflate libzstd liblzma yajl libelf libdw libutf8proc
system_includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
PACKAGE_CFLAGS := $(call system_includes,$(PACKAGES) libxxhash)
PACKAGE_LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null)

# Other files in make/ add to FEATURE_CFLAGS and FEATURE_LIBS.
PROJECT_CFLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCG_VERSION='"$(VERSION)"' \
	-I. -I$(BUILD) $(PACKAGE_CFLAGS) $(FEATURE_CFLAGS)
PROJECT_LIBS = $(FEATURE_LIBS) $(PACKAGE_LIBS) -lm

SOURCE_FOLDERS := cg sources formats predicates render cli
SOURCES := $(sort $(shell find $(SOURCE_FOLDERS) -name "*.c"))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))

QUIET := $(if $(V),,@)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(PROJECT_LIBS) $(LDLIBS)

$(PROGRAM): $(OBJECTS)
	$(QUIET)$(LINK)
	@echo "built $@"

$(BUILD)/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libraries-found:
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES) libxxhash || \
		{ echo "Libraries are missing: run 'make deps' first." >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

-include $(OBJECTS:.o=.d)
