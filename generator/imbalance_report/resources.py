"""Where the templates and site sources are, in a checkout and in a wheel alike."""

from pathlib import Path

ROOT = next(folder for folder in Path(__file__).parents if (folder / "mkdocs.yml").is_file())
BASE_CONFIG = ROOT / "mkdocs.yml"
TEMPLATES = ROOT / "templates"
LOCALES = TEMPLATES / "locales"
ASSETS = ROOT / "site_src" / "assets"


def languages() -> list[str]:
    """English, which the templates are written in, and one language for each catalogue."""
    return ["en", *sorted(catalogue.stem for catalogue in LOCALES.glob("*.po"))]
