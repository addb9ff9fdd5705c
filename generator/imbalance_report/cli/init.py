"""`init`: a settings file to start from, with the questions that lead to the costs."""

import os
from pathlib import Path

import tomlkit
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..dataset.survey import Survey, survey
from ..errors import InputError
from ..resources import TEMPLATES
from ..settings import Reading


def write_starter(
    data: Path, path: Path | None, target: str | None, reading: Reading
) -> tuple[Path, Survey]:
    name = data.name.split(".")[0] or "report"
    path = path or Path(f"{name}.toml")
    if path.suffix.lower() != ".toml":
        raise InputError(f"--out: a settings file's name ends in .toml, and {path} does not.")
    if path.exists():
        raise InputError(f"{path} exists. Edit it, or name a new file with --out.")
    found = survey(data, target, reading)
    same_drive = data.absolute().drive == path.absolute().drive
    relative = (
        os.path.relpath(data.resolve(), path.resolve().parent) if same_drive else data.resolve()
    )
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        # Quoted, a name can hold anything, even inside a comment.
        finalize=lambda value: tomlkit.item(value).as_string(),
    )
    text = environment.get_template("settings.toml.j2").render(
        data=Path(relative).as_posix(),
        out=f"reports/{path.stem}",
        title=path.stem.replace("_", " ").capitalize(),
        found=found,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text + tomlkit.dumps(reading.model_dump(exclude_defaults=True)))
    return path, found
