# The pictures in the manual.

.PHONY: gallery architecture-figure

GALLERY ?= docs/gallery
DRAW = $(PROGRAM) -quiet -o $(GALLERY)

gallery: all ## redraw the pictures that are made from examples/
	@mkdir -p $(GALLERY)
	$(DRAW)/pstats.svg examples/pstats/docs.pstats
	$(DRAW)/dark.svg -theme dark examples/pprof/svc-cpu-before.pb.gz
	$(DRAW)/mlton.svg -keep '(from "main")' -gray examples/mlton/tinyc/sources.txt examples/mlton/tinyc/mlmon.out
	$(DRAW)/perf.svg examples/perf/calc-before.perf
	$(DRAW)/comparison.svg -base examples/perf/calc-before.perf examples/perf/calc-after.perf
	$(DRAW)/docs.flame.svg examples/folded/docs.folded
	$(DRAW)/comparison.flame.svg -base examples/pprof/svc-cpu-before.pb.gz examples/pprof/svc-cpu-after.pb.gz
	$(DRAW)/callgrind.svg examples/callgrind/shop.xdebug.gz
	$(DRAW)/gprof.svg examples/gprof/calc.gprof
	$(DRAW)/cpuprofile.svg examples/cpuprofile/site.cpuprofile
	$(DRAW)/heap.svg examples/pprof/svc-heap.pb.gz
	$(DRAW)/files.svg -group file examples/speedscope/docs.speedscope.json
	$(DRAW)/spesh.svg examples/spesh/primes.log.gz
	$(DRAW)/parrot.svg examples/parrot/recursion.pprof
	$(DRAW)/sjsonnet.svg examples/sjsonnet/fleet.report.txt
	$(DRAW)/cog.svg examples/cog/cogEvents.csv
	$(DRAW)/tutorial.svg examples/tutorial/slow.pb.gz
	$(DRAW)/tutorial-change.svg -base examples/tutorial/slow.pb.gz examples/tutorial/fixed.pb.gz
	$(MAKE) --always-make -C docs/embedding CGRAPH_PROF=$(abspath $(PROGRAM))

# The recorded program is built without optimization, so that no function is inlined into another
# folder. cg/base and cg/names are folded, because every folder calls them.
PLAIN := $(BUILD)/plain
DRAWN_FOLDERS := cli|cg/(profile|graph|compare|view|tree|choose)|formats|predicates|render

architecture-figure: all ## record cgraph-prof itself, and redraw docs/gallery/architecture.svg (needs Valgrind)
	+@$(SUBMAKE) BUILD=$(PLAIN) CFLAGS='-O0 -g -fdebug-prefix-map=$(CURDIR)=.' $(PLAIN)/cgraph-prof
	valgrind --quiet --tool=callgrind --toggle-collect=main --callgrind-out-file=$(PLAIN)/self.callgrind \
		$(PLAIN)/cgraph-prof -keep '(from "main")' -gray -o $(PLAIN)/g.svg \
		examples/mlton/tinyc/sources.txt examples/mlton/tinyc/mlmon.out
	$(DRAW)/architecture.svg $(PLAIN)/self.callgrind -theme auto -group dir -max-nodes 13 \
		-fold '(not (file "(\./)*($(DRAWN_FOLDERS))/"))' -keep '(from main)'
