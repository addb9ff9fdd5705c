"""What a column's name says about it."""

import re

ID_WORDS = {"id", "uuid", "guid", "uid", "udi", "ssn", "iban", "mrn", "msisdn", "kimlik"}
NUMBER_WORDS = {"no", "nr", "nbr", "num", "number", "nummer", "numero", "numarası", "key", "ref"}
NAME_WORDS = {"name", "surname", "nome", "cognome", "adı", "soyadı", "email", "phone", "address"}
MEASURE_WORDS = {"score", "count", "days", "per", "of", "age", "rate", "total", "since", "has"}
PERSON = (
    r"cust(omer)?|client[ei]?|patient|paziente|user|utente|member|subject|acc(oun)?t|emp(loyee)?|"
    r"person|borrower|applicant|student|driver|subscriber|(card|policy)(holder)?|holder|household|"
    r"kunden?|müşteri|hasta"
)
THING = (
    r"product|item|region|state|city|country|plan|brand|category|type|model|department|shop|"
    r"month|supplier|team|group|level"
)
# Those who handle a case, and what they write about it.
STAFF = (
    r"employee|staff|agent|handler|cashier|clerk|doctor|nurse|manager|owner|operator|technician|"
    r"rep|assignee|payee|username|login|\w+ed (by|to)|notes?|remarks?|comments?|"
    r"operatore|medico|temsilci|personel|doktor"
)
# A date that describes the case, and does not say when it happened.
NOT_THE_TIME = (
    r"birth|\bdob\b|born|nascita|doğum|geburt|expir|"
    r"\b(last|latest|updated|modified|closed|ultim.|son)\b"
)
DATE_WORDS = {"date", "day", "month", "time", "timestamp", "ts", "dt", "data", "tarih", "datum"}


def words(name: str) -> list[str]:
    """`customerID`, `CUSTNO` and `customer_id` all come apart."""
    spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower()
    endings = "|".join(NUMBER_WORDS | {"id", "name"})
    spaced = re.sub(rf"({PERSON}|order|row|loan|case|trans[a-z]*)({endings})\b", _apart, spaced)
    return re.findall(r"[^\W_]+", spaced) or [""]


def _apart(joined: re.Match[str]) -> str:
    return f"{joined[1]} {joined.groups()[-1]}"


def says_id(name: str) -> bool:
    parts = words(name)
    at_an_end = ID_WORDS & {parts[0], parts[-1]} and not MEASURE_WORDS & set(parts)
    return bool(at_an_end) or name.startswith("Unnamed: ")


def says_number(name: str) -> bool:
    """As in "loan number", though "items num" may be a count."""
    parts = words(name)
    return parts[-1] in NUMBER_WORDS and not MEASURE_WORDS & set(parts)


def says_person(name: str) -> bool:
    """The column holds who a row is about: "patient", "customer no", "name of borrower", "id"."""
    parts = [part for part in words(name) if part not in ("of", "first", "last", "full")]
    labels = ID_WORDS | NUMBER_WORDS | NAME_WORDS | {"code", "codice"}
    whose = [part for part in parts if part not in labels]
    if not whose:
        return bool(set(parts) & (ID_WORDS | NAME_WORDS))
    return all(re.fullmatch(PERSON, part) for part in whose)


def says_staff(name: str) -> bool:
    return bool(re.search(rf"\b({STAFF})( name)?$", " ".join(words(name))))


def says_thing(name: str) -> bool:
    return bool(re.search(rf"\b({THING})( name)?$", " ".join(words(name))))


def says_name(name: str) -> bool:
    parts = words(name)
    return bool(NAME_WORDS & set(parts)) and not any(re.fullmatch(THING, part) for part in parts)


def says_date(name: str) -> bool:
    parts = words(name)
    return bool(DATE_WORDS & set(parts)) or parts[-1] in ("at", "on") or parts[-1].endswith("date")


def says_calendar_date(name: str) -> bool:
    """Unlike "time" or "day", which may be a duration or a time of day."""
    return any(re.fullmatch(r".*date|tarihi?|.*datum|data|dt|timestamp", p) for p in words(name))


def says_period(name: str) -> bool:
    return bool({"day", "days", "week", "month", "period", "step", "t"} & set(words(name)))


def says_year(name: str) -> bool:
    """The year itself, and not that of a birth or a model."""
    return bool(
        re.fullmatch(r"((fiscal|calendar) )?(year|yr|anno|yıl|jahr)", " ".join(words(name)))
    )


def may_be_the_time(name: str) -> bool:
    return not re.search(NOT_THE_TIME, " ".join(words(name)))
