"""The `parade` command."""

import atexit
import gc
import os
import sys
from argparse import Action, ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NoReturn

import parade.cli.commands
from parade.cli.faults import explained
from parade.errors import ParadeError

FIRST = ("training", "drawing", "checking", "studio", "warping", "scenes")
"""The help begins with these modules' commands, which a newcomer needs first."""


class _Version(Action):
    """The package's metadata is slow to import, so it is read only when asked for."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print("giraffe-parade", version("giraffe-parade"))
        parser.exit()


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="parade",
        description="Nine cartoons drawn in stages in, endless new characters in the same hand out.",
        epilog="example: parade make giraffe",
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    found = (module.name for module in iter_modules(parade.cli.commands.__path__))
    for name in dict.fromkeys([*FIRST, *found]):
        import_module(f"parade.cli.commands.{name}").add_commands(commands)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    # Our matrices are small, and BLAS threads would only spin against our own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a great many objects that last. Searching them for garbage took a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    options = parser().parse_args(arguments)
    from parade.cli.bars import progress_bars

    try:
        with progress_bars() as report:
            summary = options.run(options, report)
    except ParadeError as error:
        return _fail(str(error))
    except KeyboardInterrupt as stop:
        _fail(str(stop) or "Stopped. The same command goes on from what it had finished.")
        return 130
    except Exception as error:
        if line := explained(error, getattr(options, "out", None)):
            return _fail(line)
        raise
    print(summary)
    return 0


def _fail(message: str) -> int:
    print("parade:", " ".join(message.splitlines()), file=sys.stderr)
    return 1
