"""Where the templates and site sources are, in a checkout and in a wheel alike."""

from pathlib import Path

ROOT = next(folder for folder in Path(__file__).parents if (folder / "mkdocs.yml").is_file())
BASE_CONFIG = ROOT / "mkdocs.yml"
# In an output folder: the saved model, and the simple rule as SQL and as a formula.
MODEL, SQL, FORMULA = "model.json.gz", "simple-rule.sql", "simple-rule.txt"
# MkDocs adds these. A report lives under someone's site, which has its own error page and map.
SITE_EXTRAS = ("404.html", "sitemap.xml", "sitemap.xml.gz")
TEMPLATES = ROOT / "templates"
LOCALES = TEMPLATES / "locales"
ASSETS = ROOT / "site_src" / "assets"


def languages() -> list[str]:
    """English, which the templates are written in, and one language for each catalogue."""
    return ["en", *sorted(catalogue.stem for catalogue in LOCALES.glob("*.po"))]
