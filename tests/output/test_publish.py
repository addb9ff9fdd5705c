"""Publishing to a real bare repository."""

import shutil
import subprocess

import pytest

import imbalance_report
from imbalance_report.output.branch import open_branch, pages_address
from imbalance_report.output.catalogue import Request
from support import STORED, contents, run


def git(folder, *arguments):
    who = "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"
    done = subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().strip()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    imbalance_report.load(STORED).save(root / "fraud")
    imbalance_report.load(STORED).save(root / "frodi è", lang="it", title="<b>Frodi</b>")
    return root


class Team:
    def __init__(self, root, built):
        self.root, self.remote, self.clone = root, root / "remote.git", root / "clone"
        git(root, "init", "--bare", "remote.git")
        shutil.copytree(built, self.clone)
        git(self.clone, "init")
        git(self.clone, "remote", "add", "origin", "../remote.git")
        git(self.clone, "commit", "--allow-empty", "-m", "Start")

    def publish(self, *arguments, **options):
        return run("publish", *arguments, cwd=self.clone, **options)

    def files(self):
        return set(git(self.remote, "ls-tree", "-rz", "--name-only", "gh-pages").split("\0")) - {""}

    def read(self, path):
        return git(self.remote, "show", f"gh-pages:{path}")

    def colleague_pushes(self, files):
        other = self.root / "other"
        git(self.root, "init", "-b", "gh-pages", "other")
        if git(self.remote, "branch"):
            git(other, "pull", str(self.remote), "gh-pages")
        for name, text in files.items():
            (other / name).parent.mkdir(exist_ok=True)
            (other / name).write_text(text)
        git(other, "add", ".")
        git(other, "commit", "-m", "Theirs")
        git(other, "push", str(self.remote), "gh-pages")


@pytest.fixture
def team(tmp_path, built):
    return Team(tmp_path, built)


def test_first_second_update_and_removal(team):
    untouched = contents(team.clone)
    assert team.publish("fraud", "--yes").returncode == 0
    site = {f"fraud/{name}" for name in contents(team.clone / "fraud" / "site")}
    assert team.files() == site | {".nojekyll", "index.html", "imbalance-reports.json"}
    assert contents(team.clone) == untouched

    team.publish("frodi è", "--yes")
    assert site < team.files()
    assert all(text in team.read("index.html") for text in ("Card fraud", "Usa il modello"))

    imbalance_report.load(STORED).save(team.clone / "fraud", title="February")
    team.publish("fraud", "--yes")
    assert "February" in team.read("fraud/index.html")
    assert "Card fraud" not in team.read("index.html")
    team.publish("fraud", "--yes")
    assert git(team.remote, "rev-list", "--count", "gh-pages") == "3"

    assert "Did you mean 'fraud'" in team.publish("--remove", "frau", "--yes").stderr
    team.publish("--remove", "fraud", "--yes")
    assert not site & team.files()
    assert "February" not in team.read("index.html")
    assert "frodi è/index.html" in team.files()


@pytest.mark.parametrize(
    ("options", "answer", "status"), [(["--dry-run"], "", 0), ([], "n\n", 1), ([], "", 130)]
)
def test_nothing_goes_out_without_a_yes(team, options, answer, status):
    done = team.publish("fraud", *options, input=answer)
    assert done.returncode == status
    assert "fraud/ (" in done.stdout
    assert "public" in done.stdout
    assert not git(team.remote, "branch")


def test_someone_elses_site_is_kept(team):
    theirs = {"index.html": "Home", "CNAME": "reports.example.org", "fraud/notes.txt": "Mine"}
    team.colleague_pushes(theirs)
    done = team.publish("fraud", input="y\n")
    assert "https://reports.example.org/reports.html" in done.stdout
    team.publish("--remove", "fraud", "--yes")
    assert {name: team.read(name) for name in theirs} == theirs


def test_their_file_in_our_place_stops_the_publish(team):
    team.colleague_pushes({"fraud/index.html": "Theirs"})
    done = team.publish("fraud", "--yes")
    assert (done.returncode, team.files()) == (2, {"fraud/index.html"})
    assert "not ours to replace" in done.stderr


def test_a_branch_that_has_just_moved(team):
    team.publish("frodi è", "--yes")
    request = Request.of([team.clone / "fraud"], [])
    with open_branch(str(team.remote), "gh-pages") as branch:
        change = request.plan(branch)
        team.colleague_pushes({"news.txt": "Meanwhile"})
        branch.apply(change, request)
    assert {"news.txt", "fraud/index.html", "frodi è/index.html"} <= team.files()
    assert git(team.remote, "log", "--format=%s", "gh-pages").split("\n") == [
        "Publish fraud",
        "Theirs",
        "Publish frodi è",
    ]


def test_a_refused_push_is_explained(team):
    hook = team.remote / "hooks" / "pre-receive"
    hook.write_bytes(b"#!/bin/sh\necho protected branch >&2\nexit 1\n")
    hook.chmod(0o755)
    done = team.publish("fraud", "--yes")
    assert done.returncode == 2
    assert "protected branch" in done.stderr


def test_a_stray_file_in_the_site_is_not_made_public(team):
    (team.clone / "fraud" / "site" / "customers.csv").write_text("private")
    assert "would become public" in team.publish("fraud", "--yes").stderr


def test_a_folder_gets_the_same_tree(team):
    team.publish("fraud", "frodi è", "--yes")
    team.publish("fraud", "frodi è", "--to", "public")
    assert set(contents(team.clone / "public")) == team.files()
    team.publish("--remove", "fraud", "--to", "public")
    assert not (team.clone / "public" / "fraud").exists()


def test_the_published_tree_can_be_clicked_through_under_a_sub_path(team, browser, serve):
    team.publish("fraud", "frodi è", "--yes")
    git(team.root, "clone", "-b", "gh-pages", "remote.git", "www/project")
    page, failures = browser.new_page(), []
    page.on("response", lambda response: response.status < 400 or failures.append(response.url))
    page.goto(serve(team.root / "www") + "project/")
    page.click("text=<b>Frodi</b>")
    headings = {page.inner_text("h1")}
    for _ in range(7):
        with page.expect_navigation():
            page.click(".md-footer__link--next")
        headings.add(page.inner_text("h1"))
    assert (len(headings), failures) == (8, [])


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("git@github.com:Acme/risk.git", "https://acme.github.io/risk/"),
        ("https://token@github.com/acme/acme.github.io", "https://acme.github.io/"),
    ],
)
def test_the_address(url, address):
    assert pages_address(url, "") == address
