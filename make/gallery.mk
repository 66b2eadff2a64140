# The pictures in docs/gallery/, drawn from examples/.

.PHONY: gallery

GALLERY ?= docs/gallery
DRAW = $(PROGRAM) -quiet -o $(GALLERY)

gallery: all ## redraw the pictures in docs/gallery/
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
