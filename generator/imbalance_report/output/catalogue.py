"""The record, kept beside the published reports, of what they are and which files are ours."""

from typing import Self

from pydantic import BaseModel

from ..report.text.sentences import Words
from ..results import Results, Verdict
from ..results.history import alike


class Subject(BaseModel):
    """What tells a report's next edition from another report."""

    # The outcome's column and label, and the audited column.
    question: list[str]
    columns: list[str]
    # The title if one was given, or else the table's file.
    called: str | None
    # The output folder's own mark.
    folder: str | None

    def continues(self, earlier: Self) -> bool:
        known = self.called == earlier.called or (self.folder and self.folder == earlier.folder)
        return bool(
            self.question == earlier.question and alike(self.columns, earlier.columns) and known
        )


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
    warnings: list[str] = []
    # Of the latest follow-up.
    standing: str | None = None
    date: str
    table: str | None = None
    subject: Subject | None = None
    files: list[str] = []
    digests: dict[str, str] = {}

    @classmethod
    def of(cls, results: Results, folder_mark: str | None) -> Self:
        words, data = Words(results), results.data
        audited = sorted(each.column or "" for each in results.vendors)
        audited = audited or ([results.audit.column] if results.audit else [])
        return cls(
            title=words.title,
            lang=results.wording.lang,
            verdict=results.decision.verdict,
            tone=words.tone(),
            badge=words.badge(),
            headline=words.headline(),
            figures=[*words.counts_sentences(), *words.money_sentences()],
            warnings=[words.finding(each).title for each in results.serious_warnings],
            standing=" ".join(words.latest_standing()) or None,
            date=words.dateline(),
            table=data.name,
            subject=Subject(
                question=[data.target, data.positive_label, *audited],
                columns=data.columns_read,
                called=results.wording.title or data.name,
                folder=folder_mark,
            ),
        )

    def continues(self, earlier: Self) -> bool:
        if self.subject and earlier.subject:
            return self.subject.continues(earlier.subject)
        return self.title == earlier.title


class Catalogue(BaseModel):
    format_version: int = 1
    reports: dict[str, Listing] = {}
    # The index page that was written last, and its hash: an edited one is no longer ours.
    index: dict[str, str] = {}
