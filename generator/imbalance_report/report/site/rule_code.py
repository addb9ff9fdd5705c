"""The simple rule as SQL and as a spreadsheet formula. Names and values stay text in both."""

import re

from ...results import Condition, RuleColumn, SimpleRule

NO_BREAK_SPACE = "\u00a0"


def _spellings(test: Condition, column: RuleColumn) -> list[str]:
    """The labels, also as they come back from a program that took them for numbers."""
    found = []
    for label in test.labels:
        found.append(label)
        if number := re.fullmatch(r"0*(\d{1,15})(\.0*)?", label):
            found += [number[1], f"{number[1]}.0"]
        found += {"true": ["1"], "false": ["0"]}.get(label.lower(), [])
        found += [""] if label == column.blank_label else []
    return list(dict.fromkeys(found))


def _number(test: Condition) -> str:
    return f"{test.number:.15g}"


def sql(rule: SimpleRule) -> str:
    columns = {each.name: each for each in rule.columns}
    tests = [[_sql_test(e, columns[e.column]) for e in line.conditions] for line in rule.lines]
    joined = ["\n     AND ".join(each) for each in tests]
    lines = [f"    WHEN {each}\n    THEN {not rule.excepting:d}\n" for each in joined]
    flag = (
        f"CASE\n{''.join(lines)}    ELSE {rule.excepting:d}\n  END"
        if lines
        else f"{rule.excepting:d}"
    )
    return f"SELECT\n  cases.*,\n  {flag} AS flag\nFROM cases;\n"


def _sql_test(test: Condition, column: RuleColumn) -> str:
    # With the table's name before it, SQLite cannot take a misspelt column for a string.
    cell = 'cases."' + column.name.replace('"', '""') + '"'
    text = f"COALESCE(CAST({cell} AS TEXT), '')"
    if column.numeric:
        # SQLite would take a word such as N/A for 0.
        is_number = f"SUBSTR(LTRIM({text}, ' +-.'), 1, 1) BETWEEN '0' AND '9'"
        if test.number is None:
            return f"NOT {is_number}" if test.test == "blank" else is_number
        number = f"CASE WHEN {is_number} THEN CAST({cell} AS DOUBLE PRECISION) END"
        return f"{number} {'>=' if test.test == 'at_least' else '<'} {_number(test)}"
    text = f"LOWER(TRIM(REPLACE(REPLACE({text}, '{NO_BREAK_SPACE}', ' '), '  ', ' ')))"
    quoted = ["'" + label.replace("'", "''") + "'" for label in _spellings(test, column)]
    listed = ", ".join(f"LOWER({label})" for label in quoted) or "''"
    return f"{text} {'IN' if test.test in ('one_of', 'blank') else 'NOT IN'} ({listed})"


def letters(position: int) -> str:
    """A, B, ... Z, AA, AB."""
    before, last = divmod(position, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def formula(rule: SimpleRule) -> str:
    """For row 2 of a sheet with the training table's columns."""
    columns = {each.name: each for each in rule.columns}
    lines = [
        f"AND({','.join(_cell_test(each, columns[each.column]) for each in line.conditions)})"
        for line in rule.lines
    ]
    matches = f"OR({','.join(lines)})" if lines else "FALSE"
    return f"=IF({matches},{not rule.excepting:d},{rule.excepting:d})"


def _cell_test(test: Condition, column: RuleColumn) -> str:
    cell = f"{letters(column.position)}2"
    text = f'TRIM(SUBSTITUTE({cell},"{NO_BREAK_SPACE}"," "))'
    if test.labels:
        quoted = ('"' + label.replace('"', '""') + '"' for label in _spellings(test, column))
        matches = ",".join(f"EXACT(LOWER({text}),LOWER({label}))" for label in quoted)
        return f"OR({matches})" if test.test == "one_of" else f"NOT(OR({matches}))"
    # A number that the sheet holds as text still counts, and an error value is a blank.
    number = f"VALUE(TRIM({cell}))"
    if test.number is not None:
        sign = ">=" if test.test == "at_least" else "<"
        return f'IFERROR(IF(TRIM({cell})="",FALSE,{number}{sign}{_number(test)}),FALSE)'
    blank = (
        f'IFERROR(IF(TRIM({cell})="",TRUE,ISERROR({number})),TRUE)'
        if column.numeric
        else f'{text}=""'
    )
    return blank if test.test == "blank" else f"NOT({blank})"
