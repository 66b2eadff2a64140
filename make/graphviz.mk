# Linking dot's plugin directly spares each layout the loading of all the others, with pango and
# fontconfig. Where a packager has put it elsewhere, Graphviz finds it at run time instead.
# `make GRAPHVIZ_PLUGIN=` asks for that in any case.

GRAPHVIZ_PLUGIN_FOLDER := $(shell $(PKG_CONFIG) --variable=libdir libgvc 2>/dev/null)/graphviz
GRAPHVIZ_PLUGIN ?= $(wildcard $(GRAPHVIZ_PLUGIN_FOLDER)/libgvplugin_dot_layout.so)

ifneq ($(GRAPHVIZ_PLUGIN),)
FEATURE_CFLAGS += -DCG_LINKED_DOT_PLUGIN
FEATURE_LIBS += -L$(GRAPHVIZ_PLUGIN_FOLDER) -Wl,-rpath,$(GRAPHVIZ_PLUGIN_FOLDER) \
	-lgvplugin_dot_layout
endif
