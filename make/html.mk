# The HTML page: its markup, style and script are compiled into the program.

.PHONY: lint-web
LINT_EXTRAS += lint-web

# The scripts share one scope, in this order.
PAGE_SCRIPTS := $(patsubst %,render/html/script/%.js,dom words figures model packed contexts times \
	scope frames paths search command address shades marks grid columns table tree flame picture \
	neighbours lists line_costs lines callers details overview filters strips timeline panes theme \
	metrics main)
PAGE_STYLES := $(patsubst %,render/html/style/%.css,themes common layout details graphs lists timeline)
PAGE_ASSETS := $(BUILD)/render/html/assets.inc
GENERATED += $(PAGE_ASSETS)

$(PAGE_ASSETS): tools/embed render/html/page.html $(PAGE_STYLES) $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	$(QUIET){ tools/embed page_markup render/html/page.html && \
		tools/embed page_style $(PAGE_STYLES) && \
		tools/embed page_script $(PAGE_SCRIPTS); } > $@

$(BUILD)/render/html/html.o: $(PAGE_ASSETS)

# Debian has no linter that reads today's JavaScript and CSS, so Biome comes from npm.
BIOME_VERSION := 2.2.4
BIOME_FOLDER := $(BUILD)/biome-$(BIOME_VERSION)
BIOME := $(BIOME_FOLDER)/node_modules/.bin/biome

$(BIOME):
	@command -v npm >/dev/null || tools/install-deps npm
	npm install --prefix $(BIOME_FOLDER) --no-audit --no-fund --no-package-lock --ignore-scripts \
		@biomejs/biome@$(BIOME_VERSION)

# Unused and undeclared names show only once the scripts are joined.
lint-web: $(BIOME) ## lint the HTML page's script and style
	cd render/html && $(abspath $(BIOME)) ci --error-on-warnings
	cat $(PAGE_SCRIPTS) > $(BIOME_FOLDER)/page.js
	cd $(BIOME_FOLDER) && $(abspath $(BIOME)) lint --error-on-warnings page.js \
		--only=correctness/noUnusedVariables --only=correctness/noUndeclaredVariables
