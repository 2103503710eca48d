"""What happens to clinfo's output on its way to a maintainer."""

import html
import json
import re
import textwrap


def each_line(change):
    return lambda text: "".join(
        f"{change(line, number)}\n" for number, line in enumerate(text.splitlines(), 1)
    )


def collapsed(text):
    return re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))


def in_a_post(text):
    return (
        "## No GPU?\nHi, the Device Name looks odd. See {this} and `Number of platforms`:\n\n"
        f"<details><summary>clinfo</summary>\n\n```sh\nme@box:~$ clinfo\n{text}me@box:~$\n```\n"
        "</details>\n\nPlatform Name is right, but\nMax compute units should be higher...\nThanks!"
    )


def with_chatter(text):
    lines = text.splitlines()
    for at in range(len(lines) - 1, -1, -7):
        lines.insert(at, "libEGL warning: DRI2: failed to authenticate")
    return "\n".join(lines) + "\n"


def cut_at_column(width):
    return each_line(lambda line, _: "\n".join(re.findall(f".{{1,{width}}}", line.expandtabs())))


def mail(line, _):
    return "\n".join(
        f"> {piece}"
        for piece in textwrap.wrap(line, 76, break_long_words=False, break_on_hyphens=False)
    )


# These keep every line whole, so they suit JSON too.
AROUND_LINES = {
    "fence": lambda text: f"```\n{text}```\n",
    "post": in_a_post,
    "quoted": each_line(lambda line, _: f"> {line}"),
    "quoted twice": each_line(lambda line, _: f">> {line}".rstrip()),
    "indented": each_line(lambda line, _: f"    {line}"),
    "commented": each_line(lambda line, _: f"# {line}"),
    "prompt": lambda text: f"[me@box ~]$ sudo clinfo\n{text}[me@box ~]$ ",
    "windows prompt": lambda text: f"C:\\Users\\me>clinfo\n{text}\nC:\\Users\\me>",
    "chatter before": lambda text: f"X server found. dri2 connection failed!\n{text}",
    "crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text),
    "tabs": lambda text: re.sub(r"  +", "\t", text),
    "collapsed": collapsed,
    "no-break spaces": lambda text: text.replace("  ", "\u00a0 "),
    "colours": each_line(lambda line, _: f"\x1b[1;32m{line}\x1b[0m\x1b[K"),
    "html": lambda text: f"<p>See:</p><pre><code>{html.escape(text)}</code></pre>",
    "bbcode": lambda text: f"Here:\n[code]{text}[/code]\n",
    "github log": each_line(lambda line, n: f"2031-05-06T07:08:{n // 9:02}.{n:07}Z {line}"),
    "gh run view": each_line(lambda line, n: f"test\tRun clinfo\t2031-05-06T07:08:09.{n}Z {line}"),
    "gitlab log": each_line(lambda line, n: f"2031-05-06T07:08:09.{n:06}Z 01O {line}"),
    "jenkins log": each_line(lambda line, n: f"[2031-05-06T07:08:09.{n:03}Z] {line}"),
    "clock": each_line(lambda line, n: f"07:{n // 60:02}:{n % 60:02}  {line}"),
    "journal": each_line(lambda line, n: f"May 06 07:08:09 box clinfo[77]: {line}"),
    "docker build": each_line(lambda line, n: f"#9 {n / 8:.3f} {line}"),
    "compose": each_line(lambda line, _: f"\x1b[36mgpu-1  |\x1b[0m {line}"),
    "pdsh": each_line(lambda line, _: f"node1: {line}"),
    "grep -n": each_line(lambda line, n: f"{n}:{line}"),
    "numbered": each_line(lambda line, n: f"{n:6}\t{line}"),
    "quoted, collapsed and fenced": lambda text: each_line(lambda line, _: f"> {line}\r")(
        f"```\n{collapsed(text)}```"
    ),
}

OF_TEXT = {
    **AROUND_LINES,
    "chatter inside": with_chatter,
    "collapsed post": lambda text: collapsed(in_a_post(text)),
    "backquotes": lambda text: f"`{text.rstrip()}`",
    "after words": lambda text: f"This is what I get: {text}",
    "after a fence": lambda text: f"```{text}```",
    "first line end lost": lambda text: text.replace("\n", "", 1),
    "html breaks": lambda text: html.escape(collapsed(text)).replace("\n", "<br>"),
    "typeset": lambda text: re.sub(r"(?<=[1-9]\d\d)x(?=\d)", "\u00d7", text).replace(
        "...", "\u2026"
    ),
    "escaped for markdown": lambda text: re.sub(r"([_\[\]<#`])", r"\\\1", text),
    "bold": lambda text: re.sub(r"(?m)(Number of devices.*|\d+$)", r"**\1**", text),
    "remarks": lambda text: re.sub(r"(?m)^(.*(Name|units).*)$", r"\1  <--- look", text),
    "narrow terminal": cut_at_column(80),
    "terminal": cut_at_column(120),
}

# These lose too much of --raw and -l to be undone.
OF_HUMAN_TEXT = {
    "paragraphs": lambda text: re.sub(r"(?<=.)\n(?=.)", " ", collapsed(text)),
    "one line": lambda text: " ".join(text.split()) + "\n",
    "notebook": lambda text: json.dumps({"cells": [{"text": text.splitlines(True)}]}, indent=1),
    "ansible": lambda text: f"box | CHANGED => {json.dumps({'rc': 0, 'stdout': text})}\n",
    "mail": each_line(mail),
}
