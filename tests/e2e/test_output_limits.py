"""Outputs that must stay usable for a very large profile, and the same at any time."""

import re
import time

from support import Case


class LargeProfiles(Case):
    def test_markdown_fits_a_comment_and_says_what_it_left_out(self):
        self.write("run", "".join(f"main;function_number_{i} 5\n" for i in range(3000)))
        report = self.output("-max-nodes", "0", "-T", "md", "run")
        self.assertLessEqual(len(report), 65536)
        rows = report.count("| `function_number_")
        self.assertGreater(rows, 1000)
        self.assertIn(f"The table has {rows} of 3001 rows.", report)

    def test_a_huge_title_does_not_pass_that_limit(self):
        report = self.output("-graph-title", "x" * 70000, "-T", "md", self.write("run", "a 1\n"))
        self.assertLessEqual(len(report), 65536)

    def test_the_page_keeps_lines_that_tie(self):
        self.write("run", "".join(f"f (a.py:{line}) 5\n" for line in range(1, 20101)))
        lines = self.output("-T", "html", "run").partition('"byNode"')[2]
        self.assertEqual(len(re.findall(r"\[\d+,0,\d+,\[\]", lines)), 20000)


class Clock(Case):
    def test_a_pdf_is_the_same_a_second_later(self):
        self.write("run", "main;f 1\n")
        self.run_program("run", "-o", "1.pdf", "-o", "1.flame.pdf")
        time.sleep(1.1)
        self.run_program("run", "-o", "2.pdf", "-o", "2.flame.pdf")
        for kind in ["pdf", "flame.pdf"]:
            first, second = ((self.folder / f"{n}.{kind}").read_bytes() for n in (1, 2))
            self.assertEqual(first, second)
