# The source archive, and the Debian package that is built from it.

.PHONY: dist deb

RELEASE := cgraph-prof-$(VERSION)
ARCHIVE := $(BUILD)/$(RELEASE).tar.gz
DEB_FOLDER := $(BUILD)/deb

dist: ## write the source archive, build/cgraph-prof-VERSION.tar.gz
	@mkdir -p $(BUILD)
	$(QUIET)tools/make-archive $(RELEASE) $(ARCHIVE)
	@echo "built $(ARCHIVE)"

# dpkg-buildpackage writes into the source and beside it, so it gets a copy. What was given to this
# make must not reach the one that it runs.
deb: $(AFTER_DEPS) dist ## build a Debian package in build/, installing the tools for that
	@tools/install-deps build deb
	$(QUIET)rm -rf $(DEB_FOLDER) $(BUILD)/cgraph-prof_*.deb && mkdir $(DEB_FOLDER)
	$(QUIET)tar -xzf $(ARCHIVE) -C $(DEB_FOLDER)
	$(QUIET)cd $(DEB_FOLDER)/$(RELEASE) && unset MAKEFLAGS MFLAGS MAKELEVEL BUILD && \
		dpkg-buildpackage --build=binary --no-sign
	$(QUIET)cp $(DEB_FOLDER)/cgraph-prof_$(VERSION)_*.deb $(BUILD)/
	@echo built $(BUILD)/cgraph-prof_$(VERSION)_*.deb
