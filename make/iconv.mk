# iconv is part of the C library, unless GNU libiconv's header is found first. That happens when
# Graphviz comes from a prefix that holds both, such as a conda environment.

FEATURE_LIBS += $(shell $(CC) $(PACKAGE_CFLAGS) $(CPPFLAGS) -E -dM -include iconv.h -x c /dev/null \
	2>/dev/null | grep -q _LIBICONV_VERSION && echo -liconv)
