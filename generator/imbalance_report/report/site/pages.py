"""Results through the Jinja templates, into Markdown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from ...errors import InputError, nearest
from ...resources import ASSETS, TEMPLATES
from ...results import ENOUGH_CASES, Results
from ..text import follow_ups, vocabulary
from ..text.language import N_, Language
from ..text.markup import escape
from ..text.scale import Icons, out_of
from ..text.sentences import Words
from . import downloads, rule_code

PAGES = {
    "index": N_("Summary"),
    "line": N_("Where to draw the line"),
    "drivers": N_("What drives it"),
    "trust": N_("Can we trust it?"),
    "follow-up": N_("Did it come true?"),
    "data": N_("The data"),
    "trap": N_("The accuracy trap"),
    "tried": N_("What we tried"),
    "analysts": N_("For analysts"),
}


def pages_of(results: Results) -> dict[str, str]:
    has_history = bool(results.follow_ups or results.editions)
    return {name: title for name, title in PAGES.items() if has_history or name != "follow-up"}


@dataclass(frozen=True)
class Pages:
    words: Words
    markdown: dict[str, str]
    charts: dict[str, str]
    tables: dict[str, str]


class _InMemory(jinja2.BytecodeCache):
    """Compiling the templates takes as long as filling them, and can be done beforehand."""

    def __init__(self) -> None:
        self.compiled: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.compiled.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.compiled[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _InMemory()
# The filters that are methods of a page's `words`.
WORDED = (
    "number",
    "figure",
    "percent",
    "share",
    "amount",
    "scaled",
    "span",
    "limit",
    "column",
    "model_name",
)


def _by_words(name: str) -> Callable[..., Any]:
    """By taking the context, it keeps one report's words out of the compiled template."""
    return jinja2.pass_context(
        lambda page, *values, **options: getattr(page["words"], name)(*values, **options)
    )


def compile_templates() -> None:
    jinja = environment(Language("en"), None)
    for path in TEMPLATES.glob("*.j2"):
        jinja.get_template(path.name)


def environment(language: Language, overrides: Path | None) -> jinja2.Environment:
    """Every printed value is escaped, so a template cannot forget to."""
    ours = jinja2.FileSystemLoader(TEMPLATES)
    loaders = [ours, jinja2.PrefixLoader({"default": ours})]
    if overrides:
        check_overrides(overrides)
        loaders.insert(0, jinja2.FileSystemLoader(overrides, encoding="utf-8-sig"))
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        finalize=escape,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_COMPILED,
    )
    made.globals |= {"_": language.gettext, "ngettext": language.ngettext, "words": language}
    made.filters |= {name: _by_words(name) for name in WORDED}
    made.filters["zip"] = zip
    made.filters["out_of"] = jinja2.pass_context(
        lambda page, counts: out_of(page["words"].whole, counts)
    )
    # Unlike Jinja's `join`, this leaves the escaping to `finalize`.
    made.filters["sentences"] = lambda texts, between=" ": between.join(texts)
    return made


def check_overrides(folder: Path) -> None:
    known = [path.name for path in TEMPLATES.glob("*.j2")]
    given = sorted(path.name for path in folder.glob("*.j2"))
    if not set(given) & set(known):
        hint = nearest(given[0] if given else "", known, 20)
        raise InputError(f"--templates: {folder} holds no template to use. {hint}")


def stylesheet(colour: str | None, standalone: bool) -> Markup:
    sheets = ["report.css", *["standalone.css"] * standalone]
    text = "".join((ASSETS / name).read_text(encoding="utf-8") for name in sheets)
    if colour:
        channels = (int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5))
        light = sum(w * c**2.2 for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
        text += (
            f":root {{ --brand: {colour}; --on-brand: {'#000' if light > 0.18 else '#fff'}; }}\n"
        )
    return Markup(text)


def render_pages(results: Results, overrides: Path | None, only: str | None = None) -> Pages:
    from ..charts.charts import Charts
    from ..charts.drawing import chart_style
    from ..charts.explorer import SavingsCurve

    words = Words(results)
    charts, tables = Charts(results, words), downloads.tables(results)
    jinja = environment(words, overrides)
    shared: dict[str, Any] = {
        **dict(results),
        "charts": charts,
        "curve": SavingsCurve(results, words)
        if results.decision.stops and results.advice.bill
        else None,
        "icons": Icons.of,
        "results": results,
        "enough_cases": ENOUGH_CASES,
        "terms": vocabulary.TERMS,
        "tables": list(tables),
        "rule_code": rule_code,
        "history": follow_ups,
        "command": downloads.command(results),
    }
    jinja.globals |= shared
    with chart_style(), _blaming(overrides):
        markdown = {
            name: jinja.get_template(f"{name}.md.j2").render()
            for name in ([only] if only else pages_of(results))
        }
    return Pages(words, markdown, charts.drawn, tables)


@contextmanager
def _blaming(overrides: Path | None) -> Iterator[None]:
    """A fault in the user's templates is theirs to fix. One in ours must not be disguised."""
    try:
        yield
    except (jinja2.TemplateError, TypeError, LookupError, ValueError) as error:
        if overrides is None:
            raise
        where = (
            f" in line {error.lineno} of {error.name}"
            if isinstance(error, jinja2.TemplateSyntaxError)
            else ""
        )
        raise InputError(f"--templates: a template in {overrides} fails{where}: {error}") from None
