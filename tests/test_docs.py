"""The docs are true: their examples run, their links lead somewhere, and the reference is whole.

A page's examples run in order in one empty folder, as a reader would type them. `rehearsal.py` supplies
the files that they name and shrinks the work. A new example needs at most a line in its `PROPS`.
"""

import ast
import json
import re
import shlex
import tomllib
from argparse import _SubParsersAction
from importlib import import_module
from io import BytesIO
from pathlib import Path

import pytest
from manual import PAGES, ROOT, anchors, examples, links, quoted
from PIL import Image
from rehearsal import shrink, supply

import parade
from parade.cli.main import main, parser

ONLY_PARSED = {
    r"^make |^pip ": "it installs packages; CI runs the Makefile",
    r"^dask |--cluster |cluster=": "it needs other machines; test_jobs.py has a cluster on loopback",
    r"--workers |workers=": "each process takes seconds to start; test_jobs.py starts some",
    r"^parade studio": "it serves until Ctrl-C; tests/studio drives the server",
    r"studio-parade/": "it needs a folder that was made in the studio's page",
    r"^parade experiment": "it trains eight models; test_evaluate.py runs it",
    r"train_translator": "building a second translator takes seconds; test_translate.py makes these calls",
    r"facades|labels\.png": "the paper preset is still blank after a step; test_paper.py trains it",
}
EXAMPLES = [example for page in PAGES for example in examples(page)]


def excuse(example):
    return next((why for pattern, why in ONLY_PARSED.items() if re.search(pattern, example.text)), None)


def runnable(page):
    return [one for one in examples(page) if one.language in ("sh", "python") and not excuse(one)]


def in_language(language):
    return pytest.mark.parametrize("example", [one for one in EXAMPLES if one.language == language], ids=str)


def commands(under):
    groups = [action for action in under._actions if isinstance(action, _SubParsersAction)]
    for command in groups[0].choices.values() if groups else ():
        yield from list(commands(command)) or [command]


COMMANDS = {command.prog: command for command in commands(parser())}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="class")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("props")
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch, folder)
        yield folder


def run_command(example, store):
    words = example.words
    assert words[0] == "parade", f"{example}: only parade is run; add the rest to ONLY_PARSED"
    out = getattr(parser().parse_args(words[1:]), "out", None)
    supply(set(words) - {out}, store)
    assert main(words[1:]) == 0, str(example)
    # Panels are numbered after the name that is given.
    assert not out or Path(out).exists() or Path(out).with_stem(f"{Path(out).stem}-1").exists(), str(example)


def run_python(example, store, names):
    """Returns what a notebook would show: the value of a last expression."""
    tree = ast.parse(example.text)
    strings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    trained = re.findall(r"""train\w*\((?:\[.*?\]|[^,()]+), "([^"]+)\"""", example.text)
    supply(strings - set(trained), store)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
    exec(compile(tree, str(example), "exec"), names)
    return eval(compile(ast.fix_missing_locations(ast.Expression(last)), str(example), "eval"), names)


class TestShrunk:
    """A class, so that settings are shrunk for these tests alone."""

    @pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.name)
    def test_the_examples_run(self, page, store, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        names = {}
        for example in runnable(page):
            if example.language == "sh":
                run_command(example, store)
            elif (shown := run_python(example, store, names)) is not None and page.suffix == ".ipynb":
                darkest, lightest = Image.open(BytesIO(shown._repr_png_())).convert("L").getextrema()
                assert darkest < 100 < 200 < lightest, f"{example} shows no drawing"


@in_language("sh")
def test_a_command_parses(example):
    program, *words = example.words
    if program == "parade":
        assert parser().parse_args(words).run
    elif program == "dask":
        import_module(f"distributed.cli.dask_{words[0]}").main.make_context(words[0], words[1:])
    elif program == "make":
        assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
    else:
        assert (program, words[0]) == ("pip", "install")
    if why := excuse(example):
        pytest.skip(f"parsed, but not run: {why}")


@in_language("python")
def test_python_parses_and_names_what_exists(example):
    for node in ast.walk(ast.parse(example.text)):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "parade":
            assert node.attr in dir(parade)
    if why := excuse(example):
        pytest.skip(f"parsed, but not run: {why}")


@in_language("toml")
def test_toml_loads_as_a_recipe_as_rules_or_as_settings(example, tmp_path):
    path, table = tmp_path / "example.toml", tomllib.loads(example.text)
    path.write_text(example.text)
    if "step" in table:
        assert isinstance(parade.read_recipe(path), parade.Recipe)
    elif "rule" in table:
        assert len(parade.read_rules(path)) == len(table["rule"])
    else:
        kinds = [getattr(parade, name) for name in dir(parade) if name.endswith("Settings")]
        fitting = [kind for kind in kinds if table.keys() <= kind.__dataclass_fields__.keys()]
        assert fitting[0].from_toml(path) != fitting[0]()


def test_no_block_escapes_these_tests():
    assert {example.language for example in EXAMPLES} == {"sh", "python", "toml"}
    assert [p for p in ONLY_PARSED if not any(re.search(p, one.text) for one in EXAMPLES)] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_a_commands_help_parses(name):
    line = COMMANDS[name].epilog.splitlines()[-1]
    assert parser().parse_args(shlex.split(line)[1:]).run is COMMANDS[name].get_default("run")


@each_page
def test_commands_in_the_prose_exist_and_have_those_flags(page):
    for span in quoted(page):
        if re.match(r"parade [a-z]", span):
            meant = [one for name, one in COMMANDS.items() if f"{span} ".startswith(f"{name} ")]
            assert meant or any(name.startswith(f"{span} ") for name in COMMANDS), span
            known = {flag for command in meant for flag in command._option_string_actions}
            assert set(re.findall(r"(?<![\w.:-])--?[a-z][\w-]*", span)) <= known, span


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists(), path
        assert not anchor or anchor in anchors(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links(PAGES[0])}


def test_the_reference_names_every_command():
    spans = quoted(ROOT / "docs/commands.md")
    assert [name for name in COMMANDS if not any(f"{span} ".startswith(f"{name} ") for span in spans)] == []


def test_the_reference_names_every_export():
    named = set(re.findall(r"\w+", " ".join(quoted(ROOT / "docs/python.md"))))
    assert sorted(set(dir(parade)) - named) == []


@pytest.mark.parametrize("page", [page for page in PAGES if page.suffix == ".ipynb"], ids=lambda p: p.name)
def test_a_notebook_stores_no_outputs(page):
    assert not any(cell.get("outputs") for cell in json.loads(page.read_text("utf-8"))["cells"])
