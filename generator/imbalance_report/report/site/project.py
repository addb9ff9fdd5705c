"""Write a report as an MkDocs project, and build it."""

from base64 import b64decode
from pathlib import Path

from ...resources import ASSETS, FORMULA, SQL
from ...results import Results
from . import rule_code
from .builder import build_site, write_config
from .pages import render_pages, stylesheet
from .single_file import single_file


def write_site(results: Results, folder: Path, overrides: Path | None) -> None:
    pages = render_pages(results, overrides)
    texts = {
        **{f"{name}.md": text for name, text in pages.markdown.items()},
        **{f"charts/{name}.svg": svg for name, svg in pages.charts.items()},
        **{f"tables/{name}": table for name, table in pages.tables.items()},
        "assets/report.css": stylesheet(results.wording.colour, standalone=False),
        "report.html": single_file(results, pages, overrides),
    }
    sources = {name: text.encode() for name, text in texts.items()}
    sources |= {
        f"assets/{n}": (ASSETS / n).read_bytes() for n in ("explorer.js", "theme.css", "mark.svg")
    }
    logo = None
    if results.logo:
        logo = f"assets/logo{results.logo.suffix}"
        sources[logo] = b64decode(results.logo.base64)
    for name, content in sources.items():
        path = folder / "site_src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    if rule := results.simple_rule:
        (folder / SQL).write_bytes(rule_code.sql(rule).encode())
        (folder / FORMULA).write_bytes(f"{rule_code.formula(rule)}\n".encode())
    write_config(folder, pages.words, logo)
    build_site(folder, customised=overrides is not None)
