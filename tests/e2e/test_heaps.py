"""Heap profiles: V8's, DHAT's and Massif's."""

import json

from support import EXAMPLES, FIXTURES, Case, edges_by_ends, nodes_by_name


def figures(view):
    return {node["name"]: (node["self"], node["stack"]) for node in view["nodes"]}


class Heapprofile(Case):
    file = FIXTURES / "heapprofile/small.heapprofile"

    def test_the_tree_has_the_bytes_whatever_the_order_of_members(self):
        view = self.view(self.file)
        self.assertEqual((view["format"], view["total"]), ("heapprofile", 196608))
        self.assertEqual(
            figures(view),
            {
                "main": (32768, 196608),
                "(anonymous a.js:7:3)": (65536, 65536),
                "push": (98304, 98304),
            },
        )

    def test_the_inspectors_reply_is_read_as_it_came(self):
        reply = self.write("reply.json", '{"profile":' + self.file.read_text() + "}")
        self.assertEqual(self.view(reply), self.view(self.file))

    def test_one_more_sample_is_noise(self):
        more = self.write("more", self.file.read_text().replace("98304", "131072"))
        self.run_program(
            "-base", self.file, more, "-noise", "none", "-fail-if", "(grew 5)", status=3
        )
        push = nodes_by_name(self.view("-base", self.file, more))["push"]
        self.assertFalse(push["significant_self"])

    def test_a_profile_of_node(self):
        self.assertEqual(self.view(EXAMPLES / "heapprofile/site.heapprofile.gz")["total"], 13045992)


class Dhat(Case):
    file = FIXTURES / "dhat/small.json"

    def changed(self, **members):
        return self.write("in.json", json.dumps(json.loads(self.file.read_text()) | members))

    def test_each_figure_that_adds_up_is_a_metric(self):
        totals = {
            m: self.view("-metric", m, self.file)["total"] for m in self.view(self.file)["metrics"]
        }
        self.assertEqual(totals, {"bytes": 120, "blocks": 3, "peak_bytes": 70, "end_bytes": 20})

    def test_one_address_is_inlining_unless_it_is_recursion(self):
        edges = edges_by_ends(self.view(self.file))
        self.assertEqual(edges["walk", "grow(int (*)(int))"]["kind"], "inline")
        self.assertEqual(edges["walk", "walk"]["kind"], "call")

    def test_the_cost_lies_with_the_caller_of_the_allocator(self):
        self.assertIn("malloc", figures(self.view("-names", "raw", self.file)))
        found = figures(self.view(self.file))
        self.assertNotIn("malloc", found)
        self.assertEqual(found["grow(int (*)(int))"], (100, 100))
        self.assertEqual(found["[unknown in libfoo.so]"], (20, 20))

    def test_inlined_parts_of_the_standard_library_are_library(self):
        table = ["[root]", "0x1: allocate (new_allocator.h:137)", "0x1: allocate (pool.h:9)"]
        file = self.changed(ftbl=table, pps=[{"tb": 1, "fs": [1, 2]}])
        self.assertEqual(
            [n["file"] for n in self.view("-fold", "(library)", file)["nodes"]], ["pool.h"]
        )

    def test_the_programs_arguments_reach_no_output(self):
        info = self.output("-info", self.file)
        self.assertIn("program: app\n", info)
        self.assertNotIn("secret", info)

    def test_stacks_that_valgrind_cut_are_reported(self):
        table = ["[root]", *(f"0x{i}: f{i} (a.c:1)" for i in range(12))]
        file = self.changed(ftbl=table, pps=[{"tb": 1, "fs": list(range(1, 13))}])
        done = self.run_program(file)
        self.assertIn("--num-callers", done.stdout + done.stderr)

    def test_a_frame_that_is_not_in_the_table(self):
        message = self.refusal(self.changed(pps=[{"tb": 1, "fs": [7]}]))
        self.assertRegex(message, r"byte \d+: expected the index of one of the 7 frames, found 7")


class AllocatorFrames(Case):
    def remaining(self, *frames):
        """The names that are left of one stack below main. A leading + marks an inlined frame."""
        table, address = ["[root]", "0x1: main (app.cc:1)"], 1
        for frame in frames:
            address += not frame.startswith("+")
            table.append(f"0x{address}: {frame.lstrip('+')}")
        site = {"tb": 8, "fs": list(range(len(table) - 1, 0, -1))}
        file = self.write("in", json.dumps({"dhatFileVersion": 2, "pps": [site], "ftbl": table}))
        view = self.view(file)
        self.assertEqual(sum(node["self"] for node in view["nodes"]), 8)
        return sorted(set(figures(view)) - {"main"})

    def test_an_allocator_goes_with_all_that_it_calls(self):
        for frames in [
            ["calloc", "imalloc (jemalloc.c:2)", "+imalloc_body (jemalloc.c:1)", "prof_backtrace"],
            ["je_malloc_default", "je_prof_tctx_create", "prof_backtrace_impl"],
            ["PyObject_Malloc", "+PyMem_RawMalloc (obmalloc.c:1)", "malloc"],
            ["fallback_impl (in /usr/lib/libjemalloc.so.2)"],
            ["operator new[](unsigned long, std::align_val_t)", "aligned_alloc"],
            ["tc_malloc", "do_malloc", "MallocHook::InvokeNewHookSlow(void const*, unsigned long)"],
            ["alloc::raw_vec::finish_grow", "alloc::alloc::alloc", "__rustc[1f]::__rdl_alloc"],
            ["+alloc_impl (/rustc/1f/library/alloc/src/alloc.rs:1)", "malloc"],
            ["std::allocator_traits<std::allocator<void (*)(int)> >::allocate(unsigned long)"],
            [
                "+allocate (alloc_traits.h:1)",
                "+allocate (allocator.h:1)",
                "+allocate (new_allocator.h:1)",
            ],
        ]:
            with self.subTest(frames):
                self.assertEqual(self.remaining(*frames), [])

    def test_a_users_function_with_a_similar_name_stays(self):
        for frame in [
            *("xmalloc", "malloc_buffer", "je_parse", "tc_open", "imalloc", "do_malloc"),
            *("allocate", "Pool::allocate(unsigned long)", "Pool::malloc(int)", "alloc::grow()"),
            *("+malloc (pool.h:3)", "+allocate (allocator.h:3)", "realloc (src/arena.rs:3)"),
        ]:
            with self.subTest(frame):
                name = frame.lstrip("+").split(" (")[0]
                self.assertEqual(self.remaining(frame, "calloc"), [name])

    def test_a_users_allocator_stays_with_the_wrapper_that_calls_it(self):
        names = ["Pool::allocate(unsigned long)", "std::allocator_traits<Pool>::allocate(Pool&)"]
        self.assertEqual(self.remaining(names[1], names[0], "malloc"), names)


class Massif(Case):
    file = FIXTURES / "massif/small.massif"

    def test_the_peak_is_read_upside_down(self):
        view = self.view(self.file)
        self.assertEqual(
            (view["total"], figures(view)), (1000, {"grow": (990, 990), "main": (0, 900)})
        )
        self.assertEqual(list(edges_by_ends(view)), [("main", "grow")])

    def test_without_a_peak_the_largest_tree_is_read(self):
        file = self.write("in", self.file.read_text().replace("=peak", "=detailed"))
        self.assertEqual(figures(self.view(file)), {"late": (1005, 1005)})

    def test_a_larger_heap_without_a_tree_is_reported(self):
        file = self.write(
            "in", self.file.read_text() + "snapshot=2\nmem_heap_B=9000\nheap_tree=empty\n"
        )
        self.assertIn("the heap reached 9", self.run_program(file).stderr)

    def test_a_cut_or_a_stray_line_loses_no_whole_snapshot(self):
        text = self.file.read_text()
        for content, warning in [
            (text[: text.rindex(" n0:")], "cut off"),
            (text.replace("  n0: 900", "Killed\n  n0: 900"), "in:14: skipped 1 line"),
        ]:
            self.assertIn(warning, self.run_program(self.write("in", content)).stderr)
            self.assertEqual(self.view("in"), self.view(self.file))

    def test_a_tree_that_lacks_a_line_is_refused(self):
        file = self.write(
            "in", self.file.read_text().replace("  n0: 900 0x20: main (app.c:9)\n", "")
        )
        self.assertIn("in:16: expected a line of the heap's tree", self.refusal(file))
