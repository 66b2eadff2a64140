# Installing. The manual page and the completions are generated from the program's own tables.

.PHONY: manual install uninstall lint-completion

PREFIX ?= /usr/local
# Not every shell expands PREFIX=~/.local.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/cgraph-prof
BASH_COMPLETION_DIR ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETION_DIR ?= $(PREFIX)/share/zsh/site-functions

# These lie in $(BUILD) itself and are replaced, not rewritten, so that those which
# `sudo make install` leaves behind are not in the user's way.
MAN_PAGE := $(BUILD)/cgraph-prof.1
BASH_COMPLETION := $(BUILD)/cgraph-prof.bash
ZSH_COMPLETION := $(BUILD)/cgraph-prof.zsh
MANUAL := $(MAN_PAGE) $(BASH_COMPLETION) $(ZSH_COMPLETION)

MANUAL_GENERATOR := $(BUILD)/generate-manual
$(MANUAL_GENERATOR): $(wildcard tools/manual/*.[ch]) $(LIBRARY_OBJECTS)
	$(QUIET)rm -f $@ && $(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ \
		$(filter %.c %.o,$^) $(PROJECT_LIBS) $(LDLIBS)

# The date of the release, not of the build, keeps the page reproducible.
RELEASE_DATE = $(shell date -u +%F -d "$$(sed -n '/^ -- /{s/.*>  //p;q;}' debian/changelog)")

$(MAN_PAGE): MANUAL_KIND := man
$(BASH_COMPLETION): MANUAL_KIND := bash
$(ZSH_COMPLETION): MANUAL_KIND := zsh
$(MANUAL): $(MANUAL_GENERATOR) $(wildcard tools/manual/*.in) debian/changelog
	$(QUIET)rm -f $@ && $(MANUAL_GENERATOR) $(MANUAL_KIND) $(RELEASE_DATE) <tools/manual/$(MANUAL_KIND).in >$@

DOCUMENTS = README.md CHANGELOG.md LICENSE $(shell find docs -type f)

manual: all ## generate the manual page and the completions in build/
	+@$(SUBMAKE) -s $(MANUAL)

# $(call install_file,MODE,FILE,FOLDER,NAME). `install -d` would reset an existing folder's mode.
install_file = (umask 022 && mkdir -p "$(DESTDIR)$(3)") && \
	install -m $(1) $(2) "$(DESTDIR)$(3)/$(4)"

install: manual ## install under PREFIX (default /usr/local); DESTDIR stages it
	$(QUIET)$(call install_file,755,$(PROGRAM),$(BINDIR),cgraph-prof)
	$(QUIET)$(call install_file,644,$(MAN_PAGE),$(MANDIR)/man1,cgraph-prof.1)
	$(QUIET)$(call install_file,644,$(BASH_COMPLETION),$(BASH_COMPLETION_DIR),cgraph-prof)
	$(QUIET)$(call install_file,644,$(ZSH_COMPLETION),$(ZSH_COMPLETION_DIR),_cgraph-prof)
	$(QUIET)for file in $(DOCUMENTS); do \
		$(call install_file,644,$$file,$(DOCDIR)/$$(dirname $$file),) || exit; done
	@echo "installed $(DESTDIR)$(BINDIR)/cgraph-prof"

uninstall: ## remove what `make install` put under PREFIX
	$(QUIET)rm -f "$(DESTDIR)$(BINDIR)/cgraph-prof" "$(DESTDIR)$(MANDIR)/man1/cgraph-prof.1" \
		"$(DESTDIR)$(BASH_COMPLETION_DIR)/cgraph-prof" "$(DESTDIR)$(ZSH_COMPLETION_DIR)/_cgraph-prof"
	$(QUIET)for file in $(DOCUMENTS); do rm -f "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	$(QUIET)for folder in $$(find docs -depth -type d) ''; do \
		rmdir "$(DESTDIR)$(DOCDIR)/$$folder" 2>/dev/null || true; done
	@echo "removed $(DESTDIR)$(BINDIR)/cgraph-prof"

LINT_EXTRAS += lint-completion

lint-completion: $(BASH_COMPLETION)
	@shellcheck $(BASH_COMPLETION)
