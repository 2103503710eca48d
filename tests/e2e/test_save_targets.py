"""An output file replaces nothing but an earlier output of its kind."""

import json
import os

from harness import CLINFO, CPU, ODROID, MachineTest

OLD = '{"platforms": [], "devices": []}\n'


class _WithFile(MachineTest):
    def setUp(self):
        super().setUp()
        self.add("cpu", CPU)
        self.file = self.write("out/report.json", OLD)

    def in_shell(self, script, status=0):
        result = self.execute(["sh", "-c", script, self.file, *CLINFO])
        self.assertEqual(result.status, status, result.err)
        return result

    def assert_holds_report(self, path, after=""):
        text = path.read_text()
        self.assertEqual(text[: len(after)], after)
        self.assertIn("platforms", json.loads(text[len(after) :]))


class Targets(_WithFile):
    def test_a_descriptor_is_written_where_it_stands(self):
        link = self.root / "link"
        link.symlink_to("/dev/stdout")
        for tail in (
            '/dev/stdout >>"$0"',
            '/dev/stderr 2>>"$0"',
            '/dev/fd/5 5>>"$0"',
            '/proc/self/fd/5 5>>"$0"',
            f'{link} >>"$0"',
            '"$0" >>"$0"',
        ):
            with self.subTest(tail):
                self.file.write_text(OLD)
                self.in_shell(f'"$@" --save {tail}')
                self.assert_holds_report(self.file, after=OLD)

    def test_a_descriptor_that_is_only_for_reading(self):
        self.in_shell('"$@" --save /dev/stdin <"$0"', status=2)
        self.assertEqual(self.file.read_text(), OLD)

    def test_links_stay(self):
        link, hard, loop = (self.file.with_name(name) for name in ("link", "hard", "loop"))
        link.symlink_to("not-yet.json")
        self.clinfo("--save", link)
        self.assertTrue(link.is_symlink())
        self.assert_holds_report(self.file.with_name("not-yet.json"))
        os.link(self.file, hard)
        for old in (OLD, OLD + " " * 400000):
            self.file.write_text(old)
            self.clinfo("--save", self.file)
            self.assert_holds_report(hard)
        loop.symlink_to("loop")
        self.clinfo("--save", loop, status=2)
        self.assertTrue(loop.is_symlink())

    def test_a_failure_leaves_a_linked_file_whole(self):
        os.link(self.file, self.file.with_name("hard"))
        self.in_shell('ulimit -f 1; "$@" --save "$0"', status=2)
        self.assertEqual(self.file.read_text(), OLD)

    def test_the_owner_and_mode_stay(self):
        if os.geteuid():
            self.skipTest("only root can give a file away")
        for self.wrapper in ([], ["setpriv", "--bounding-set", "-chown"]):
            self.file.write_text(OLD)
            os.chown(self.file, 54321, 54322)
            self.file.chmod(0o640)
            self.clinfo("--save", self.file)
            status = self.file.stat()
            self.assertEqual(
                (status.st_uid, status.st_gid, status.st_mode), (54321, 54322, 0o100640)
            )
            self.assert_holds_report(self.file)
        self.assertEqual(list(self.file.parent.iterdir()), [self.file])

    def test_a_writable_file_in_a_closed_directory(self):
        self.obey_permissions()
        self.file.parent.chmod(0o555)
        self.clinfo("--save", self.file)
        self.assert_holds_report(self.file)


class Slips(_WithFile):
    def setUp(self):
        super().setUp()
        self.add("mali", ODROID)
        self.clinfo("--save", "r.json")
        self.report = (self.folder / "r.json").read_text()

    def files(self):
        return {path: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_refused(self, message, *tails):
        before = self.files()
        for tail in tails:
            with self.subTest(tail):
                self.assertIn(message, self.in_shell(f'"$@" {tail}', status=2).err)
                self.assertEqual(self.files(), before)

    def test_a_file_of_another_kind_stays(self):
        self.clinfo("--min-devices=1", "--junit", "ours.xml")
        ours = (self.folder / "ours.xml").read_text()
        for name, text in {
            "n1.txt": self.clinfo().out,
            "post.md": f"It fails:\n```\n{self.report}```\n",
            "issue.md": "It fails.\n\n" + self.clinfo("--report").out,
            "noted.json": f"{self.report}\nSeen on Monday.\n",
            "twice.json": self.report * 2,
            "package.json": '{"name": "mine"}',
            "binary": "\0\0\0",
            "pytest.xml": ours.replace("clinfo", "pytest"),
            "noted.xml": f"{ours}Seen on Monday.\n",
        }.items():
            (self.folder / name).write_text(text)
            self.assert_refused(
                f"over {name}, which holds",
                f"--save {name}",
                f"--from {name} --redact --save {name}",
                f"--compare --junit {name} r.json r.json",
            )
        self.assert_refused("which holds", "--save ours.xml", "--doctor --junit r.json")

    def test_nothing_runs_before_the_refusal(self):
        self.assertEqual(self.calls("--self-test", "--junit", "r.json", status=2), [])
        self.assert_refused("which holds", "--doctor --junit r.json -- touch ran")

    def test_a_file_that_cannot_be_read_stays(self):
        self.obey_permissions()
        self.file.chmod(0o200)
        self.assertIn("cannot be read", self.clinfo("--save", self.file, status=2).err)

    def test_an_input_stays_under_any_name(self):
        (self.folder / "link").symlink_to("r.json")
        os.link(self.folder / "r.json", self.folder / "hard")
        self.assert_refused(
            "which is an input",
            "--from r.json --save r.json",
            "--from r.json --select name~nothing --save r.json",
            "--from r.json --redact --select type=gpu --save link",
            "--from link --redact -d 0:0 --save hard",
            "--from - --redact -d 0:0 --save r.json <hard",
            "--from /dev/stdin --redact -d 0:0 --save r.json <r.json",
            "--from r.json:1 --redact --save r.json",
            "--from r.json --redact --save - >>r.json",
            "--from r.json --redact --save /dev/fd/5 5<>r.json",
            "--compare r.json link --junit /dev/fd/5 5>>r.json",
        )

    def test_choosing_no_device_replaces_no_report(self):
        self.in_shell('cat r.json | "$@" --from - --select name~nothing --save r.json', status=1)
        self.assertEqual((self.folder / "r.json").read_text(), self.report)

    def test_a_report_that_comes_through_a_pipe_is_not_narrowed_in_place(self):
        self.in_shell('cat r.json | "$@" --from - -d 0:0 --save r.json', status=2)
        self.assertEqual((self.folder / "r.json").read_text(), self.report)
        self.in_shell('cat r.json | "$@" --from - --redact --save r.json')

    def test_a_named_file_is_not_shared_with_standard_error(self):
        for tail in ("--junit f >f 2>&1", "--save f >f 2>&1", "--save f 2>f"):
            self.in_shell(f'"$@" --require type=custom {tail}', status=2)
            self.assertIn("standard error", (self.folder / "f").read_text())
        self.in_shell('"$@" --min-devices=1 --junit /dev/stdout >f 2>&1')

    def test_two_outputs_share_no_file(self):
        (self.folder / "link").symlink_to("new")
        tails = ("new --junit ./new", "link --junit new", "- --junit /dev/fd/1")
        self.assert_refused("the same file", *(f"--doctor --save {tail}" for tail in tails))

    def test_an_earlier_output_and_an_empty_file_are_replaced(self):
        for name in ("new.json", "new.xml"):
            (self.folder / name).touch()
        for device in ("0:0", "0:1"):
            flags = ["-d", device, "--require", f"name!={device}"]
            self.clinfo(*flags, "--save", "new.json", "--junit", "new.xml")
            self.assertIn(f"name!={device}", (self.folder / "new.xml").read_text())
            self.assertEqual(self.clinfo("--from=new.json", "--get=id").out, f"{device}\n")

    def test_redacting_in_place_equals_redacting_a_copy(self):
        self.clinfo("--from", "r.json", "--redact", "--save", "copy.json")
        copy = (self.folder / "copy.json").read_text()
        self.assertNotEqual(copy, self.report)
        for tail, status in (("r.json", 0), ("- <r.json", 0), ("r.json --require type=custom", 1)):
            (self.folder / "r.json").write_text(self.report)
            self.in_shell(f'"$@" --redact --save r.json --from {tail}', status)
            self.assertEqual((self.folder / "r.json").read_text(), copy)

    def test_stdout_under_any_name_holds_the_document_alone(self):
        (self.folder / "link").symlink_to("/dev/fd/1")
        for name in ("/dev/fd/1", "/proc/self/fd/1", "link", "/dev/fd/5", '"$0"'):
            with self.subTest(name):
                script = f'"$@" --doctor --save {name} -- echo chatter >"$0" 5>&1; true'
                self.assertIn("chatter", self.in_shell(script).err)
                self.assert_holds_report(self.file)
        piped = self.clinfo("--min-devices=1", "--no-isolate", "--junit", "/dev/fd/1")
        self.assertEqual((piped.out[:5], piped.err[:3]), ("<?xml", "ok:"))
        self.assertEqual(self.in_shell('"$@" --min-devices=1 --junit /dev/null >/dev/null').err, "")
