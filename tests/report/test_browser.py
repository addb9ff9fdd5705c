"""Real reports in real Chromium."""

import re
from io import BytesIO
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

import imbalance_report
from imbalance_report.report.site.pages import PAGES
from imbalance_report.report.text.scale import out_of
from imbalance_report.report.text.sentences import Words
from support import COSTS, STORED, analysis, days, notes, table, true_risk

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
    words = dict.fromkeys(
        ("title", "case_name", "event_name", "action_name", "note", "period"), NASTY
    )
    options = {
        "segment": "kind",
        "volume": 5000,
        "currency": "<i>$",
        "column_names": {"b": NASTY},
        **words,
        **COSTS,
    }
    return imbalance_report.build(frame, "*y*", out=out, **options)


def by_row(out):
    costs = {"cost_miss": "b", "cost_false_alarm": 4, "cost_catch": 2, "success_rate": "70%"}
    frame = table(4000).assign(s=lambda t: t.a + np.random.default_rng(1).normal(size=4000))
    options = {"capacity": "10%", "prevalence": "5%", "lang": "tr", "currency": "TRY"}
    return imbalance_report.build(frame, "y", out=out, scores="s", **costs, **options)


def from_stored(out, **style):
    imbalance_report.load(STORED).save(out, **style)
    return imbalance_report.load(out)


LIMITED = {
    "cost_miss": 200,
    "cost_false_alarm": 10,
    "cost_catch": 10,
    "capacity": "5%",
    "volume": 1000,
}


def limited(out, **style):
    return imbalance_report.build(table(4000), "y", out=out, currency="EUR", **LIMITED, **style)


def crowded(out):
    """As many caveats as a real table is likely to have, in the wordiest language."""
    frame = table(1500).assign(day=days(1500), customer_id=np.arange(1500) // 2)
    frame["s"] = (
        (1 - true_risk(frame) ** 0.4).mask(frame.index % 50 == 0).mask(frame.kind == "west", 1)
    )
    frame["y"] = (frame.y * ((frame.index > 500) | (frame.index % 3 == 0))).mask(
        frame.index % 9 == 0
    )
    words = {"lang": "it", "note": "Costi concordati con la direzione finanziaria. " * 3}
    return imbalance_report.build(
        frame, "y", out=out, scores="s", segment="kind", capacity="30%", **words
    )


def offers(out):
    """Every question at once."""
    frame, rng = table(3000).assign(note=notes(3000).note), np.random.default_rng(1)
    for number, name in enumerate(["first vendor", "second vendor", "third vendor", "now"]):
        frame[name] = frame.a + rng.normal(0, 0.3 + number / 3, 3000)
    frame = frame.assign(now=frame.now > 1.5, y=frame.y * (1 + (frame.a < 0.7)))
    names = [name for name in frame if "vendor" in name]
    asked = {
        "scores": names,
        "fee": dict.fromkeys(names, 0.05),
        "current": "now",
        "min_recall": 0.8,
    }
    words = {"lang": "it", "currency": "EUR", "note": "Costi concordati con la direzione."}
    return imbalance_report.build(frame, "y", out=out, positive=[1, 2], **asked, **words, **COSTS)


def with_today(rows=4000):
    frame = table(rows)
    return frame.assign(now=frame.a + np.random.default_rng(1).normal(0, 0.8, rows) > 1.9)


def followed(out):
    """A simple rule in its second edition, with a promise that was kept and then broken."""
    words = {"column_names": {"a": SHORT}, "currency": "EUR", "lang": "it", **COSTS}
    for seed in 0, 3:
        frame = table(4000, seed=seed).assign(y=lambda t: t.y * (t.a > 0.7))
        imbalance_report.build(frame, "y", out=out, jobs=1, **words)
        later = table(4000, seed=seed + 1).assign(y=lambda t: t.y * (t.a > 0.7))
        imbalance_report.follow_up(out, later, name=NASTY)
    return imbalance_report.follow_up(out, table(4000, strength=0.3, seed=9), name="marzo")


MAKERS = {
    "followed": followed,
    "offers": offers,
    "goal": lambda out: imbalance_report.build(
        with_today(), "y", out=out, current="now", min_recall=0.9
    ),
    "today": lambda out: imbalance_report.build(
        with_today(), "y", out=out, current="now", **LIMITED
    ),
    "demo": from_stored,
    "limited": limited,
    "crowded": crowded,
    "italian": lambda out: limited(out, lang="it"),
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
    built = Path(url2pathname(urlparse(page.url).path)).parent
    for file in FILES:
        if file == "follow-up.html" and "followed" not in built.parts:
            continue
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
    page = visit("limited", FILES[0], base)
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
    assert len(targets) >= len(FILES)
    for address in targets:
        assert address.startswith(base or "file:")
        if served:
            assert page.request.get(address).ok, address
        else:
            assert reports[0].joinpath(url2pathname(urlparse(address).path)).is_file(), address


@pytest.mark.parametrize(
    ("name", "scheme", "width"),
    [
        ("followed", "light", 1280),
        ("followed", "dark", 375),
        ("today", "dark", 1280),
        ("useless", "light", 375),
    ],
)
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
                ".md-typeset :is(img, b:not(.tally b, .inputs b), em, code, a[href^=javascript])"
            ).count()
            == 0
        ), file
        assert NASTY in page.title()
        seen[file] = page.inner_text("main"), page.locator("main svg text").all_text_contents()
    for file in "drivers.html", "report.html":
        assert f"The model leans most on “{SHORT}”" in seen[file][0]
        assert SHORT in seen[file][1]
    assert {SHORT, "# no"} <= set(seen["data.html"][1])
    assert f"Of 5,000 {NASTY}, the model flags" in seen["line.html"][0]


def test_the_first_screen_of_a_phone_holds_the_decision(visit):
    page = visit("demo", FILES[0], width=375)
    for part in "h1", ".money":
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 667


@pytest.mark.parametrize(
    "name", ["demo", "italian", "by_row", "crowded", "offers", "goal", "followed"]
)
@pytest.mark.parametrize("file", ["index.html", "report.html"])
def test_the_summary_prints_on_one_sheet_with_its_title(visit, reports, name, file):
    page = visit(name, file)
    page.eval_on_selector_all(".page + .page", "all => all.forEach(e => e.remove())")
    page.emulate_media(media="print")
    assert Words(reports[1][name]).title in page.inner_text("body")
    assert name != "crowded" or len(reports[1][name].caveats) >= 7
    for paper in "A4", "Letter":
        assert len(PdfReader(BytesIO(page.pdf(format=paper))).pages) == 1


def test_the_full_printout_has_contents_and_page_numbers(visit):
    sheets = [
        sheet.extract_text()
        for sheet in PdfReader(BytesIO(visit("demo", "report.html").pdf())).pages
    ]
    assert re.search(r"Contents\s.*Where to draw the line.*For analysts", sheets[1], re.DOTALL)
    for number, sheet in enumerate(sheets, start=1):
        assert f"{number} / {len(sheets)}" in sheet


def tally(page):
    return page.locator(".explorer .tally b").all_inner_texts()


def flagged(page):
    caught, _, alarms, _ = (int(re.sub(r"\D", "", count)) for count in tally(page))
    return caught + alarms


@pytest.mark.parametrize("name", ["demo", "italian", "by_row", "useless", "today", "offers"])
def test_the_explorer_agrees_with_python_by_keyboard(visit, reports, name):
    results = reports[1][name]
    words, decision = Words(results), results.decision
    page = visit(name, "line.html")
    start = page.inner_text("[data-told]")
    assert tally(page) == [words.number(count) for _, count in out_of(words.whole, decision)]
    assert words.share(abs(decision.savings.value)) in start
    if results.advice.follows_decision and not results.costs.assumed:
        assert words.printed_savings()[-1] in start

    page.focus("[type=range]")
    page.keyboard.press("Home")
    for stop in {stop.flagged: stop for stop in decision.stops}.values():
        counts = {"caught": stop.caught, "false_alarms": stop.false_alarms}
        counts |= {
            "missed": decision.rare - stop.caught,
            "cleared": decision.common - stop.false_alarms,
        }
        scaled = out_of(words.whole, decision.model_copy(update=counts))
        assert tally(page) == [words.number(count) for _, count in scaled]
        page.keyboard.press("ArrowRight")
    page.focus(".explorer button")
    page.keyboard.press("Enter")
    assert page.inner_text("[data-told]") == start


@pytest.mark.parametrize("name", ["limited", "today"])
def test_typed_figures_give_what_a_rebuild_gives(visit, name):
    page, rng, verdicts = visit(name, "report.html"), np.random.default_rng(0), []
    frame, current = (with_today(), "now") if name == "today" else (table(4000), None)
    for _ in range(18):
        typed = {
            "miss": int(rng.choice([60, 200, 900, 5000])),
            "false_alarm": int(rng.integers(1, 300)) // int(rng.choice([1, 10])),
            "catch": int(rng.choice([0, 10, 45])),
            "success": int(rng.choice([100, 70, 30])),
        }
        capacity = [None, 0.01, 0.05, 0.075, 0.2][rng.integers(5)]
        for name, figure in typed.items():
            page.fill(f"[name={name}]", str(figure))
        page.select_option("select", label=f"{100 * capacity:g}%" if capacity else "No limit")
        success = typed.pop("success") / 100
        costs = {f"cost_{name}": figure for name, figure in typed.items()}
        options = LIMITED | costs | {"success_rate": success, "capacity": capacity}
        rebuilt = analysis(frame, current=current, **options).results
        expected = out_of(1000, rebuilt.decision).flagged
        assert flagged(page) == pytest.approx(expected, rel=0.02, abs=1), options
        verdict, savings = (
            Words(rebuilt).name("VERDICTS", rebuilt.decision.verdict),
            rebuilt.decision.savings,
        )
        at_the_edge = savings.value > 0 and abs(savings.low) < 0.001
        assert at_the_edge or page.inner_text("[data-badge]") == verdict, options
        verdicts.append(rebuilt.decision.verdict)
    assert set(verdicts) == {"use", "uncertain", "do_not_use"}


def test_retyping_a_figure_changes_nothing_and_costs_by_row_have_no_boxes(visit):
    page = visit("limited", "line.html")
    before = page.inner_text(".answer")
    page.fill("[name=miss]", "200.0")
    assert page.inner_text(".answer") == before
    assert visit("by_row", "line.html").locator(".explorer :is([type=text], select)").count() == 0


def test_after_going_back_the_boxes_and_the_figures_agree(visit):
    page = visit("limited", "line.html")
    answers = {"10": page.inner_text("[data-told]")}
    page.fill("[name=false_alarm]", "250")
    answers["250"] = page.inner_text("[data-told]")
    page.click(".md-footer__link--next")
    page.go_back()
    assert answers["10"] != answers["250"]
    assert page.inner_text("[data-told]") == answers[page.input_value("[name=false_alarm]")]


@pytest.mark.parametrize(
    ("name", "typed", "plain"),
    [("limited", "1,500", "1500"), ("italian", "1.500", "1500"), ("italian", "250,00", "250")],
)
def test_numbers_are_read_in_the_reports_format(visit, name, typed, plain):
    page = visit(name, "line.html")
    answers = [page.inner_text("[data-told]")]
    for text in typed, plain:
        page.fill("[name=false_alarm]", text)
        answers.append(page.inner_text("[data-told]"))
    assert answers[0] != answers[1] == answers[2]


@pytest.mark.parametrize(
    ("name", "box", "typed"),
    [
        ("limited", "miss", "12,50"),
        ("italian", "miss", "12.5"),
        ("limited", "catch", ""),
        ("limited", "miss", "-1"),
        ("limited", "success", "120"),
    ],
)
def test_a_wrong_figure_is_marked_and_announced_and_leaves_no_advice(visit, name, box, typed):
    page = visit(name, "line.html")
    page.fill(f"[name={box}]", typed)
    assert page.get_attribute(f"[name={box}]", "aria-invalid") == "true"
    assert page.inner_text(".answer").strip() == page.get_by_role("alert").inner_text() != ""
    assert not page.is_visible(".explorer .tally")


def test_on_a_phone_scrolling_leaves_the_line_and_the_answer_stays_in_view(visit):
    page = visit("limited", "line.html", width=375, has_touch=True, is_mobile=True)
    page.locator("[data-curve]").scroll_into_view_if_needed()
    before, box = page.inner_text("[data-told]"), page.locator("[data-curve]").bounding_box()
    touch, top = page.context.new_cdp_session(page), page.evaluate("scrollY")
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
        finger = [{"x": box["x"] + 300 + step, "y": box["y"] + 150 - 15 * step}]
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger * (kind != "touchEnd")}
        )
    page.wait_for_function(f"scrollY > {top}")
    assert page.inner_text("[data-told]") == before

    def in_view(selector):
        box = page.locator(selector).bounding_box()
        return box["y"] >= 0 and box["y"] + box["height"] <= 667

    page.locator("[type=range]").press("End")
    assert "over your limit of 5%" in page.inner_text("[data-status]")
    assert in_view(".answer")
    page.fill("[name=false_alarm]", "250")
    assert in_view(".answer") and in_view("[name=false_alarm]")


def test_a_screen_reader_gets_names_and_units(visit):
    page = visit("limited", "line.html")
    assert (
        page.get_by_role("slider", name="Share of cases flagged").get_attribute("aria-valuetext")
        == "5%"
    )
    for name in "A miss (€)", "A false alarm (€)", "Acting on a real case (€)", "acting works (%)":
        assert page.get_by_role("textbox", name=name).count() == 1
    assert page.get_by_role("combobox", name="Limit on reviews").count() == 1


def test_the_curve_can_be_clicked_and_shows_the_limit(visit):
    page = visit("limited", "line.html")
    before = flagged(page)
    page.click("[data-curve]", position={"x": 350, "y": 100})
    assert flagged(page) > before
    assert page.locator("[data-curve] .limit").count() == 1


def test_without_scripts_the_page_is_complete(visit):
    page = visit("demo", "line.html", java_script_enabled=False)
    assert page.is_visible(".chart svg")
    assert not page.is_visible(".explorer")
