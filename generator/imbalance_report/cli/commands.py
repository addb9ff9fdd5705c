"""Arguments in, messages out. The one place that turns errors into text."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from ..errors import InputError
from ..processes import collect_garbage_seldom
from ..settings import Choices, FollowUpSettings, Reading, Running, Settings, Style, flag

BAD_INPUT, INTERRUPTED = 2, 130
PATH = click.Path(path_type=Path)
open_option = click.option("--open", "show", is_flag=True, help="Open the report in a browser.")


def options(*models: type[Choices], without: tuple[str, ...] = ()) -> Callable[[Any], Any]:
    """One flag for each setting, described by the setting itself."""
    fields = {name: field for model in models for name, field in model.model_fields.items()}

    def decorate(command: Any) -> Any:
        for name, field in reversed(fields.items()):
            if name not in without:
                switch = {"is_flag": True} if field.annotation is bool else {}
                more: dict[str, Any] = {"multiple": field.default in ((), {}), **switch}
                command = click.option(flag(name), help=field.description, **more)(command)
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, False, ())}


@contextmanager
def explained(failures: list[str], about: str = "") -> Iterator[None]:
    """Print an error's cause and remedy, and go on."""
    try:
        yield
    except InputError as error:
        failures.append(str(error))
    except OSError as error:
        cause = f"{error.strerror or error}: {error.filename or 'the output folder'}"
        failures.append(f"{cause}. Check the path, its permissions and the free space.")
    except MemoryError:
        failures.append("Out of memory. Use --jobs 1, fewer columns or a larger machine.")
    else:
        return
    from .terminal import say

    say(f"Error: {about}{failures[-1]}", error=True)


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Left to itself, click takes the last of several values."""
        typed = self.make_parser(ctx).parse_args(list(args))[2]
        for each in typed:
            single = isinstance(each, click.Option) and not (each.multiple or each.is_flag)
            if single and typed.count(each) > 1:
                raise InputError(f"{each.opts[0]} takes one value, and is given twice. Keep one.")
        return super().parse_args(ctx, args)


class Commands(click.Group):
    command_class = Command


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="imbalance-report")
def commands() -> None:
    """From a table with a rare outcome to a report site that states a decision."""


@commands.command()
@click.argument("sources", metavar="DATA | SETTINGS.toml...", nargs=-1, required=True, type=PATH)
@options(Settings)
@open_option
def build(sources: tuple[Path, ...], show: bool, **flags: Any) -> None:
    """Build a report from a table, or one from each settings file."""
    from .settings_file import read_settings

    flags = given(flags)
    if any(source.suffix.lower() != ".toml" for source in sources):
        if len(sources) > 1:
            raise InputError(
                "Give one table, or any number of .toml files. Put quotes around names with spaces."
            )
        _build(sources[0], Settings.parse(flags), show)
        return
    if len(sources) > 1 and "out" in flags:
        raise InputError("--out names one folder for several reports. Set `out` in each file.")

    failures: list[str] = []
    plans: dict[Path, tuple[Path, Path, Settings]] = {}
    for source in sources:
        with explained(failures, f"{source}: "):
            data, settings = read_settings(source, flags)
            if (folder := settings.out.resolve()) in plans:
                raise InputError(
                    f"{plans[folder][0]} builds into {settings.out} too. Change `out`."
                )
            plans[folder] = source, data, settings
    for source, data, settings in plans.values():
        with explained(failures, f"{source}: "):
            _build(data, settings, show, heading=f"== {source}" if len(sources) > 1 else None)
    if failures:
        sys.exit(BAD_INPUT)


@commands.command()
@options(Style, Running, without=("apply", "out"))
@click.option("--out", default="demo-report", help="The folder. Default: demo-report.")
@click.option("--table", type=PATH, help="Only write the simulated table, to this new CSV file.")
@open_option
def demo(show: bool, table: Path | None, **flags: Any) -> None:
    """Build a report on simulated card payments, and follow it through three later months."""
    from ..dataset.demo import card_payments, demo_settings, later_months

    if table:
        if table.exists():
            raise InputError(f"--table: {table} exists. Name a new file.")
        card_payments().to_csv(table, index=False)
        click.echo(f"Wrote {table}: simulated card payments, with the outcome in 'status'.")
        return
    from .. import workflow
    from . import terminal

    flags = given(flags)
    settings = Settings.parse(demo_settings(flags.get("lang")) | flags)
    _build(card_payments(), settings, show=False)
    months = [
        (payments, FollowUpSettings(name=name, templates=settings.templates))
        for name, payments in later_months().items()
    ]
    results = workflow.follow_up(settings.out, months)
    terminal.show_follow_up(results.follow_ups[-1], results, settings.out)
    _show(settings.out, show)


def _build(source: Any, settings: Settings, show: bool, heading: str | None = None) -> None:
    from .. import workflow
    from . import terminal

    if heading:
        terminal.say(heading)
    with terminal.progress_bar() as progress:
        built = workflow.build(source, settings, progress=progress, may_fork=True)
    terminal.show_build(built, settings.out)
    _show(settings.out, show)


def _show(out: Path, wanted: bool) -> None:
    if wanted:
        import webbrowser

        webbrowser.open((out / "site" / "index.html").resolve().as_uri())


@commands.command()
@click.argument("data", type=PATH)
@click.option("--target", help="The column that holds the outcome. Default: a guess.")
@click.option("--out", type=PATH, help="The file to write. Default: the table's name, as .toml.")
@options(Reading)
def init(data: Path, target: str | None, out: Path | None, **flags: Any) -> None:
    """Write a commented settings file for a table."""
    from .init import write_starter
    from .terminal import say

    path, found = write_starter(data, out, target, Reading.parse(given(flags)))
    say(f"Wrote {path}, with {found.target!r} as the outcome.")
    say(f"Check that, fill in the costs, then run: imbalance-report build {path}")


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
@options(Style)
@open_option
def render(folder: Path, show: bool, **flags: Any) -> None:
    """Rebuild a report's site from its results.json, without the data."""
    from .. import workflow
    from . import terminal

    terminal.show_verdict(workflow.render(folder, given(flags)), folder)
    _show(folder, show)


@commands.command("follow-up")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("file", metavar="FILE", type=PATH)
@options(FollowUpSettings)
@open_option
def follow_up(folder: Path, file: Path, show: bool, **flags: Any) -> None:
    """Run a report's saved rule on later cases, and add the page "Did it come true?"."""
    from .. import workflow
    from ..tables.files import fingerprint
    from . import terminal

    results = workflow.follow_up(folder, [(file, FollowUpSettings.parse(given(flags)))])
    digest = fingerprint(file)
    [added] = (each for each in results.follow_ups if each.sha256 == digest)
    terminal.show_follow_up(added, results, folder)
    _show(folder, show)


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("new", metavar="NEW", type=PATH)
@click.option(
    "--out", type=PATH, help="A .csv, .xlsx or .parquet. Default: beside NEW, as -scored.csv."
)
@click.option("--top", type=int, metavar="N", help="List only the first N rows.")
@click.option(
    "--show", multiple=True, metavar="COLUMN", help="Carry this column along. Repeatable."
)
@click.option("--simple", is_flag=True, help="Use the simple rule, and not the model.")
@options(Reading)
def score(
    folder: Path,
    new: Path,
    out: Path | None,
    top: int | None,
    show: tuple[str, ...],
    simple: bool,
    **flags: Any,
) -> None:
    """Write a work list for new rows, with a report's saved model."""
    from ..results import Results
    from ..service.list_file import check_destination, write_list
    from ..service.saved_model import SavedModel
    from ..service.work_list import work_list
    from . import terminal

    results = Results.load(folder / "results.json")
    rule = SavedModel.load(folder, results).chosen(simple).reading(given(flags))
    out = out or new.with_name(f"{new.name.split('.')[0]}-scored.csv")
    if out.resolve().is_relative_to((folder / "site").resolve()):
        raise InputError(f"--out: {out} would be part of the public site. Put it elsewhere.")
    check_destination(out)
    with work_list(rule, results, new, top, show) as found:
        write_list(out, found.blocks(), len(found.order))
    terminal.show_work_list(found, results, out, simple)


@commands.command()
@click.argument("folders", metavar="DIR...", nargs=-1, type=PATH)
@click.option("--remote", default="origin", help="A git remote or its address. Default: origin.")
@click.option("--branch", default="gh-pages", help="The branch Pages serves. Default: gh-pages.")
@click.option("--remove", multiple=True, metavar="NAME", help="Take this report down. Repeatable.")
@click.option("--as", "rename", metavar="NAME", help="Its name there. Default: the folder's.")
@click.option("--replace", is_flag=True, help="Replace a different or edited report of that name.")
@click.option("--to", type=PATH, help="Publish into this folder instead, for any static host.")
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def publish(
    folders: tuple[Path, ...],
    remote: str,
    branch: str,
    remove: tuple[str, ...],
    rename: str | None,
    replace: bool,
    to: Path | None,
    dry_run: bool,
    yes: bool,
) -> None:
    """Put reports on GitHub Pages, under one index page."""
    from ..output.branch import open_branch
    from ..output.directory import open_folder
    from ..output.publication import Request
    from .publishing import show_change
    from .terminal import say

    request = Request.of(folders, remove, rename, replace)
    with open_folder(to, folders) if to else open_branch(remote, branch) as host:
        change = request.plan(host)
        show_change(request, change, host, public=not to)
        if dry_run:
            say("Dry run: nothing was changed.")
            return
        if not (yes or to or click.confirm("Publish?")):
            say("Nothing was published.")
            sys.exit(1)
        host.apply(change, request)
        say("Published:" if host.address else "Pushed. Wherever the branch is served, see:")
        say(f"  {host.address}{change.index_name}")
        for name in request.reports:
            say(f"  {host.address}{quote(name)}/index.html")


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    collect_garbage_seldom()
    failures: list[str] = []
    try:
        with explained(failures):
            commands(standalone_mode=False, prog_name="imbalance-report")
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped. What was there before is untouched.", err=True)
        sys.exit(INTERRUPTED)
    sys.exit(BAD_INPUT if failures else 0)
