"""The page that lists every published report."""

from collections import Counter
from typing import Self

from pydantic import BaseModel

from ..report.text.language import Language
from ..report.text.sentences import Words
from ..results import Results, Verdict


class Listing(BaseModel):
    """A report's entry, already in the report's own language."""

    title: str
    lang: str
    verdict: Verdict
    # The badge's colour, where it is not the verdict's.
    tone: str | None = None
    badge: str
    headline: str
    figures: list[str]
    date: str
    files: list[str]

    @classmethod
    def of(cls, results: Results, files: list[str]) -> Self:
        words = Words(results)
        return cls(
            title=words.title,
            lang=results.wording.lang,
            verdict=results.decision.verdict,
            tone=words.tone(),
            badge=words.badge(),
            headline=words.headline(),
            figures=[*words.counts_sentences(), *words.money_sentences()],
            date=words.dateline(),
            files=files,
        )


def render_index(reports: dict[str, Listing]) -> str:
    from ..report.site.pages import environment, stylesheet

    spoken = Counter(listing.lang for listing in reports.values())
    language = Language(max(sorted(spoken), key=spoken.__getitem__, default="en"))
    template = environment(language, None).get_template("reports.html.j2")
    return template.render(reports=reports, stylesheet=stylesheet(None, standalone=True))
