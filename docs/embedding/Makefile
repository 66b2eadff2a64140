CGRAPH_PROF = cgraph-prof
PROFILE = ../../examples/docutils/rst2html5.folded.gz
DRAW = $(CGRAPH_PROF) $(PROFILE) -quiet -theme auto -relative \
	-own '(package "docutils")' -fold '(library)' -o $@

all: parts.svg transforms.svg path.svg

parts.svg: $(PROFILE)
	$(DRAW) -graph-title 'The parts of Docutils' -focus publish \
		-group package:2 -max-nodes 9

transforms.svg: $(PROFILE)
	$(DRAW) -graph-title 'The transforms' -focus apply_transforms \
		-keep '(from apply_transforms)' -cluster package:2 -max-nodes 9

path.svg: $(PROFILE)
	$(DRAW) -graph-title 'From the command to an HTML tag' -focus publish \
		-highlight '(to starttag)' -direction right -max-nodes 10
