"""`studio`: the whole job in a local web page."""

from argparse import Namespace

from parade.cli.options import DRAWINGS, Commands, bare_command, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.train import TrainSettings


def add_commands(commands: Commands) -> None:
    parser = bare_command(commands, studio, "giraffe")
    parser.add_argument("drawings", metavar="DRAWINGS", nargs="?", help=f"to open a copy of: {DRAWINGS}")
    parser.add_argument(
        "-o", "--out", metavar="DIR", default="studio-parade", help="the work folder (default: %(default)s)"
    )
    parser.add_argument("--stages", metavar="A,B", help="the stages to copy, in the order they were drawn")
    parser.add_argument("--port", type=int, default=8642, help="0 takes any free one (default: %(default)s)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument("--settings", metavar="FILE", help="a TOML file of settings for training")


def studio(options: Namespace, report: Report) -> str:
    """Draw, train and make wallpaper in a web page on this computer."""
    import webbrowser
    from contextlib import closing
    from threading import Thread
    from urllib.parse import urlencode

    from parade.studio.desk import Studio
    from parade.studio.intake import opened
    from parade.studio.server import server

    with closing(Studio(options.out, settings_from(options, TrainSettings))) as work:
        listening = server(work, options.port)
        address = f"http://{listening.effective_host}:{listening.effective_port}/"
        if options.drawings:
            folder = opened(work.root, options.drawings, options.stages)
            address += "?" + urlencode({"character": folder.name})
        print(f"The studio is at {address}\nYour work is kept in {work.root}. Ctrl-C closes it.", flush=True)
        if not options.no_browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        listening.run()
    return "The studio is closed. The same command opens it as you left it."
