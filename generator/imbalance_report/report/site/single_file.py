"""The whole report as one HTML file, to email or print."""

import html
import mimetypes
import re
from base64 import b64encode
from pathlib import Path

import markdown
from markupsafe import Markup

from ...resources import ASSETS
from ...results import Results
from .pages import Pages, environment, pages_of, render_pages, stylesheet

EXTENSIONS = ["attr_list", "md_in_html", "tables"]


def single_file(results: Results, pages: Pages, overrides: Path | None) -> str:
    def relink(link: re.Match[str]) -> str:
        target = link[1]
        if target.endswith(".md"):
            return f'<a href="#{target.removesuffix(".md")}"'
        if table := pages.tables.get(name := target.removeprefix("tables/")):
            encoded = b64encode(table.encode()).decode()
            return f'<a download="{name}" href="data:text/csv;base64,{encoded}"'
        return link[0]

    sections = {}
    for name, text in pages.markdown.items():
        text = re.sub(r"<!-- site only -->.*?<!-- end -->", "", text, flags=re.DOTALL)
        converted = markdown.markdown(text, extensions=EXTENSIONS)
        sections[name] = Markup(re.sub(r'<a href="([^"]*)"', relink, converted))
    logo = None
    if results.logo:
        kind = mimetypes.guess_type(f"logo{results.logo.suffix}")[0] or "image/webp"
        logo = f"data:{kind};base64,{results.logo.base64}"
    return (
        environment(pages.words, overrides)
        .get_template("report.html.j2")
        .render(
            sections=sections,
            titles=pages_of(results),
            logo=logo,
            stylesheet=stylesheet(results.wording.colour, standalone=True),
            script=Markup((ASSETS / "explorer.js").read_text(encoding="utf-8")),
        )
    )


def summary_frame(results: Results, overrides: Path | None) -> str:
    """The summary for a notebook, in a frame so that its styles stay out of the notebook's."""
    pages = render_pages(results, overrides, only="index")
    page = html.escape(single_file(results, pages, overrides))
    title = html.escape(pages.words.title)
    style = "width:100%;height:46rem;border:0"
    return f'<iframe sandbox title="{title}" style="{style}" srcdoc="{page}"></iframe>'
