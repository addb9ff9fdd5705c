"""Publishing to a real bare repository."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

import imbalance_report
from imbalance_report.output.branch import open_branch
from imbalance_report.output.github import pages_address
from imbalance_report.output.publication import Request
from support import COSTS, ROOT, STORED, contents, run, table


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

    def refuses(self, condition, *reason):
        said = "".join(f"echo '{line}' >&2\n" for line in reason)
        hook = self.remote / "hooks" / "pre-receive"
        script = f"#!/bin/sh\nread old new ref\n{condition} || exit 0\n{said}exit 1\n"
        hook.write_bytes(script.encode())
        hook.chmod(0o755)

    def colleague_pushes(self, files):
        other = self.root / "other"
        git(self.root, "init", "-b", "gh-pages", "other")
        if git(self.remote, "branch"):
            git(other, "pull", str(self.remote), "gh-pages")
        for name, text in files.items():
            (other / name).parent.mkdir(exist_ok=True)
            (other / name).write_bytes(text.encode())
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


def test_a_refused_push_is_explained_in_full(team):
    team.refuses(
        "true",
        "error: GH013: Repository rule violations found for refs/heads/gh-pages.",
        "Review all repository rules",
        "",
        "- Changes must be made through a pull request.",
    )
    done = team.publish("fraud", "--yes")
    assert done.returncode == 2
    assert "through a pull request" in done.stderr


def test_a_stray_file_in_the_site_is_not_made_public(team):
    (team.clone / "fraud" / "site" / "customers.csv").write_text("private")
    assert "would become public" in team.publish("fraud", "--yes").stderr


def test_a_folder_gets_the_same_tree(team):
    team.publish("fraud", "frodi è", "--yes")
    team.publish("fraud", "frodi è", "--to", "public")
    assert set(contents(team.clone / "public")) == team.files()
    team.publish("--remove", "fraud", "--to", "public")
    assert not (team.clone / "public" / "fraud").exists()
    assert "own site" in team.publish("fraud", "--to", "fraud/site").stderr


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
    page.click("text=Tutti i rapporti")
    assert page.url.endswith("/project/index.html")


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("git@github.com:Acme/risk.git", "https://acme.github.io/risk/"),
        ("https://token@github.com/acme/acme.github.io", "https://acme.github.io/"),
        ("ssh://git@ssh.github.com:443/acme/risk.git", "https://acme.github.io/risk/"),
        ("https://GitHub.com/Acme/Risk/", "https://acme.github.io/Risk/"),
        ("https://github.com.example.org/acme/risk", ""),
        ("/srv/github.com/risk.git", ""),
    ],
)
def test_the_address(url, address):
    assert pages_address(url, "") == address


needs_ssh = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="no OpenSSH")


@needs_ssh
def test_the_address_behind_an_ssh_alias(tmp_path, monkeypatch):
    (tmp_path / "config").write_bytes(b"Host work\n  HostName github.com\n")
    monkeypatch.setenv("GIT_SSH_COMMAND", f"ssh -F '{(tmp_path / 'config').as_posix()}'")
    assert pages_address("git@work:acme/risk.git", "") == "https://acme.github.io/risk/"
    assert pages_address("git@home:acme/risk.git", "") == ""


@pytest.mark.parametrize("where", [["--yes"], ["--to", "public"]], ids=["branch", "folder"])
class TestNothingIsReplacedInSilence:
    def page(self, team, where, path):
        local = team.clone / "public" / path
        return local.read_text(encoding="utf-8") if "--to" in where else team.read(path)

    def test_another_report_of_the_same_name(self, team, where):
        team.publish("fraud", *where)
        imbalance_report.load(STORED).save(team.root / "theirs" / "fraud", title="Branch B")
        refused = team.publish("../theirs/fraud", *where)
        assert refused.returncode == 2
        assert all(hint in refused.stderr for hint in ("Card fraud", "--as", "--replace"))
        team.publish("../theirs/fraud", "--as", "b", *where)
        assert "Card fraud" in self.page(team, where, "fraud/index.html")
        assert "Branch B" in self.page(team, where, "b/index.html")
        assert "Replaces Card fraud" in team.publish("../theirs/fraud", "--replace", *where).stdout
        assert "Branch B" in self.page(team, where, "fraud/index.html")

    def test_a_new_edition_from_a_fresh_folder(self, team, where):
        team.publish("fraud", *where)
        imbalance_report.load(STORED).save(team.root / "fresh" / "fraud", note="February")
        assert "Replaces Card fraud" in team.publish("../fresh/fraud", *where).stdout
        assert "February" in self.page(team, where, "fraud/index.html")

    def test_an_edited_page(self, team, where):
        team.publish("fraud", *where)
        if "--to" in where:
            (team.clone / "public/fraud/line.html").write_bytes(b"Mine")
        else:
            team.colleague_pushes({"fraud/line.html": "Mine"})
        for request in ["fraud"], ["--remove", "fraud"]:
            assert "was edited" in team.publish(*request, *where).stderr
        assert self.page(team, where, "fraud/line.html") == "Mine"
        assert team.publish("fraud", "--replace", *where).returncode == 0


def test_another_question_from_the_same_folder_is_another_report(team):
    team.publish("fraud", "--yes")
    frame = table(300)
    other = imbalance_report.analyse(frame[["y", "a"]], "y", scores="a", **COSTS)
    other.save(team.clone / "fraud", title="Card fraud")
    assert "a different report" in team.publish("fraud", "--yes").stderr


def test_a_catalogue_of_format_1_keeps_its_reports(team):
    stored = (STORED / "imbalance-reports.json").read_text(encoding="utf-8")
    [(name, listing)] = json.loads(stored)["reports"].items()
    team.colleague_pushes({"imbalance-reports.json": stored, f"{name}/index.html": "Old"})
    team.publish("frodi è", "--yes")
    assert (
        listing.items() <= json.loads(team.read("imbalance-reports.json"))["reports"][name].items()
    )
    assert "a different report" in team.publish("frodi è", "--as", name, "--yes").stderr
    team.publish("--remove", name, "--yes")
    assert f"{name}/index.html" not in team.files()


@pytest.mark.parametrize("home", ["README.md", "readme.markdown", "index.markdown", "index.md"])
def test_a_jekyll_site_keeps_its_home_page_and_its_build(team, home):
    team.colleague_pushes({home: "# Home"})
    team.publish("fraud", "--yes")
    assert not {"index.html", ".nojekyll"} & team.files()
    assert 'href="../reports.html"' in team.read("fraud/line.html")


@pytest.mark.parametrize("name", ["_draft", "#1", ".old", "old~", "a/b", "a:b", "", "Fraud"])
def test_a_name_that_would_not_be_served(team, name):
    team.publish("fraud", "--to", "public")
    done = team.publish("fraud", "--as", name, "--to", "public")
    assert (done.returncode, "--as" in done.stderr) == (2, True)


def test_the_columns_that_become_public_are_listed_before_the_question(team):
    listed = team.publish("fraud", input="n\n").stdout.partition("Publish?")[0]
    results = imbalance_report.load(STORED).results
    assert f"public from: {results.data.target}, {results.drivers[0].column}" in listed


def test_the_index_has_warnings_and_tells_look_alikes_apart(team):
    frame = table(1000)
    assumed = imbalance_report.analyse(frame[["y", "a"]], "y", scores="a")
    for name in "north", "south":
        assumed.save(team.clone / name)
    team.publish("north", "south", "--yes")
    index = team.read("index.html")
    assert index.count("The costs are an assumption") == 2
    assert all(f"· {name}<" in index for name in ("north", "south"))


def test_configuration_that_applies_only_to_this_clone(team):
    work, everywhere = team.root / "work.ini", team.root / "global.ini"
    work.write_bytes(
        f'[user]\nemail = me@work.example\n[url "{team.remote.as_posix()}"]\n'
        "insteadOf = short:reports\n".encode()
    )
    everywhere.write_bytes(
        "[user]\nname = Me\nemail = me@home.example\n"
        f'[includeIf "gitdir:{team.clone.as_posix()}/"]\npath = {work.as_posix()}\n'.encode()
    )
    team.refuses("git log -1 --format=%ae%ce $new | grep -q home", "GH007: a private address")
    env = os.environ | {"GIT_CONFIG_GLOBAL": str(everywhere)}
    assert team.publish("fraud", "--remote", "short:reports", "--yes", env=env).returncode == 0
    assert git(team.remote, "log", "--format=%an %ae", "gh-pages") == "Me me@work.example"


@needs_ssh
def test_a_branch_that_wants_signed_commits(team):
    team.refuses("! git cat-file commit $new | grep -q ^gpgsig", "Commits must have signatures.")
    assert "must have signatures" in team.publish("fraud", "--yes").stderr
    key = team.root / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    for setting in ("gpg.format", "ssh"), ("user.signingkey", key), ("commit.gpgsign", "yes"):
        git(team.clone, "config", *setting)
    assert team.publish("fraud", "--yes").returncode == 0


@pytest.mark.parametrize(("default", "remote"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_the_remotes_hash_outranks_the_default(team, default, remote):
    git(team.root, "init", "--bare", f"--object-format={remote}", "hashed.git")
    env = os.environ | {"GIT_DEFAULT_HASH": default}
    for name in "fraud", "frodi è":
        team.publish(name, "--remote", "../hashed.git", "--yes", env=env, check=True)
    assert git(team.root / "hashed.git", "rev-list", "--count", "gh-pages") == "2"


@pytest.mark.skipif(sys.platform == "win32", reason="runs a POSIX shell")
def test_the_example_workflow_adds_to_the_branch(team):
    team.publish("frodi è", "--yes")
    shutil.copytree(team.clone / "fraud", team.clone / "settings" / "reports" / "fraud")
    workflow = yaml.safe_load((ROOT / "docs" / "examples" / "reports.yml").read_bytes())
    [step] = (
        s["run"] for s in workflow["jobs"]["publish"]["steps"] if "publish" in s.get("run", "")
    )
    command = step.replace("imbalance-report", f"'{sys.executable}' -m imbalance_report")
    subprocess.run(["sh", "-c", command], cwd=team.clone, check=True)
    assert {"fraud/index.html", "frodi è/index.html"} <= team.files()


@pytest.mark.parametrize("rules", [None, b"*.log"])
def test_git_add_takes_no_file_with_rows(team, rules):
    out = team.clone / "reports" / "new"
    if rules:
        out.mkdir(parents=True)
        (out / ".gitignore").write_bytes(rules)
    frame = table(400).assign(ref=[f"SECRET{n}" for n in range(400)])
    frame.to_csv(team.root / "t.csv", index=False)
    imbalance_report.build(frame, "y", out=out, apply=team.root / "t.csv", jobs=1)
    (out / "run.log").write_bytes(b"")
    git(team.clone, "add", "reports")
    added = {path.rpartition("/")[2] for path in git(team.clone, "ls-files").split("\n")}
    assert "results.json" in added
    assert not added & {"flags.csv", "scores.npz"}
    assert ("run.log" in added) == (rules is None)
