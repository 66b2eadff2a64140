"""What a profile holds beyond code stays out of the outputs."""

import gzip
import json

from support import Case, nodes_by_name

OUTPUTS = "txt json dot graphml svg flame html md folded callgrind pprof tree source".split()


def cpuprofile(*urls):
    frames = [{"functionName": "", "url": url, "lineNumber": 3, "columnNumber": 1} for url in urls]
    ids = list(range(2, len(urls) + 2))
    root = {"id": 1, "callFrame": {"functionName": "(root)", "url": ""}, "children": ids}
    nodes = [root] + [{"id": i + 2, "callFrame": frame} for i, frame in enumerate(frames)]
    times = {"startTime": 0, "endTime": 10 * len(ids) + 10, "timeDeltas": [10] * len(ids)}
    return json.dumps({"nodes": nodes, "samples": ids, **times})


def trace(process="app", span="work"):
    task = {"pid": 1, "tid": 1}
    named = {"ph": "M", "name": "process_name", "args": {"name": process}, **task}
    return json.dumps([named, {"ph": "X", "name": span, "ts": 0, "dur": 5, **task}])


class Secrets(Case):
    def test_no_output_has_them(self):
        for profile in [
            'process 41:"python app.py --password=SECRET";main (app.py:3) 50\n',
            'main;process 41:"worker SECRET";f 50\n',
            'process 41:"worker SECRET";process 42:"python -c a;SECRET";main (app.py:3) 50\n',
            'process 41:"psql a";SECRET;b";main (app.py:3) 50\n',
            f'process 41:"worker {"x" * 5000};SECRET";main (app.py:3) 50\n',
            'process 41:"python -c x = 1\nf(SECRET) 2\n\nSECRET";main (app.py:3) 50\n',
            'process 41:"make";process 42:"python -c x = 1\nSECRET";main (app.py:3) 50\n',
            "main;load (https://me:SECRET@host/a.js?k=SECRET:3) 5\n",
            cpuprofile(
                "https://host/a?next=/x/SECRET", "file:///a.mjs?SECRET", "http://h/#/SECRET"
            ),
            cpuprofile("https://me:SECRET@host"),
            trace(process="/usr/bin/node server.js SECRET", span="GET /reset?token=SECRET"),
        ]:
            self.write("run", profile)
            self.assertIn("SECRET", self.output("-names", "raw", "-T", "html", "run"))
            for kind in OUTPUTS:
                with self.subTest(profile, kind=kind):
                    done = self.run_program("-T", kind, "-o", "out", "run")
                    written = (self.folder / "out").read_bytes()
                    written = gzip.decompress(written) if kind == "pprof" else written
                    self.assertNotIn(b"SECRET", written + done.stderr.encode())

    def test_a_message_that_quotes_a_line_has_none(self):
        for line, quoted in {
            "+ mysql --password=SECRET db": "+ mysql ...",
            "GET https://me:SECRET@host/a?k=SECRET failed": "GET https://host/a failed",
            f"https://me:SECRET{'x' * 100}@host": "https://host",
            'at process 4:"worker SECRET" again': 'at process 4:"...',
        }.items():
            for name, profile in {
                "stray": f"main;f 3\nmain;g 4\n{line}\nmain 1\n",
                "broken": f"0x12\n1\nmain\n{line}\n",
            }.items():
                with self.subTest(line, kind=name):
                    done = self.run_program(self.write(name, profile), status=int(name == "broken"))
                    self.assertIn(f"'{quoted}'", done.stderr)
                    self.assertNotIn("SECRET", done.stderr)

    def test_what_is_left_of_a_name(self):
        for name, left in {
            "fetch https://me:pw@host:80/a?b#c done": "fetch https://host:80/a done",
            "postgres://me:p/w#d@host/db": "postgres://host/db",
            "https://token@host/a b?": "https://host/a b?",
            "https://host/a?q=two words": "https://host/a",
            "at [https://host/a.js?v=1:3:14] f": "at [https://host/a.js:3:14] f",
            "GET /back#access_token=1": "GET /back",
            "mysql -psecret db": "mysql",
            "python3.12 -m http.server 80 --bind x": "python3.12 -m http.server",
            "Process64 app (7) Args: secret": "Process64 app (7)",
        }.items():
            with self.subTest(name):
                self.assertIn(left, nodes_by_name(self.view("-", stdin=trace(span=name).encode())))

    def test_code_that_looks_alike_is_kept(self):
        for name in [
            "Array#empty?",
            "app/models/User#name=",
            "scale<1, -n>",
            "?run@Task@@QAEXXZ",
            "webpack://@scope/a.js",
            "npm://lodash@4/map.js",
            "Renderer - main",
        ]:
            with self.subTest(name):
                self.assertIn(name, nodes_by_name(self.view("-", stdin=trace(span=name).encode())))

    def test_functions_that_differ_only_in_a_query_are_one(self):
        self.write("run", cpuprofile("https://host/a.js?v=1", "https://host/a.js?v=2"))
        view = self.view("run")
        node = nodes_by_name(view)["(anonymous a.js:4:2)"]
        self.assertEqual((node["file"], node["self"]), ("https://host/a.js", view["total"]))

    def test_a_command_on_several_lines_loses_no_cost(self):
        process = 'process 41:"python -c import a\na.b()\nc()"'
        self.write("run", f"{process};main;f 5\n{process};main 3\n{process} 2\n")
        view = self.view("run")
        self.assertEqual((view["total"], nodes_by_name(view)["main"]["stack"]), (10, 8))

    def test_a_process_keeps_its_name_or_script(self):
        for name, left in {"Web Content": "Web Content", "node a.js b": "node a.js"}.items():
            self.write("run", trace(process=name))
            self.assertEqual(list(nodes_by_name(self.view("-group", "process", "run"))), [left])

    def test_characters_that_reverse_text_are_replaced(self):
        self.write("run", "main;a\u202eb\u2067c\u200fd 5\n".encode())
        for kind in ["txt", "svg", "md", "json"]:
            self.assertIn("a\ufffdb\ufffdc\ufffdd", self.output("-T", kind, "run"))


class HomeFolders(Case):
    def test_pictures_and_markdown_show_a_tilde(self):
        for home in ["/home/alice", "/Users/alice", "C:\\Users\\alice b"]:
            self.write("run", f"main ({home}/index.py:3);main ({home}/app/index.py:9) 50\n")
            self.assertIn("~/app/index.py", self.output("-T", "svg", "run"))
            self.assertIn("alice", self.output("-T", "json", "run"))
            for kind in ["svg", "flame", "md", "mermaid", "picture.dot"]:
                for options in [["-show-line"], ["-group", "file"], ["-group", "dir"]]:
                    with self.subTest(home, kind=kind, options=options):
                        self.assertNotIn("alice", self.output("-T", kind, *options, "run"))

    def test_a_link_keeps_the_real_path(self):
        self.write("run", "main (/home/alice/a.py:3) 50\n")
        picture = self.output("-T", "svg", "-link", "https://host{file}", "run")
        self.assertIn("https://host/home/alice/a.py", picture)


class SourceText(Case):
    def shown(self, path):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        self.write(path, "THE_TEXT\n")
        self.write("run", f"main (/x/{path}:1) 5\n")
        listing = "THE_TEXT" in self.output("-T", "source", "run")
        page = self.output("-T", "html", "-source-path", ".", "run")
        self.assertEqual("THE_TEXT" in page, listing)
        return listing

    def test_hidden_files_and_settings_are_not_shown(self):
        for path in [".env", ".git/config", "a/.aws/credentials", "prod.env", "tls/server.key"]:
            self.assertFalse(self.shown(path), path)

    def test_a_link_to_one_is_not_followed(self):
        (self.folder / "a.py").symlink_to(".env")
        self.assertFalse(self.shown("a.py"))

    def test_code_in_a_hidden_folder_is_shown(self):
        self.assertTrue(self.shown(".venv/lib/a.py"))
