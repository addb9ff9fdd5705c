"""The one module that knows MkDocs. Projects use no plugin or hook, so Zensical builds them too."""

import html
from importlib.resources import files
from pathlib import Path

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from ...errors import InputError
from ...resources import BASE_CONFIG, SITE_EXTRAS
from ..text.markup import printable
from ..text.sentences import Words
from .pages import pages_of


def write_config(folder: Path, words: Words, logo: str | None) -> None:
    _ = words.gettext
    config = yaml.safe_load(BASE_CONFIG.read_bytes())
    # The theme prints these as they are.
    config["site_name"] = html.escape(printable(words.title))
    config["nav"] = [
        {html.escape(_(title), quote=False): f"{name}.md"}
        for name, title in pages_of(words.results).items()
    ]
    theme = config["theme"]
    if files("material").joinpath(f"templates/partials/languages/{words.code}.html").is_file():
        theme["language"] = words.code
    light, dark = theme["palette"]
    light["toggle"]["name"], dark["toggle"]["name"] = _("Switch to dark"), _("Switch to light")
    if logo:
        theme["logo"] = theme["favicon"] = logo
    (folder / "mkdocs.yml").write_bytes(
        yaml.safe_dump(config, sort_keys=False, allow_unicode=True).encode()
    )


def build_site(folder: Path, customised: bool) -> None:
    try:
        build(load_config(str(folder / "mkdocs.yml"), strict=True))
    except Abort as error:
        if not customised:
            raise
        raise InputError(
            f"--templates: MkDocs rejects the pages. Check their links. {error}"
        ) from None
    for name in SITE_EXTRAS:
        (folder / "site" / name).unlink(missing_ok=True)
