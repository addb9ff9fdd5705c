"""The rules of a report as plain data: JSON of the fitted classes' fields, packed with gzip."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from ..dataset.outcome import Meanings
from ..dataset.row_digests import RowDigests
from ..errors import InputError
from ..evaluation.promise import Promise
from ..models.ensemble import Ensemble
from ..models.scorers import Blend
from ..resources import MODEL
from ..results import Results
from .rule import Rule

FORMAT_VERSION = 1
# Far above any real one, so that a file which is not ours cannot fill the memory.
MOST_BYTES = 2**30
REBUILD = "Build the report again, or copy the whole folder from where it was built."
IGNORED = f"Git ignores {MODEL}, and release 0.1.0 wrote none. {REBUILD}"


class SavedModel(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants", defer_build=True)

    format_version: int = FORMAT_VERSION
    # Of the results that it belongs to, and of the rows and code that it was fitted with.
    stamp: str
    fingerprint: str | None
    rule: Rule
    simple_rule: Rule | None
    # For follow-ups. The first of the digests whose columns a file has is used.
    promise: Promise | None
    meanings: Meanings
    learned_rows: list[RowDigests]
    learned_ids: RowDigests | None = None

    @property
    def ensemble(self) -> Ensemble | None:
        return self.rule.model.ensemble if isinstance(self.rule.model, Blend) else None

    @property
    def is_plain_data(self) -> bool:
        return not (self.ensemble and self.ensemble.own)

    def chosen(self, simple: bool) -> Rule:
        if simple and not self.simple_rule:
            raise InputError(
                "--simple: this report has no simple rule, as its table has no column that one "
                "could name. Leave the option out."
            )
        return self.simple_rule if simple and self.simple_rule else self.rule

    def save(self, folder: Path) -> None:
        (folder / MODEL).touch(0o600)
        (folder / MODEL).write_bytes(gzip.compress(self.model_dump_json().encode(), 1, mtime=0))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with gzip.open(path) as file:
                stored = json.loads(file.read(MOST_BYTES))
            if stored["format_version"] <= FORMAT_VERSION:
                return cls.model_validate(stored)
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError):
            raise InputError(f"{path} is damaged or cut short. {REBUILD}") from None
        raise InputError(f"{path} comes from a newer release. Upgrade imbalance-report.")

    @classmethod
    def load(cls, folder: Path, results: Results) -> Self:
        path = folder / MODEL
        if not path.is_file():
            raise InputError(f"{folder} holds no saved model. {why_not_saved(results) or IGNORED}")
        saved = cls.read(path)
        if saved.stamp != results.stamp:
            raise InputError(f"{path} belongs to another build than the folder's report. {REBUILD}")
        return saved


def why_not_saved(results: Results) -> str | None:
    if not results.unsaved_members:
        return None
    return (
        f"The blend holds your own {', '.join(map(repr, results.unsaved_members))}, which is code "
        "and no plain data. Use the Report that build() returned, or build without `models`."
    )
