"""The user's choices, validated once, for flags, TOML and Python alike."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from .errors import InputError, nearest
from .resources import languages
from .values import (
    Capacity,
    Cost,
    Cutoffs,
    Existing,
    Fees,
    Glossary,
    Goal,
    Names,
    Share,
    Text,
    Volume,
)

# The logo is stored in results.json and repeated in the single file.
MAX_LOGO_BYTES = 200_000
LOGO_TYPES = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def option(description: str, default: Any = None) -> Any:
    return Field(default, description=description)


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def parse(cls, given: Mapping[str, Any], over: "Choices | None" = None) -> Self:
        """Validate `given`, in which None means "not set", on top of earlier choices."""
        earlier = over.model_dump(exclude_defaults=True) if over else {}
        given = earlier | {name: value for name, value in given.items() if value is not None}
        for name in given.keys() - cls.model_fields.keys():
            raise InputError(f"There is no setting {name!r}. {nearest(name, cls.model_fields)}")
        try:
            return cls(**given)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            message = error["msg"].removeprefix("Value error, ").rstrip(".?")
            if error["type"] == "missing":
                message = "this is required. Name the column that holds the outcome"
            elif error["type"] != "value_error":
                message += f", not {error['input']!r}"
            where = f"{flag(str(error['loc'][0]))}: " if error["loc"] else ""
            end = "?" if error["msg"].endswith("?") else "."
            raise InputError(where + message + end) from None


class Wording(Choices):
    """The reader's words and scale. They are stored with the results.

    They change no figure, except that a build tests its capacity in batches of `volume`.
    """

    title: Text | None = option("The report's title.")
    case_name: Text | None = option("What the rows are, as written after 1,000: 'payments'.")
    event_name: Text | None = option("What the rare outcome is called: 'fraud'.")
    action_name: Text | None = option("What acting is called, as written after 1,000: 'offers'.")
    column_names: Glossary = option("The reader's name for a column: COLUMN=NAME. Repeatable.", {})
    currency: Text | None = option("The costs' currency, as a code or a symbol: EUR.")
    volume: Volume | None = option("How many cases you handle in a period: 40000.")
    period: Text | None = option("That period: day, week, month, quarter, year or your own word.")
    lang: str = option(f"The report's language: {', '.join(languages())}. Default: en.", "en")
    note: Text | None = option("An analyst's note, shown on the summary.")
    colour: str | None = option("The header's colour, as #rrggbb.")

    @field_validator("colour")
    @classmethod
    def _hexadecimal(cls, colour: str | None) -> str | None:
        if colour is not None and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise ValueError(f"{colour!r} is not a colour. Write it as in '#14425a'")
        return colour

    def check_column_names(self, columns: Collection[str]) -> None:
        for name in self.column_names:
            if name not in columns:
                raise InputError(f"--column-names: no column is {name!r}. {nearest(name, columns)}")


class Style(Wording):
    """All that `render` can change."""

    logo: Existing | None = option("A picture for the header: PNG, JPEG, SVG, WebP or GIF.")
    templates: Existing | None = option("A folder of templates that replace those of their name.")

    @field_validator("lang")
    @classmethod
    def _translated(cls, lang: str) -> str:
        if lang not in languages():
            raise ValueError(f"there is no catalogue for {lang!r}. {nearest(lang, languages())}")
        return lang

    @field_validator("logo")
    @classmethod
    def _small_picture(cls, logo: Path) -> Path:
        if logo.suffix.lower() not in LOGO_TYPES or logo.stat().st_size > MAX_LOGO_BYTES:
            raise ValueError(f"give a picture ({', '.join(LOGO_TYPES)}) of at most 200 kB")
        return logo

    @model_validator(mode="after")
    def _period_has_a_volume(self) -> Self:
        if self.period and not self.volume:
            raise ValueError(f"--period needs --volume: how many cases come in a {self.period}?")
        return self


class Reading(Choices):
    """How to read a file, where the file itself does not say."""

    sheet: Text | None = option("The workbook's sheet. Default: the one that names the target.")
    encoding: str = option("The text's encoding. Default: UTF-8.", "utf-8-sig")
    separator: str | None = option("The character between fields, or 'tab'.")
    decimal: Literal[".", ","] | None = option("The decimal mark, where 1,234 could be either.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = option("dmy, mdy or ymd, for 01-02-03.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except LookupError:
            raise ValueError(f"{encoding!r} is unknown. Try cp1252, cp1254 or utf-16") from None
        return encoding

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator is None:
            return None
        separator = "\t" if separator in ("tab", "\\t") else separator
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
            raise ValueError(f"give one character such as ';', or 'tab', not {separator!r}")
        return separator


class Question(Choices):
    """What is asked of the table. These choices shape the figures."""

    target: Text = option("The column that holds the outcome.", ...)
    positive: Names = option("The event's label. Repeatable. Default: the rarer of two.", ())
    unknown: Names = option(
        "A label that means 'not known'. Repeatable. Default: evident ones.", ()
    )
    until: Text | None = option("Cases after this date have no outcome yet: 2026-03-31.")
    blank_means_no: bool = option("Take a blank outcome or answer as 'no'.", False)
    cost_miss: Cost | None = option("What a missed case costs: a number or a column.")
    cost_false_alarm: Cost | None = option("What a false alarm costs: a number or a column.")
    cost_catch: Cost = option("What acting on a true case costs. Default: 0.", 0.0)
    success_rate: Share = option("The share of caught losses that is averted. Default: 100%.", 1.0)
    capacity: Capacity | None = option("The most that can be flagged: 5%, or 40 out of --volume.")
    min_recall: Goal | None = option("Catch at least this share of the rare cases: 90%.")
    min_precision: Goal | None = option("At least this share of the flags must be right: 80%.")
    prevalence: Share | None = option("The real rate, when the file is a sample: 0.17%.")
    group: Text | None = option("A column, such as the customer, whose rows stay together.")
    time: Text | None = option("A column that orders the rows: train on the past, test later.")
    no_group: bool = option("Treat a repeated ID as a category, not as a group.", False)
    no_time: bool = option("Do not treat a date column as the time.", False)
    no_copies: bool = option("Treat identical or in-between rows as real cases.", False)
    drop: Names = option("Leave this column out. Repeatable.", ())
    keep: Names = option("Use this column although it was set aside. Repeatable.", ())
    public: Names = option("This column's values identify nobody: show them. Repeatable.", ())
    current: Text | None = option("The column of what your team flags today, as yes/no.")
    scores: Names = option("Audit the scores or yes/no answers in this column. Repeatable.", ())
    scores_cutoff: Cutoffs = option(
        "The score from which an audited model flags: COLUMN=SCORE. Default: 0.5 for "
        "probabilities.",
        {},
    )
    fee: Fees = option("An audited model's price for each case: COLUMN=AMOUNT. Repeatable.", {})
    segment: Names = option("Show results for each group in this column. Repeatable.", ())
    seed: Annotated[int, Field(ge=0, lt=2**31)] = option("The random seed. Default: 0.", 0)

    @model_validator(mode="after")
    def _name_audited_columns(self) -> Self:
        for name, given in ("scores_cutoff", self.scores_cutoff), ("fee", self.fee):
            if given and not self.scores:
                raise ValueError(f"{flag(name)} needs --scores, the column that it is for")
            if "" in given and len({*self.scores}) + len(given) > 2:
                raise ValueError(f"{flag(name)}: say which model it is for, as COLUMN=VALUE")
            for column in given.keys() - {"", *self.scores}:
                hint = nearest(column, self.scores)
                raise ValueError(f"{flag(name)}: {column!r} is not under --scores. {hint}")
        return self

    @property
    def has_goal(self) -> bool:
        return bool(self.min_recall or self.min_precision)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        priced = self.cost_miss is not None
        mistakes = {
            "Give both --cost-miss and --cost-false-alarm, or neither": (
                priced != (self.cost_false_alarm is not None)
            ),
            "--cost-catch needs --cost-miss and --cost-false-alarm, in the same unit": (
                self.cost_catch != 0 and not priced
            ),
            "--cost-miss is 0, so there is nothing to save. Give what a missed case costs": (
                self.cost_miss == 0
            ),
            "--prevalence must be below 100%. Write 1% for one in a hundred": self.prevalence == 1,
            "Give --group or --no-group, not both": self.group and self.no_group,
            "Give --time or --no-time, not both": self.time and self.no_time,
            "--until needs a time column, so leave out --no-time": self.until and self.no_time,
            "--fee needs --cost-miss and --cost-false-alarm, in the same unit": (
                self.fee and not priced
            ),
            "A column is under both --current and --scores. Remove it from one": (
                self.current in self.scores
            ),
            "A model cannot learn from a column under --current or --scores. Remove --keep": (
                {self.current, *self.scores} & set(self.keep)
            ),
            "A column is under both --drop and --keep. Remove it from one": (
                set(self.drop) & set(self.keep)
            ),
        }
        for message, made in mistakes.items():
            if made:
                raise ValueError(message)
        return self


class Running(Choices):
    """Where the work is done and where it goes."""

    out: Path = option("The folder for the report. Default: report.", Path("report"))
    apply: Existing | None = option("Also score the rows of this file, into flags.csv.")
    jobs: Annotated[int, Field(gt=0)] | None = option("How many cores to use. Default: all.")
    dask: str | None = option("Fit on the Dask scheduler at this address.")


class FollowUpSettings(Reading):
    """What a later file is called, and what its outcomes mean."""

    name: Text | None = option("Its name on the page: March. Default: the file's.")
    reviewed: Text | None = option("A yes/no column: only these rows' outcomes are known.")
    unknown: Names = option("A further label that means 'not known'. Repeatable.", ())
    prevalence: Goal | None = option("The real rate, when this file is a sample: 0.17%.")
    blank_means_no: bool = option("Take a blank outcome as 'no'.", False)
    not_acted: bool = option("Acting has not changed these outcomes.", False)
    templates: Existing | None = option("A folder of templates that replace those of their name.")

    @property
    def reading_changes(self) -> dict[str, Any]:
        return self.model_dump(include=set(Reading.model_fields), exclude_unset=True)


class Settings(Reading, Running, Style, Question):
    """Everything that one build can be told."""

    @model_validator(mode="before")
    @classmethod
    def _one_is_unclear(cls, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("volume") and str(given.get("capacity")).strip() == "1":
            raise ValueError("--capacity 1 could be one case or all. Write it with a % sign")
        return given

    @model_validator(mode="after")
    def _count_has_a_volume(self) -> Self:
        if (count := self.capacity or 0) > (self.volume or 1):
            raise ValueError(
                f"--capacity {count:.0f} is a count, and needs a --volume of at least as many. "
                "For a share, write it with a % sign"
            )
        return self

    @property
    def capacity_share(self) -> float | None:
        if self.capacity and self.capacity > 1 and self.volume:
            return self.capacity / self.volume
        return self.capacity
