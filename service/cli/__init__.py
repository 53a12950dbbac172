"""The `cueref` command. Each command's module imports its heavy libraries only when it runs."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from referee.errors import InputError

COMMANDS = ("demo", "analyze", "detect", "rule", "serve", "batch", "train", "break_and_run")


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="A referee for cue sports that watches the table through one camera.")(lambda: None)
    for name in COMMANDS:
        if find_spec(f"service.cli.{name}"):
            import_module(f"service.cli.{name}").register(app)
    return app


def main() -> None:
    try:
        build_app()()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
