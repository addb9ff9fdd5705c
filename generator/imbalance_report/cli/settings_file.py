"""Settings files: TOML with the flags' names, and paths relative to the file."""

import tomllib
from pathlib import Path
from typing import Any

from ..errors import InputError, nearest
from ..settings import Settings

PATHS = ("data", "out", "apply", "logo", "templates")
# A flag also overrides the settings that it contradicts.
OPPOSITES = {"group": "no_group", "no_group": "group", "time": "no_time", "no_time": "time"}


def read_settings(path: Path, flags: dict[str, Any]) -> tuple[Path, Settings]:
    """The table that a settings file names, and its settings under the given flags."""
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError("The file does not exist. Write one with `init DATA`.") from None
    except UnicodeError:
        raise InputError("The file is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"This is not valid TOML: {error}. Put text and shares in quotes, as in "
            'capacity = "5%", and write paths with /.'
        ) from None
    given: dict[str, Any] = {"out": f"reports/{path.stem}"}
    given |= {name.replace("-", "_"): value for name, value in stored.items()}
    known = ["data", *Settings.model_fields]
    for name in given:
        if name not in known:
            raise InputError(f"There is no setting {name!r}. {nearest(name, known)}")
        if name in PATHS:
            given[name] = path.parent / Path(str(given[name]).replace("\\", "/")).expanduser()
    if "data" not in given:
        raise InputError('It names no table. Add a line such as: data = "payments.csv"')
    for name in flags.keys() & OPPOSITES.keys():
        given.pop(OPPOSITES[name], None)
    for name, opposite in ("drop", "keep"), ("keep", "drop"):
        if isinstance(given.get(opposite), list):
            given[opposite] = [c for c in given[opposite] if c not in flags.get(name, ())]
    data = given.pop("data")
    return data, Settings.parse(given | flags)
