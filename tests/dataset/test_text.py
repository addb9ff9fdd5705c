"""Free text: found, modelled inside the folds, screened for leaks, and kept private."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import imbalance_report
from imbalance_report.models import text
from support import COSTS, analysed, dataset, notes, public_contents, table


def test_text_alone_is_modelled_and_applied_and_stays_private(tmp_path):
    report = imbalance_report.build(notes(), "y", out=tmp_path, jobs=1, **COSTS)
    assert report.results.advice.action == "use_model"
    assert [each.kind for each in report.results.data.columns] == ["text"]
    fresh = notes(seed=1)
    flags = report.classifier.predict(fresh) == 1
    assert flags[fresh.y == 1].mean() > 0.6 > 0.2 > flags[fresh.y == 0].mean()
    shouted = fresh.assign(note=fresh.note.str.upper().str.replace(" ", "  "))
    assert (report.classifier.predict(shouted) == flags).all()
    assert report.classifier.predict(pd.DataFrame({"note": ["", "?!"]})).tolist() == [0, 0]
    assert not any(
        b"zq" in each for name, each in public_contents(tmp_path).items() if "assets" not in name
    )


def test_public_text_shows_its_telling_words():
    [driver] = analysed(notes(), public="note", **COSTS).drivers
    assert driver.unit == "word"
    assert all(each.label.startswith("zqrisky") and each.rows >= 10 for each in driver.bins)
    top = driver.bins[0]
    used = notes().note.str.split().map(lambda words: top.label in words)
    assert (top.rows, top.rate) == (used.sum(), pytest.approx(notes().y[used].mean()))


def test_copies_of_a_message_cannot_be_memorised():
    frame = notes(500, telling=0).loc[np.repeat(np.arange(500), 4)].reset_index(drop=True)
    frame["note"] += [f", ref. {n}!" for n in range(2000)]
    results = analysed(frame.assign(b=table().b), **COSTS)
    assert results.validation.repeated_messages == 1500
    assert results.decision.ranking.roc_auc < 0.62


def test_a_stock_phrase_is_no_group():
    frame = notes().assign(note=lambda t: t.note.mask(t.index % 3 == 0, "nothing to report"))
    assert np.bincount(dataset(frame).roles.groups).max() == 1


def added(for_rare, for_common="", share=1.0):
    frame, rng = notes().assign(a=table().a), np.random.default_rng(2)
    said = np.where(frame.y, rng.choice(np.atleast_1d(for_rare), 2000), for_common)
    frame["note"] += " " + np.where(rng.random(2000) < share, said, "")
    return frame


@pytest.mark.parametrize(
    "frame",
    [
        added("Chargeback confirmed."),
        added("chargeback", share=0.6),
        added(["refunded", "police informed", "card blocked", "written off"]),
        added("was fraud", "not fraud"),
        added("", "closed as genuine"),
        added("FRAUD!", share=0.2).assign(y=lambda t: t.y.map({1: "fraud", 0: "fine"})),
        added("").assign(note=lambda t: t.note.where(t.y == 1)),
    ],
    ids=["always", "often", "several ways", "by a pair", "the others", "by name", "only when rare"],
)
def test_text_that_states_the_outcome_is_a_leak(frame):
    assert dataset(frame).profile.columns_set_aside == {"note": "leak"}
    assert dataset(frame, keep="note").roles.kept_leaks == ["note"]


def test_a_certain_word_on_a_few_rows_is_honest():
    assert dataset(added("prize", share=0.2)).layout.texts == ["note"]


def test_what_counts_as_text():
    rng = np.random.default_rng(0)

    def joined(parts, count, gap=" "):
        return [gap.join(rng.choice(parts, count)) for _ in range(500)]

    words = "printer login broken slow cannot reset screen mail again urgent".split()  # noqa: SIM905
    frame = table(500).assign(
        subject=joined(words, 3),
        chinese=joined(list("我们的订单没有收到请退款谢谢"), 12, ""),
        code=joined(list("ABCDEFGH123"), 9, ""),
        person=[
            f"{a} {b}"
            for a, b in zip(
                joined(["Anna", "Ben", "Carla", "Elif", "Hana", "Ivo"], 2),
                joined(["Rossi", "Novak", "Smith", "Brown"], 1),
                strict=True,
            )
        ],
    )
    assert dataset(frame).layout.texts == ["subject", "chinese"]


def test_the_counts_are_scikit_learns():
    texts = notes(50).note.to_numpy(object)
    forms = {"ngram_range": (1, 2)}, {"analyzer": "char_wb", "ngram_range": (2, 4)}
    for ours, form in zip(text.count_terms(texts, 5000), forms, strict=True):
        theirs = CountVectorizer(**form).fit_transform(texts)
        assert (ours @ ours.T).toarray() == pytest.approx(
            (theirs @ theirs.T).toarray(), abs=2, rel=0.01
        )


def test_a_large_corpus_is_bounded_and_keeps_its_rare_rows(monkeypatch):
    monkeypatch.setattr(text, "MOST_ROWS", 600)
    monkeypatch.setattr(text, "CHARACTERS_IN_ALL", 50_000)
    frame, rows = notes(), np.arange(2000)
    rare = frame.y.to_numpy(bool)
    [(model, scores)] = text.fit_together(frame.note.to_numpy(object), rare, rows, [rows], 0)
    assert 50_000 / 600 * 0.8 < model.most_characters <= 50_000 / 600
    assert (scores[rare].mean(0) > np.quantile(scores[~rare], 0.8, axis=0)).all()
