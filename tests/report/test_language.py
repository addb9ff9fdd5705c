from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import messages
from imbalance_report.report.text.language import Language
from imbalance_report.report.text.scale import out_of
from imbalance_report.report.text.voice import english_plural, period_noun
from imbalance_report.resources import languages
from imbalance_report.results import Counts


def blanks(message):
    forms = [message] if isinstance(message, str) else message
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


@pytest.mark.parametrize("language", languages()[1:])
def test_every_message_is_translated_with_its_blanks(language):
    stored = {message.id: message for message in messages.stored(language) if message.id}
    assert set(stored) == {message.id for message in messages.extracted() if message.id}
    for message in stored.values():
        forms = message.string if message.pluralizable else [message.string]
        assert all(forms) and not message.fuzzy, message.id
        assert blanks(forms) == blanks(message.id), message.id


@pytest.mark.parametrize(
    ("code", "number", "percent", "money"),
    [
        ("en", "1,234.5", "2.5%", ("€", "")),
        ("it", "1.234,5", "2,5%", ("", "\u00a0€")),
        ("tr", "1.234,5", "%2,5", ("€", "")),
    ],
)
def test_each_locales_formats(code, number, percent, money):
    language = Language(code)
    assert (language.number(1234.5, 2), language.percent(0.025)) == (number, percent)
    assert language.money_pattern("EUR") == language.money_pattern("€") == money


@pytest.mark.parametrize(
    ("share", "said"), [("5%", "al 5%"), ("84%", "all’84%"), ("0,5%", "allo 0,5%")]
)
def test_italian_articles(share, said):
    assert said in Language("it").gettext("Flag every case whose risk is above {line}.", line=share)


def test_plurals():
    forms = "That leaves {n} false alarm.", "Of those {flagged} {actions}, {n} are false alarms."
    named = {"flagged": "2.000", "actions": "offerte"}
    assert "falso allarme" in Language("it").ngettext(*forms, 1, **named)
    assert (
        Language("it").ngettext(*forms, 1200, **named)
        == "Su 2.000 offerte, i falsi allarmi sono 1.200."
    )


@pytest.mark.parametrize(
    ("typed", "noun"),
    [
        ("daily", "day"),
        ("Per Month", "month"),
        ("weeks", "week"),
        ("annually", "year"),
        ("a shift", "shift"),
        ("class", "class"),
    ],
)
def test_periods(typed, noun):
    assert period_noun(typed) == noun


@given(st.floats(1e-9, 1 - 1e-9), st.sampled_from([None, 0]))
def test_no_false_zero_or_hundred(share, places):
    assert Language("en").percent(share, places) not in ("0%", "100%")


@pytest.mark.parametrize(
    ("noun", "plural"),
    [
        ("payment", "payments"),
        ("payments", "payments"),
        ("insurance policy", "insurance policies"),
        ("process", "processes"),
        ("people", "people"),
        ("days at sea", "days at sea"),
        ("<b>x</b>", "<b>x</b>"),
    ],
)
def test_english_nouns(noun, plural):
    assert english_plural(noun) == plural


@given(st.tuples(*[st.integers(0, 10**6)] * 4), st.sampled_from([1000, 40_000]))
def test_scaled_counts_add_up(parts, whole):
    counts = Counts(
        caught=parts[0], missed=parts[1] + 1, false_alarms=parts[2], cleared=parts[3] + 1
    )
    scaled = out_of(whole, counts)
    assert scaled.total == whole
    assert min(dict(scaled).values()) >= 0
    assert abs(scaled.caught - whole * counts.caught / counts.total) <= 2
    assert counts.caught or not scaled.caught
