"""The command's entry point. A subcommand imports what it needs when it runs, so all start quickly."""

import sys

import typer

from coalg.cli import console
from coalg.exact.errors import CoalgError
from coalg.notation.text import printable


def _application(first_word: str) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(console.repl)
    app.command("eval", context_settings={"ignore_unknown_options": True})(console.evaluate)
    if first_word != "eval":  # Typer builds every command at each start, and eval should be quick
        from coalg.cli import demo, pictures, verify

        app.command()(verify.verify)
        app.command()(demo.demo)
        pictures.register(app)
    return app


def main(arguments: list[str] | None = None) -> int:
    """Run the command. Bad input gives one line on standard error, and the status 2."""
    words = sys.argv[1:] if arguments is None else arguments
    try:
        return _application("".join(words[:1]))(words, prog_name="coalg", standalone_mode=False) or 0
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        message = error.format_message()
    except (CoalgError, OSError) as error:
        message = str(error)
    except UnicodeEncodeError as error:
        # Escapes would not do: ket text with them reads back as another value.
        missing = error.object[error.start]
        message = (
            f"the output's encoding, {sys.stdout.encoding}, has no {missing!a}; set PYTHONIOENCODING=utf-8"
        )
    print("coalg: " + printable(" ".join(message.split())), file=sys.stderr)
    return 2
