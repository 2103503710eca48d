"""Markdown as GitHub would show it."""

import html.parser
import re
import shutil
import subprocess
import unittest

EXTENSIONS = ["table", "autolink", "strikethrough", "tasklist", "footnotes"]
OUR_TAGS = set("h2 h3 p strong code pre ul li table thead tbody tr th td details summary".split())
# What GitHub acts on after it has parsed the Markdown, outside code.
COMES_ALIVE = re.compile(r"@\w|#\d|GH-\d|:[a-z_+][\w+-]*:|\$", re.IGNORECASE)


class Rendered(html.parser.HTMLParser):
    """Checks that the page has only our own markup, and nothing that GitHub would act on."""

    def __init__(self, markdown):
        super().__init__()
        if not shutil.which("cmark-gfm"):
            raise unittest.SkipTest("cmark-gfm is not installed")
        self.open, self.text, self.tables, self.headings = [], "", [], []
        command = ["cmark-gfm", "--unsafe", *(f for name in EXTENSIONS for f in ("-e", name))]
        self.feed(subprocess.check_output(command, input=markdown.encode()).decode())
        assert not self.open, self.open

    def handle_starttag(self, tag, attrs):
        assert tag in OUR_TAGS, tag
        assert {name for name, _ in attrs} <= {"open", "align"}, attrs
        self.open.append(tag)
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("th", "td"):
            self.tables[-1][-1].append("")
        elif tag in ("h2", "h3"):
            self.headings.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag, tag

    def handle_comment(self, data):
        raise AssertionError(data)

    def handle_data(self, data):
        assert "code" in self.open or not COMES_ALIVE.search(data), data
        self.text += data
        if {"th", "td"} & set(self.open):
            self.tables[-1][-1][-1] += data
