"""The manual's examples, run page by page as a reader in a checkout would run them."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import wavemma

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(text):
    return re.findall(r"^```(\S*)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def run_commands(transcript):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE):
        folder = ROOT if command.startswith("cargo ") else None
        ended = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=False)
        fails = shown.startswith("error:")
        assert ended.returncode == int(fails), ended
        shown, printed = ("..." + shown, ended.stderr) if fails else (shown, ended.stdout)
        loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert not shown or doctest.OutputChecker().check_output(shown, printed, loosely), ended


@each_page
def test_examples_give_what_they_show(page, tmp_path, monkeypatch):
    examples, names = blocks(page.read_text()), {}
    for folder in ["docs", "samples"]:
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / f"{page.stem}.hip").write_text("".join(code for language, code in examples if language == "cpp"))
    monkeypatch.chdir(tmp_path)
    for folder in [Path(sys.executable).parent, Path(wavemma.__file__).parents[1] / "bin"]:
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    for language, code in examples:
        if language == "python":
            exec(code, names)  # noqa: S102
        elif language == "console":
            run_commands(code)


@each_page
def test_quotations_are_from_programs_that_the_tests_run(page):
    paths = [path for pattern in ["samples/*/*.hip", "samples/c/*.c", "docs/*/*.hip"] for path in ROOT.glob(pattern)]

    def packed(code):
        return re.sub(r"//.*|\s", "", code)

    programs = "".join(packed(path.read_text()) for path in paths)
    for language, code in blocks(page.read_text()):
        assert language not in ["c", "c++"] or packed(code) in programs


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.stem)
def test_each_page_is_in_the_book_and_opens_with_an_example(page):
    assert f"(docs/{page.name})" in (ROOT / "book" / "SUMMARY.md").read_text()
    opening = "\n## ".join(page.read_text().split("\n## ")[:2])
    assert {"c", "console", "cpp", "python", "rust"} & {language for language, _ in blocks(opening)}


def test_each_subcommand_s_help_has_an_example():
    def help_of(*words):
        script = "import sys, wavemma._command as command; sys.exit(command.main())"
        return subprocess.check_output([sys.executable, "-c", script, *words, "--help"], text=True)

    subcommands = set(re.findall(r"^  ([a-z-]+)  ", help_of(), re.MULTILINE)) - {"help"}
    assert len(subcommands) >= 15
    for name in subcommands:
        assert re.search(rf"Examples?:.*wavemma {name}", help_of(name), re.DOTALL), name
