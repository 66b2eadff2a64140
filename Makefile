# `make` builds build/cgraph-prof; `make help` lists the other targets.

VERSION := 0.3.0
BUILD ?= build
PROGRAM := $(BUILD)/cgraph-prof
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PKG_CONFIG ?= pkg-config
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all deps demo help clean

# `make deps demo` must install before it looks for libraries, so each of these builds in a
# second make, which also runs in parallel.
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

all: $(AFTER_DEPS) ## build build/cgraph-prof
	+@$(SUBMAKE) $(PROGRAM)

deps: ## install the packages for building and testing (Debian, Ubuntu)
	@tools/install-deps build $(if $(filter-out deps demo all install manual dist deb,$(MAKECMDGOALS)),test)

# a.out holds the example's table as MLton would, so the demo needs no MLton.
demo: all ## draw an example profile as build/g.svg
	tools/mlton-program examples/mlton/tinyc/sources.txt | $(CC) -x c - -o $(BUILD)/a.out
	$(PROGRAM) -keep '(from "main")' -gray $(BUILD)/a.out examples/mlton/tinyc/mlmon.out -o $(BUILD)/g.svg
	@echo "Open $(BUILD)/g.svg in a browser."

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | sort | awk -F'|' '{ printf "  %-12s %s\n", $$1, $$2 }'

clean: ## remove build/
	rm -rf $(BUILD)

include $(sort $(wildcard make/*.mk))
