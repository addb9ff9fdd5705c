"""The site and the single file in Firefox and in WebKit, the engine of every iPhone browser."""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.webkitgtk.service import Service as WebKitService

import imbalance_report
from imbalance_report.report.site.pages import pages_of
from support import COSTS, table


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("EVERY_BROWSER") else pytest.skip)(f"no {names[0]}")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    # Everything is served on loopback, so Firefox's own calls home need never leave the machine.
    options.set_preference("network.dns.forceResolve", "127.0.0.1")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@pytest.fixture
def webkit():
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            display = {"DISPLAY": f":{int(screen.stdout.readline())}"}
            service = WebKitService(path, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    return out / "site", imbalance_report.build(table(), "y", out=out, jobs=1, **COSTS)


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_the_pages_show_and_the_explorer_answers(engine, request, site, serve):
    driver, (folder, report) = request.getfixturevalue(engine), site
    base = serve(folder)

    def find(selector):
        return driver.find_element(By.CSS_SELECTOR, selector)

    driver.set_window_size(520, 800)
    for name in *pages_of(report.results), "report":
        driver.get(f"{base}{name}.html")
        overflow = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"
        assert driver.execute_script(overflow) <= 0, name
        assert find("h1").text
        if name in ("index", "report"):
            assert find("h1").text == report.headline
            assert find(".badge").value_of_css_property("background-color").endswith("(8, 112, 95)")
        if name in ("line", "report"):
            assert "Line: a risk above 9.1%" in find("[data-told]").text
            driver.execute_script("arguments[0].scrollIntoView(false)", find("[name=catch]"))
            find("[name=false_alarm]").send_keys("0")
            assert "Line: a risk above 50%" in find("[data-told]").text
            assert find("[data-curve] polyline").size["width"] > 100
