"""Recordings made with the real jemalloc and gperftools, compared with jeprof and google-pprof."""

import os
import re
import shutil

from support import EXAMPLES, Case, nodes_by_name

SHOP = (EXAMPLES / "jemalloc/shop.c").read_text(encoding="utf-8")
METRICS = "inuse_space", "inuse_objects", "alloc_space", "alloc_objects"

# Writes tcmalloc's sampled profile and its growth stacks, as a server's /pprof/ pages do.
SAMPLER = """\
#include <fstream>
#include <string>
struct MallocExtension { static MallocExtension *instance(); };
namespace tcmalloc_api {
void sample(void *, std::string *) asm("_ZN15MallocExtension13GetHeapSampleEP" STRING);
void growth(void *, std::string *) asm("_ZN15MallocExtension19GetHeapGrowthStacksEP" STRING);
}
char *volatile kept;
__attribute__((noinline)) void hoard() { for (int i = 0; i < 50000; i++) kept = new char[1000]; }
int main() {
    hoard();
    std::string sample, growth;
    tcmalloc_api::sample(MallocExtension::instance(), &sample);
    tcmalloc_api::growth(MallocExtension::instance(), &growth);
    std::ofstream("sample") << sample;
    std::ofstream("growth") << growth;
}
""".replace("STRING", '"NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"')

LAMBDAS = """\
#include <thread>
char *volatile kept;
int main() {
    std::thread([] { kept = new char[3000000]; }).join();
    std::thread([] { kept = new char[1000000]; }).join();
}
"""


def line_of(words):
    return next(f"shop.c:{n}" for n, line in enumerate(SHOP.splitlines(), 1) if words in line)


class RecordingCase(Case):
    def build(self, *flags, source=SHOP):
        self.run_tool("gcc", "-g", "-O2", self.write("shop.c", source), "-o", "shop", *flags)

    def dumps(self):
        return sorted(path.name for path in self.folder.glob("*.heap"))

    def with_jemalloc(self, settings=""):
        settings = "prof:true,lg_prof_sample:16,lg_prof_interval:26,prof_final:true" + settings
        self.run_tool("./shop", MALLOC_CONF=settings, LD_PRELOAD="libjemalloc.so.2")
        return self.dumps()

    def with_tcmalloc(self, requests="100000"):
        interval = {"HEAP_PROFILE_ALLOCATION_INTERVAL": str(1 << 26)}
        self.run_tool(
            "./shop", requests, HEAPPROFILE="t", LD_PRELOAD="libtcmalloc.so.4", **interval
        )
        return self.dumps()

    def with_profiler(self, name="cpu.prof"):
        self.run_tool("./shop", CPUPROFILE=name, LD_PRELOAD="libprofiler.so.0")
        return name

    def peer_total(self, peer, *arguments):
        report = self.run_tool(peer, "--text", "--show_bytes", *arguments)
        return int(re.search(r"Total: (\d+)", report)[1])

    def hottest(self, *arguments):
        nodes = self.view(*arguments)["nodes"]
        return max(nodes, key=lambda node: node["self"] - node.get("base_self", 0))["name"]


class Recordings(RecordingCase):
    def check_leak(self, first, last):
        self.assertEqual(self.hottest("-base", first, last), "print_receipt")
        line = self.hottest("-group", "line", "-base", first, last)
        self.assertTrue(line.endswith(line_of("the leak")), line)
        self.assertIn("Largest change: print_receipt", self.output("-base", first, last))
        self.assertRegex(self.folded(last), r";main;load_catalog;new_text \d+\n")

    def test_jemalloc(self):
        self.build()
        first, *_, last = self.with_jemalloc(",prof_accum:true")
        for metric in METRICS:
            theirs = self.peer_total("jeprof", f"--{metric}", "shop", last)
            self.assertAlmostEqual(self.view("-metric", metric, last)["total"], theirs, delta=5)
        leaked = nodes_by_name(self.view(last))["print_receipt"]["self"]
        self.assertAlmostEqual(leaked / (100000 * 256), 1, delta=0.3)
        self.check_leak(first, last)
        self.assertEqual(self.view(*self.dumps()), self.view(last))

    def test_jemalloc_linked_into_a_program_at_a_fixed_address(self):
        source = "char *volatile kept; int main() { kept = new char[1 << 26]; }"
        self.write("new.cc", source)
        self.run_tool("g++", "-no-pie", "new.cc", "-l:libjemalloc_pic.a", "-pthread")
        self.run_tool("./a.out", MALLOC_CONF="prof:true,prof_final:true")
        self.assertEqual(self.hottest(*self.dumps()), "main")
        self.assertIn("prof_backtrace", self.hottest("-names", "raw", *self.dumps()))

    def test_tcmalloc(self):
        self.build()
        first, *_, last = self.with_tcmalloc()
        for metric in METRICS:
            theirs = self.peer_total("google-pprof", f"--{metric}", "shop", last)
            self.assertEqual(self.view("-metric", metric, last)["total"], theirs)
        self.assertEqual(nodes_by_name(self.view(last))["print_receipt"]["self"], 100000 * 256)
        self.check_leak(first, last)
        self.assertIn("Exact counts have no noise", self.output("-base", first, last))

    def test_tcmalloc_sampled(self):
        self.run_tool("g++", "-O1", self.write("s.cc", SAMPLER), "-l:libtcmalloc.so.4")
        self.run_tool("./a.out", TCMALLOC_SAMPLE_PARAMETER="65536")
        for name in "sample", "growth":
            theirs = self.peer_total("google-pprof", "a.out", name)
            self.assertAlmostEqual(self.view(name)["total"] / theirs, 1, places=4)
            self.assertEqual(self.hottest(name), "hoard()")
        self.run_tool("./a.out")
        self.assertIn("TCMALLOC_SAMPLE_PARAMETER", self.refusal("sample"))

    def test_cpu(self):
        self.build()
        profile = self.with_profiler()
        samples = self.peer_total("google-pprof", "shop", profile)
        self.assertEqual(self.view(profile)["total"], samples * 10_000_000)
        self.assertEqual(self.hottest(profile), "checksum")
        self.assertIn(";main;handle_request;checksum ", self.folded(profile))
        self.assertRegex(self.output("-T", "source", profile), r"% .*the slow line")

    def test_a_stripped_program_has_a_node_for_each_function(self):
        self.build("-s")
        first, *_, last = self.with_tcmalloc()
        stacks = self.folded(last)
        self.assertEqual(len(set(re.findall(r"(\[shop\+0x\w+\]) \d+\n", stacks))), 3)
        self.assertRegex(self.hottest("-base", first, last), r"^\[shop\+0x")
        other_process = self.write("other.heap", self.read(first))
        self.assertEqual(self.hottest("-base", other_process, last), "[unknown in shop]")


class OtherBuilds(RecordingCase):
    """No name may come from a build other than the one that ran."""

    EDITED = SHOP.replace("checksum", "digest").replace("    load_c", '    puts("up");\n    load_c')

    def setUp(self):
        super().setUp()
        self.build()
        self.dump = self.with_tcmalloc(requests="10")[-1]
        self.expected = self.folded(self.dump)
        (self.folder / "kept").mkdir()
        shutil.copy(self.folder / "shop", self.folder / "kept")

    def date(self, name, seconds):
        """Sets the file's time, relative to the dump's."""
        time = (self.folder / self.dump).stat().st_mtime + seconds
        os.utime(self.folder / name, (time, time))

    def check_unnamed(self, cause, *arguments):
        done = self.run_program("-T", "folded", *arguments)
        self.assertRegex(done.stderr, f"no function names for /[^,]*/shop: {cause}")
        self.assertNotRegex(done.stdout, "handle_request|load_catalog")

    def replace_by_copy(self):
        shutil.copy(self.folder / "kept/shop", self.folder / "copy")
        os.rename(self.folder / "copy", self.folder / "shop")
        self.date("shop", -10)

    def test_missing(self):
        (self.folder / "shop").unlink()
        self.check_unnamed("not found", self.dump)
        self.assertEqual(self.folded("-symbol-path", "kept", self.dump), self.expected)

    def test_newer(self):
        self.date("shop", 10)
        self.check_unnamed("written after the profile", self.dump)
        self.assertEqual(self.folded("-symbol-path", ".", self.dump), self.expected)

    def test_rebuilt_although_its_inode_and_time_say_otherwise(self):
        os.rename(self.folder / "shop", self.folder / "same-inode")
        self.build(source=self.EDITED)
        (self.folder / "same-inode").write_bytes((self.folder / "shop").read_bytes())
        os.rename(self.folder / "same-inode", self.folder / "shop")
        self.date("shop", -10)
        self.check_unnamed("changed since the recording", self.dump)
        self.check_unnamed("changed since the recording", "-symbol-path", ".", self.dump)
        both = "-symbol-path", ".", "-symbol-path", "kept"
        self.assertEqual(self.folded(*both, self.dump), self.expected)

    def test_a_copy_is_accepted_only_if_all_its_addresses_can_be_checked(self):
        profile = self.with_profiler()
        self.replace_by_copy()
        self.assertEqual(self.folded(self.dump), self.expected)
        self.check_unnamed("not the file that was mapped", profile)
        self.assertEqual(self.hottest("-symbol-path", "kept", profile), "checksum")

    def test_replaced_while_running(self):
        self.write("d", self.read(self.dump).replace("/shop\n", "/shop (deleted)\n"))
        self.check_unnamed("not the file that was mapped", "d")
        self.assertEqual(self.folded("-symbol-path", "kept", "d"), self.expected)

    def test_each_input_finds_its_own_build(self):
        old = self.with_profiler("old.prof")
        self.build(source=self.EDITED)
        new = self.with_profiler("new.prof")
        done = self.run_program("-T", "folded", "-symbol-path", "kept", old, new)
        self.assertNotIn("no function names for /", done.stderr)
        for name in "checksum", "digest":
            self.assertIn(f";handle_request;{name} ", done.stdout)


class CallInstructions(RecordingCase):
    def check(self, machine, calls, others):
        """Each instruction gets a function of its own, and a dump that returns to just after it."""
        instructions = calls + others
        source = "".join(
            f".type f{n},@function\nf{n}: nop;nop;nop;nop;nop;nop;nop; {instruction}\n"
            f".Lafter{n}: nop\n.size f{n},.-f{n}\n.set after{n},.Lafter{n}\n"
            for n, instruction in enumerate(instructions)
        )
        linking = "-nostdlib", "-static", "-fuse-ld=lld", "-Wl,-e,f0,--image-base=0"
        self.run_tool("clang", f"--target={machine}-linux", *linking, self.write("a.s", source))
        headers = self.run_tool("readelf", "-lW", "a.out")
        offset, start = re.search(r"LOAD +0x(\w+) 0x(\w+) .* R E", headers).groups()
        symbols = self.run_tool("readelf", "-sW", "a.out")
        maps = f"MAPPED_LIBRARIES:\n{start}-ffffff r-xp {offset} 0:0 0 /absent/a.out\n"
        for n, instruction in enumerate(instructions):
            address = re.search(rf": (\w+) .* after{n}\n", symbols)[1]
            counts = "1: 8 [1: 8] @"
            self.write("d", f"heap profile: {counts} heapprofile\n{counts} {address}\n{maps}")
            name = f"f{n}" if instruction in calls else "[unknown in a.out]"
            self.assertEqual(self.folded("-symbol-path", ".", "d"), f"{name} 8\n", instruction)

    def test_x86(self):
        operands = "%rax %r11 (%rax) 8(%rbp) 800(%rbx) (%rsp) 8(%r12) 800(%rsp) 8(%rip) 8(,%rax,8)"
        calls = ["call f0", *(f"call *{operand}" for operand in operands.split())]
        self.check("x86_64", calls, ["jmp *%rax", "push 8(%rax)", "ret"])
        self.check("i386", ["call f0", "call *%gs:0x10"], ["jmp f0"])

    def test_aarch64(self):
        blraaz = ".inst 0xd63f091f"
        self.check("aarch64", ["bl f0", "blr x8", blraaz], ["b f0", "br x8", "ret"])


class Lambdas(RecordingCase):
    def test_they_stay_apart_and_are_the_users_code(self):
        self.run_tool("g++", "-g", "-O2", self.write("shop.cc", LAMBDAS), "-o", "shop")
        nodes = self.view("-fold", "(library)", self.with_tcmalloc()[-1])["nodes"]
        lambdas = {n["line"]: n["self"] for n in nodes if n["name"] == "operator()"}
        self.assertEqual(lambdas, {4: 3000000, 5: 1000000})
