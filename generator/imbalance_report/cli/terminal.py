"""What the command line prints."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..report.text.sentences import Words
from ..results import FollowUp, Results
from ..workflow import Built

if TYPE_CHECKING:
    from ..arrays import Array
    from ..service.work_list import WorkList

LISTED = 10


def say(text: str, error: bool = False) -> None:
    """Names from a table may hold control characters, which a terminal would obey."""
    click.echo(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text), err=error)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # Without a refreshing thread, the workers can be forked.
    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        bar.refresh()

        def advance(done: int, total: int) -> None:
            doing = "Fitting" if done < total else "Writing"
            bar.update(task, description=doing, completed=done, total=total, refresh=True)

        yield advance


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - LISTED:,} more" if len(items) > LISTED else ""
    return ", ".join(items[:LISTED]) + more


def _counted(counts: dict[str, int]) -> list[str]:
    return [f"{name} ({count:,})" for name, count in counts.items() if count]


def _reasons(counts: dict[str, int]) -> list[str]:
    return _counted({reason.replace("_", " "): count for reason, count in counts.items()})


def show_build(built: Built, out: Path) -> None:
    data, new = built.results.data, built.new_rows
    say(
        f"Read {data.rows_read:,} rows and used {data.rows:,}, of which {data.positives:,} have "
        f"{data.target} = {data.positive_label}."
    )
    notes = {
        "Counted as the rest": data.other_labels if len(data.other_labels) > 1 else [],
        "Rows set aside": _reasons(data.rows_set_aside),
        "Columns set aside": [
            f"{name} ({reason.replace('_', ' ')})"
            for name, reason in data.columns_set_aside.items()
        ],
        "Read as free text": [c.name for c in data.columns if c.kind == "text"],
        "Words and errors taken as missing values": _counted(
            {c.name: c.unreadable for c in data.columns}
        ),
        "Cells merged with another spelling": _counted({c.name: c.respelt for c in data.columns}),
        "Read with a decimal comma": [c.name for c in data.columns if c.read_as == ","],
        "Read with the day first": [c.name for c in data.columns if c.read_as == "dmy"],
        "Read with the month first": [c.name for c in data.columns if c.read_as == "mdy"],
        "Numbers read as dates": [c.name for c in data.columns if c.read_as == "compact"],
        "Read with the year first": [c.name for c in data.columns if c.read_as == "ymd"],
        "Blank costs given the median": _blank_costs(built.results),
    }
    _say_listed(notes)
    if new:
        _about_new_rows(
            new.table.set_aside, new.strange_cells, new.blank_costs, new.unlike_training
        )
    for hint in _hints(built.results):
        say(hint)
    if built.analysis.reused:
        say("Reused the fits of the last build.")
    show_verdict(built.results, out)
    if new:
        say(f"Flagged {built.flagged:,} of {len(new.ids):,} new rows: {out / 'flags.csv'}")
        blank = not built.model.rule.can_flag(new.cases)
        for note in _about_the_flags(built.results, len(new.ids), blank):
            say(f"  {note}")


def _say_listed(notes: dict[str, list[str]]) -> None:
    for title, items in notes.items():
        if items:
            say(f"{title}: {_listed(items)}.")


def _about_new_rows(
    set_aside: dict[str, int],
    strange: dict[str, int],
    blank_costs: dict[str, int],
    unlike: list[str],
) -> None:
    _say_listed(
        {
            "New rows set aside": _reasons(set_aside),
            "Unreadable or unseen values in the new rows": _counted(strange),
            "Blank costs in the new rows, given training's median": _counted(blank_costs),
            "Take care: no longer like the training rows": unlike,
        }
    )


def show_work_list(found: "WorkList", results: Results, out: Path, simple: bool) -> None:
    notes, risks, rows = found.notes, found.probabilities, len(found.probabilities)
    _about_new_rows(
        notes.rows_set_aside, notes.strange_cells, notes.blank_costs, notes.unlike_training
    )

    def expected(chosen: "Array") -> str:
        count = float(risks[chosen][risks[chosen] > 0].sum())
        return f"{count:,.0f}" if count >= 10 else f"{count:.2g}"

    if found.flags is not None:
        flags = found.flags
        say(
            f"Flagged {flags.sum():,} of {rows:,} rows. Expect about {expected(flags)} real cases "
            f"among them, and {expected(~flags)} among the rest."
        )
    if len(found.order) < rows:
        say(
            f"Listed the first {len(found.order):,}, with about {expected(found.order)} real cases."
        )
    for note in _about_the_flags(results, rows, found.flags is None, simple):
        say(f"  {note}")
    if results.costs.assumed and not results.goal:
        say("  No costs were given, so expected_gain is in points: a false alarm counts as 1.")
    say(f"Work list: {out}")


def _blank_costs(results: Results) -> list[str]:
    found = (finding for finding in results.findings if finding.code == "blank_costs")
    return _counted({finding.columns[0]: int(finding.figures["rows"]) for finding in found})


def _hints(results: Results) -> Iterator[str]:
    """What was decided from the values, and the option that decides otherwise."""
    validation, given = results.validation, results.run.options
    if validation.group and "group" not in given:
        yield f"Rows with the same {validation.group} stay together. For a category: --no-group."
    for driver in results.drivers[:1]:
        others = sum(each.rows for each in driver.bins if each.kind == "other")
        if others > results.data.rows / 2 and not validation.group:
            yield f"If each {driver.column} is one firm, machine or person, name it with --group."
    if len(results.data.other_labels) > 1:
        yield "If a label that was counted as the rest means 'not known yet': --unknown."
    if validation.time:
        other = " If that is not when the cases arose (a sign-up date, say): --time or --no-time."
        yield f"Tested from past to future by {validation.time}." + other * ("time" not in given)
    if veiled := [name for name, bins in results.tables if any(b.kind == "stand_in" for b in bins)]:
        names = ", ".join(dict.fromkeys(veiled))
        yield f"Shown under stand-ins, as they may identify people: {names}. If not: --public."
    for finding in results.findings:
        if finding.code == "too_recent" and "until" not in given:
            periods = results.timeline.periods if results.timeline else []
            last = f"after {Words(results).moment(periods[-1].end)}" if periods else "at the end"
            yield f"Rows {last} are left out, as the rate falls to nothing. To keep them: --until."
        if finding.code == "values_set_aside":
            hidden = _listed(finding.columns)
            yield f"A value that gives the answer away was hidden in {hidden}. To use it: --keep."


def _about_the_flags(
    results: Results, rows: int, blank: bool, simple: bool = False
) -> Iterator[str]:
    """Where they are not simply those of the model that the headline recommends."""
    advice, capacity = results.advice, results.costs.capacity
    if blank and results.today:
        yield f"`flag` is blank: the advice is to go by {results.today.column!r}, which they lack."
    elif simple:
        if advice.action != "use_simple_rule":
            yield "These are the simple rule's flags, which the report does not advise."
    elif advice.action == "use_simple_rule":
        yield "These are the model's flags. For the simple rule's, use `score --simple`."
    elif advice.reason == "own_model_better":
        yield (
            "They follow the verdict on the audited model. For those of the better model, build "
            "with --drop in place of each --scores."
        )
    elif advice.action == "goal_out_of_reach" and advice.follows_decision:
        yield "These are the flags for the nearest goal that is within reach."
    elif results.decision.verdict == "do_not_use":
        yield "The flags follow the advice and not the model. The probabilities are the model's."
    elif results.decision.verdict != "use":
        yield "These are the flags of a model that is not proven."
    if capacity and round(capacity * rows, 6) < 1:
        yield "So few rows have no whole place within the capacity: at most the best is flagged."


def show_verdict(results: Results, out: Path) -> None:
    words = Words(results)
    say(f"\n{words.headline()}")
    if results.promise_is_broken:
        say(f"  ! {' '.join(words.latest_standing())}")
    for finding in results.serious_warnings:
        say(f"  ! {words.finding(finding).title}")
    if results.rescaled:
        say("  ! The capacity was not tested in batches of this volume. Build again to do that.")
    say(f"\nReport: {out / 'site' / 'index.html'}")


def show_follow_up(added: FollowUp, results: Results, out: Path) -> None:
    words = Words(results)
    _say_listed({"Rows set aside": _reasons(added.rows_set_aside)})
    if results.advice.action == "use_simple_rule":
        say("The promise was made of the simple rule, so that is the rule that was run.")
    told = words.follow_up_story(added)
    say(f"\n{told.headline}")
    for sentence in (*told.known, *told.causes):
        say(f"  {sentence}")
    for each in results.follow_ups:
        if each.revised_by == added.name:
            say(f"Updated from this file. {words.follow_up_story(each).headline}")
    # The step is for the report as a whole, where another follow-up may decide it.
    if (standing := words.latest_standing()) != [told.headline]:
        say(f"As things stand: {' '.join(standing)}")
    say(f"  {words.step_after_follow_ups()}")
    if added.step == "move_line":
        rate = f"{added.rate(added.delivered) * 100:.2g}%"
        say(f"  To move it, build again with --prevalence {rate}, or on the newer rows.")
    if "acted" in added.doubts:
        say("  If acting has not changed these outcomes, add --not-acted.")
    if added.known == "some" and not added.cleared:
        say("  If a blank means that it did not happen, add --blank-means-no.")
    if "unreviewed" in added.doubts:
        say("  To say whose outcomes are known, add --reviewed COLUMN.")
    say(f"\nReport: {out / 'site' / 'follow-up.html'}")
