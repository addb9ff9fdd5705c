"""Real reports in real Chromium."""

import re
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

import imbalance_report
from imbalance_report.report.site.pages import PAGES
from imbalance_report.report.text.scale import out_of
from imbalance_report.report.text.sentences import Words
from support import COSTS, STORED, table

FILES = [f"{name}.html" for name in (*PAGES, "report")]
NASTY = (
    "</script><img src=x onerror=alert(1)> **b** [l](javascript:x) a|b $x$ "
    '{{ 7*7 }} &amp; `c` "q" 日本 🙂'
)
SHORT = "_<b>$a$</b>|[K] 日本"


def nasty(out):
    frame = table().assign(
        kind=lambda t: t.kind.replace("west", NASTY), y=lambda t: t.y.map({1: SHORT, 0: "# no"})
    )
    frame = frame.assign(**{"1. " + NASTY: frame.y == SHORT}).rename(
        columns={"a": SHORT, "y": "*y*"}
    )
    words = dict.fromkeys(("title", "case_name", "event_name", "note", "period"), NASTY)
    options = {"segment": "kind", "volume": 5000, "currency": "<i>$", **words, **COSTS}
    return imbalance_report.build(frame, "*y*", out=out, **options)


def by_row(out):
    costs = {"cost_miss": "b", "cost_false_alarm": 4, "cost_catch": 2, "success_rate": "70%"}
    frame = table(4000).assign(s=lambda t: t.a + np.random.default_rng(1).normal(size=4000))
    options = {"capacity": "10%", "prevalence": "5%", "lang": "tr", "currency": "TRY"}
    return imbalance_report.build(frame, "y", out=out, scores="s", **costs, **options)


def from_stored(out, **style):
    imbalance_report.load(STORED).save(out, **style)
    return imbalance_report.load(out)


MAKERS = {
    "demo": from_stored,
    "italian": lambda out: from_stored(out, lang="it"),
    "nasty": nasty,
    "by_row": by_row,
    "useless": lambda out: imbalance_report.build(
        table(strength=0, offset=-2.5, seed=3), "y", out=out
    ),
    "scarce": lambda out: imbalance_report.build(table(200), "y", out=out),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    root = tmp_path_factory.mktemp("sites")
    return root, {name: make(root / name).results for name, make in MAKERS.items()}


@pytest.fixture
def visit(browser, reports):
    """Open a page. Any console error, dialog, failed request or outside request fails the test."""
    contexts, faults = [], []

    def open_page(name, file, base=None, width=1280, **options):
        base = base or reports[0].as_uri() + "/"
        contexts.append(browser.new_context(viewport={"width": width, "height": 667}, **options))
        page = contexts[-1].new_page()

        def keep_inside(route):
            if route.request.url.startswith(base):
                route.continue_()
            else:
                faults.append(f"outside request: {route.request.url}")
                route.abort()

        page.route("**/*", keep_inside)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append("dialog"), dialog.dismiss()))
        # Moving on to the next page aborts whatever was still loading.
        page.on("requestfailed", lambda r: "ABORTED" in r.failure or faults.append(r.url))
        page.goto(f"{base}{name}/site/{file}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def walk(page):
    for file in FILES:
        page.goto(page.url.rpartition("/")[0] + "/" + file)
        yield file


@pytest.mark.parametrize("name", MAKERS)
def test_on_a_phone_nothing_scrolls_sideways_or_is_cut_off(visit, name):
    page = visit(name, FILES[0], width=375)
    for file in walk(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, file
        assert not re.search(
            r"\{[a-z]+\}|\bnan\b|\bNone\b(?! [a-z])|undefined", page.inner_text("main")
        ), file
        for text, left, right, height in page.eval_on_selector_all(
            "main svg text",
            "all => all.map(e => { const b = e.getBoundingClientRect(); "
            "return [e.textContent, b.left, b.right, b.height] }).filter(row => row[3])",
        ):
            assert (left >= 0 and right <= 375 and height >= 11) or name == "nasty", (file, text)


@pytest.mark.parametrize("served", [False, True])
def test_every_link_leads_somewhere(visit, reports, serve, served):
    base = serve(reports[0].parent) + reports[0].name + "/" if served else None
    page = visit("demo", FILES[0], base)
    targets = set()
    for file in walk(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        for link in page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"):
            address, anchor = urldefrag(link)
            if anchor and address == page.url:
                assert page.locator(f"[id='{anchor}']").count(), (file, link)
            elif not link.startswith("data:"):
                assert file != "report.html", link
                targets.add(address)
    assert len(targets) > len(FILES)
    for address in targets:
        assert address.startswith(base or "file:")
        if served:
            assert page.request.get(address).ok, address
        else:
            assert reports[0].joinpath(url2pathname(urlparse(address).path)).is_file(), address


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
@pytest.mark.parametrize("name", ["demo", "useless"])
def test_axe_finds_nothing_serious(visit, name, scheme, width):
    page = visit(name, FILES[0], width=width, color_scheme=scheme)
    for file in walk(page):
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
        found = (
            Axe()
            .run(page, options={"preload": False, "resultTypes": ["violations"]})
            .response["violations"]
        )
        serious = [
            (v["id"], v["nodes"][0]["html"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]
        assert serious == [], file


def test_markup_appears_as_typed(visit):
    page = visit("nasty", FILES[0])
    assert page.title() == NASTY
    assert page.inner_text(".md-header__topic >> nth=0").strip() == NASTY
    assert page.inner_text("p.note").endswith(NASTY)
    assert f"“1. {NASTY}”" in page.inner_text("main li >> text=do not rely")
    seen = {}
    for file in walk(page):
        assert (
            page.locator(
                ".md-typeset :is(img, b:not(.tally b), em, code, a[href^=javascript])"
            ).count()
            == 0
        ), file
        assert NASTY in page.title()
        seen[file] = page.inner_text("main"), page.locator("main svg text").all_text_contents()
    for file in "drivers.html", "report.html":
        assert f"The model leans most on “{SHORT}”" in seen[file][0]
        assert SHORT in seen[file][1]
    assert {SHORT, "# no"} <= set(seen["data.html"][1])
    assert f"Of 5,000 {NASTY} you review" in seen["line.html"][0]


def test_the_first_screen_of_a_phone_holds_the_decision(visit):
    page = visit("demo", FILES[0], width=375)
    for part in "h1", ".money", ".caveat":
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 667


def tally(page):
    return page.locator(".explorer .tally b").all_inner_texts()


@pytest.mark.parametrize("name", ["demo", "italian", "by_row", "useless"])
def test_the_explorer_agrees_with_python_by_keyboard(visit, reports, name):
    results = reports[1][name]
    words, decision = Words(results), results.decision
    page = visit(name, "line.html")
    start = page.inner_text("[data-told]")
    assert tally(page) == [words.number(count) for _, count in words.counts]
    assert words.share(abs(decision.savings.value)) in start
    assert results.costs.assumed or words.scaled(decision.saved.value) in start

    page.focus("[type=range]")
    page.keyboard.press("Home")
    for stop in decision.stops[:: -1 if decision.stops_by == "risk" else 1]:
        counts = {"caught": stop.caught, "false_alarms": stop.false_alarms}
        counts |= {
            "missed": decision.rare - stop.caught,
            "cleared": decision.total - decision.rare - stop.false_alarms,
        }
        assert tally(page) == [
            words.number(n) for _, n in out_of(words.whole, decision.model_copy(update=counts))
        ]
        page.keyboard.press("ArrowRight")
    assert page.inner_text("[data-told]") != start
    page.focus(".explorer button")
    page.keyboard.press("Enter")
    assert page.inner_text("[data-told]") == start


def test_editing_a_cost_moves_the_line_to_pythons(visit, reports):
    results = reports[1]["demo"]
    page = visit("demo", "report.html")
    curve = page.get_attribute("polyline", "points")
    page.fill("[name=miss]", "108")  # 12 / (12 + 108) is 10%
    stop = next(stop for stop in results.decision.stops if stop.at == 0.1)
    saved = (108 * stop.caught - 12 * stop.false_alarms) / results.decision.total
    assert page.inner_text("output") == "10%"
    assert Words(results).scaled(saved) in page.inner_text("[data-told]")
    assert page.get_attribute("polyline", "points") != curve
    assert "what-if" in page.inner_text("[data-status]")
    page.fill("[name=miss]", "-1")
    assert page.inner_text("[data-status]") == "Enter costs of zero or more."


def test_the_curve_can_be_dragged(visit):
    page = visit("demo", "line.html")
    before = page.inner_text("output")
    page.click("[data-curve]", position={"x": 350, "y": 100})
    assert float(page.inner_text("output")[:-1]) > float(before[:-1])


def test_without_scripts_the_page_is_complete(visit):
    page = visit("demo", "line.html", java_script_enabled=False)
    assert page.is_visible(".chart svg")
    assert not page.is_visible(".explorer")


@pytest.mark.parametrize("name", ["demo", "italian", "by_row"])
def test_the_summary_prints_on_one_page(visit, name):
    page = visit(name, "report.html")
    page.eval_on_selector_all(".page + .page", "all => all.forEach(e => e.remove())")
    for paper in "A4", "Letter":
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
