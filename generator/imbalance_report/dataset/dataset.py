"""A table and the user's settings, turned into all that the analysis needs."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..results import Band, ColumnNote, Data
from ..settings import Settings, flag
from ..tables.cells import as_text, fold
from ..tables.columns import Column, ColumnType, learn_category, learn_columns, read_as
from ..tables.files import Source, fingerprint, read_table
from ..tables.names import words
from ..tables.table import Table
from ..values import as_typed
from .cases import Cases
from .cost_columns import CostSources, check_known_beforehand, with_blanks_filled
from .features import Features, Layout
from .invented import refuse_invented_rows
from .leaks import without
from .outcome import Meanings, Target, read_target
from .personal import is_personal
from .roles import GivenRoles, Roles, assign_roles
from .score_column import ScoreType, Vendor, read_scores
from .time import last_moment, outcomes_known_until

# The customary bands, each with the imbalance ratio above which it starts.
BANDS: dict[Band, float] = {"severe": 100, "imbalanced": 10, "mild": 1.5}
# More rows than this are not left out without asking.
MOST_TOO_RECENT = 0.6
# From here on, floats cannot tell long IDs apart.
LONG_ID = 1e15


@dataclass(frozen=True)
class Dataset:
    profile: Data
    rare: Array
    # Each row's kind of event, or -1.
    kinds: Array
    columns: dict[str, Column]
    roles: Roles
    layout: Layout
    features: Features
    texts: list[Array]
    costs: CostSources
    vendors: list[Vendor]
    current: ScoreType | None
    # The vendors' columns, and today's flags.
    scores: dict[str, Array]
    segments: list[str]
    # The columns that the user vouches for as identifying nobody.
    public: frozenset[str]
    header: list[str]
    meanings: Meanings

    def is_private(self, name: str) -> bool:
        about_whom = self.roles.set_aside.get(name) in ("identifier", "group")
        about_whom |= name in self.roles.texts
        return name not in self.public and (about_whom or is_personal(self.columns[name]))

    @property
    def cases(self) -> Cases:
        return Cases(self.features, self.texts, self.scores, self.costs.amounts(self.columns))


def load(source: Source, settings: Settings) -> Dataset:
    return prepare(read_table(source, [settings.target], settings), source, settings)


def prepare(table: Table, source: Source, settings: Settings) -> Dataset:
    name = _target_column(table, settings.target)
    settings.check_column_names(table.frame.columns)
    given = _given_roles(table, settings, name)
    segments = [table.column(each, "--segment") for each in dict.fromkeys(settings.segment)]
    public = frozenset(table.column(each, "--public") for each in settings.public)
    cells = table.frame[name]
    target = read_target(cells, settings.positive, settings.blank_means_no, settings.unknown)
    rare, kinds = target.rare[target.known], target.kinds[target.known]
    called = " ".join([*words(name), *target.labels, settings.event_name or ""])
    given.outcome_words = frozenset(fold(called).split())
    table.remove(~target.known, "no_outcome")

    needed = {*segments, given.group, given.time}
    columns = _columns(table, settings, given, name, needed)
    roles = assign_roles(columns, rare, given)
    if (recent := _too_recent(columns, roles, rare, settings.until)).any():
        table.remove(recent, "too_recent")
        rare, kinds, given = rare[~recent], kinds[~recent], replace(given, time=roles.time)
        columns = {n: replace(c, values=c.values[~recent]) for n, c in columns.items()}
        roles = assign_roles(columns, rare, given)

    vendors, current, scores = read_scores(table, settings, target, rare)
    costs = _cost_sources(table, settings, rare)
    priced = read_as(table, [ColumnType(each, "number") for each in costs.columns], settings)
    for each, column in priced.items():
        filled = with_blanks_filled(table, column, rare=rare)
        columns[each], costs.typical[each], costs.blanks[each] = filled
        if each not in given.keep:
            check_known_beforehand(columns[each], roles.leak_test)
    for each in roles.coded:
        columns[each] = learn_category(table.frame[each])
    _check_roles(table, columns, roles, segments, audit=bool(vendors))
    if given.find_copies:
        refuse_invented_rows([columns[each] for each in roles.used], rare)

    layout = Layout.plan(columns, roles.used, roles.time, roles.texts)
    masked = {each: without(columns[each], rows) for each, rows in roles.leaking_rows.items()}
    features = layout.features(columns | masked, len(rare))
    profile = _profile(source, table, settings, name, target, rare, columns, roles)
    return Dataset(
        profile, rare, kinds, columns, roles, layout, features, layout.read_texts(columns), costs,
        vendors, current, scores, segments, public, list(table.frame.columns), target.meanings,
    )  # fmt: skip


def _too_recent(columns: dict[str, Column], roles: Roles, rare: Array, until: str | None) -> Array:
    if not roles.time:
        if until:
            raise InputError("--until needs to know when each case arose. Name that with --time.")
        return np.zeros(len(rare), bool)
    time = columns[roles.time]
    if time.type.kind == "category":
        raise InputError(f"--time: column {roles.time!r} must hold dates or numbers.")
    last = last_moment(until, time) if until else outcomes_known_until(time.values, rare)
    recent: Array = time.values > (np.inf if last is None else last)
    if not until and recent.mean() > MOST_TOO_RECENT:
        raise InputError(
            f"The rate falls to nothing over the last {recent.mean():.0%} of the rows by "
            f"{roles.time!r}, which is either a real fall or outcomes that are not known yet. "
            "Give the last time whose outcomes are known as --until."
        )
    if len(np.unique(rare[~recent])) < 2:
        raise InputError(f"--until: up to {until}, the rows do not have both outcomes. Go later.")
    return recent


def _target_column(table: Table, wanted: str) -> str:
    name = table.column(wanted, "--target")
    twin = table.find(f"{name} (2)")
    if twin and not as_text(table.frame[name]).equals(as_text(table.frame[twin])):
        raise InputError(f"Two different columns are called {name!r}. Rename one of them.")
    return name


def _given_roles(table: Table, settings: Settings, target: str) -> GivenRoles:
    def named(option: str) -> list[str]:
        given = getattr(settings, option)
        wanted = given if isinstance(given, tuple) else [given] if isinstance(given, str) else []
        label = flag(option) + (" (a plain number or a column)" if "cost" in option else "")
        names = [table.column(each, label) for each in wanted]
        if target in names:
            raise InputError(f"{flag(option)} names the target, {target!r}. Give another column.")
        return names

    named("segment")
    reserved = dict.fromkeys(table.nested, "nested")
    reserved |= dict.fromkeys(named("drop"), "dropped") | dict.fromkeys(named("scores"), "scores")
    reserved |= dict.fromkeys(named("current"), "current")
    for option in "cost_miss", "cost_false_alarm", "cost_catch":
        reserved |= dict.fromkeys(named(option), "cost")
    return GivenRoles(
        reserved,
        keep=frozenset(named("keep")) - {*table.nested, *named("scores"), *named("current")},
        group=next(iter(named("group")), None),
        time=next(iter(named("time")), None),
        find_group=not settings.no_group,
        find_time=not settings.no_time,
        find_copies=not settings.no_copies,
    )


def _cost_sources(table: Table, settings: Settings, rare: Array) -> CostSources:
    if settings.cost_miss is None or settings.cost_false_alarm is None:
        rate = settings.prevalence
        ratio = (1 - rate) / rate if rate else float((~rare).sum() / rare.sum())
        return CostSources(ratio, 1.0, 0.0)
    given = settings.cost_miss, settings.cost_false_alarm, settings.cost_catch
    miss, false_alarm, catch = (
        table.column(c, "A cost") if isinstance(c, str) else c for c in given
    )
    return CostSources(miss, false_alarm, catch)


def _columns(
    table: Table, settings: Settings, given: GivenRoles, target: str, needed: set[str | None]
) -> dict[str, Column]:
    """A dropped column is taken as plain text, so that nothing in it can stop the build."""
    names = [name for name in table.frame.columns if name != target]
    dropped = {name for name, why in given.reserved.items() if why == "dropped"} - needed
    typed = learn_columns(table, [name for name in names if name not in dropped], settings)
    for name, column in typed.items():
        if column.type.kind == "number" and np.fmin.reduce(column.values) >= LONG_ID:
            typed[name] = learn_category(table.frame[name])
    return {name: typed.get(name) or learn_category(table.frame[name]) for name in names}


def _check_roles(
    table: Table, columns: dict[str, Column], roles: Roles, segments: list[str], audit: bool
) -> None:
    if not roles.used and not audit:
        listed = ", ".join(f"{n!r} ({why})" for n, why in list(roles.set_aside.items())[:8])
        raise InputError(
            f"{table.name} has no column to predict from. "
            + (f"Set aside: {listed}. Bring one back with --keep, or add" if listed else "Add")
            + " columns that describe each case, or audit a model with --scores."
        )
    for name in segments:
        if name in roles.row_ids or name in roles.texts:
            raise InputError(
                f"--segment: column {name!r} differs from row to row, and a report is public. "
                "Give a column of broad groups, such as a region."
            )


def _profile(
    source: Source,
    table: Table,
    settings: Settings,
    name: str,
    target: Target,
    rare: Array,
    columns: dict[str, Column],
    roles: Roles,
) -> Data:
    positives = int(rare.sum())
    ratio = (len(rare) - positives) / positives
    return Data(
        name=as_typed(source.name) if isinstance(source, Path) else None,
        sha256=fingerprint(source),
        simulated=not isinstance(source, Path) and source.attrs.get("simulated") is True,
        target=name,
        positive_label=", ".join(target.labels),
        positive_labels=target.labels,
        other_labels=target.other_labels,
        two_labels=target.two_labels,
        rows=len(rare),
        positives=positives,
        imbalance_ratio=ratio,
        band=next((band for band, least in BANDS.items() if ratio > least), "balanced"),
        prevalence=settings.prevalence,
        rows_read=len(rare) + table.set_aside.total(),
        rows_set_aside=dict(table.set_aside),
        columns_used=roles.used,
        columns_set_aside={n: roles.set_aside[n] for n in columns if n in roles.set_aside},
        columns=[_note(columns[each], each in roles.texts) for each in roles.used],
    )


def _note(column: Column, is_text: bool) -> ColumnNote:
    return ColumnNote(
        name=column.type.name,
        kind="text" if is_text else column.type.kind,
        missing=int(np.isnan(column.values).sum()),
        unreadable=column.unreadable,
        respelt=0 if is_text else column.respelt,
        read_as=None if column.type.convention == "." else column.type.convention,
    )
