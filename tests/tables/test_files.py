import bz2
import gzip
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from imbalance_report import InputError
from imbalance_report.tables import limits
from support import dataset, table

FRAME = table(300).assign(kind=lambda frame: frame.kind.replace("west", "città, ovest"))
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
LINES = CLEAN.splitlines()
TOTALS = f"{FRAME.a.sum():.4f},{FRAME.b.sum():.2f},,{FRAME.y.sum()}\n"


def spelt(**options):
    return FRAME.to_csv(index=False, lineterminator="\n", **options)


def saved(folder, text, name="t.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding) if isinstance(text, str) else text)
    return folder / name


def assert_clean(path, **settings):
    found, expected = dataset(path, **settings), dataset(FRAME)
    assert found.profile.columns_used == ["a", "b", "kind"]
    assert found.profile.rows_read == 300 + sum(found.profile.rows_set_aside.values())
    np.testing.assert_array_equal(found.features.numbers, expected.features.numbers)
    np.testing.assert_array_equal(found.features.codes, expected.features.codes)
    np.testing.assert_array_equal(found.rare, expected.rare)


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": spelt(sep=";", decimal=","),
    "tabs": spelt(sep="\t"),
    "pipes": spelt(sep="|"),
    "all quoted": spelt(quoting=1),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "sep line": "sep=;\n" + spelt(sep=";"),
    "title": "Loans, by region\nExported 2024-01-01\n\n" + CLEAN,
    "padded details": "Report,,,\nTarget,y,,\n,,,\n" + CLEAN,
    "empty rows": "\n".join([*LINES[:50], "", ",,,", *LINES[50:], "", ""]),
    "labelled totals": CLEAN + f"Total,{FRAME.b.sum():.2f},,{FRAME.y.sum()}\n",
    "bare totals": CLEAN + TOTALS,
    "closing remark": CLEAN + "\n300 rows exported\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": "\n".join([LINES[0], *(x + "," for x in LINES[1:])]),
    "one late trailing separator": "\n".join([*LINES[:-1], LINES[-1] + ",,,"]),
    "repeated header": "\n".join([*LINES[:150], LINES[0], *LINES[150:]]),
    "spaced header": " a , b , kind , y \n" + "\n".join(LINES[1:]),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_as_people_save_it(tmp_path, form):
    assert_clean(saved(tmp_path, FORMS[form]))


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_compressed(tmp_path, packer):
    ending = {gzip: "gz", bz2: "bz2", lzma: "xz"}[packer]
    assert_clean(saved(tmp_path, packer.compress(spelt(sep="\t").encode()), f"t.tsv.{ending}"))


def test_zipped(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("export/t.csv", CLEAN)
    assert_clean(tmp_path / "t.zip")


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_workbooks_with_a_cover_and_a_title(tmp_path, ending):
    with pd.ExcelWriter(tmp_path / f"t.{ending}") as book:
        pd.DataFrame({"Read me": ["See the next sheet"]}).to_excel(book, sheet_name="Cover")
        FRAME.to_excel(book, sheet_name="Rows", index=False, startrow=3, startcol=1)
    assert_clean(tmp_path / f"t.{ending}")
    with pytest.raises(InputError, match="Did you mean 'Rows'"):
        dataset(tmp_path / f"t.{ending}", sheet="Row")


def test_two_sheets_with_the_target_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        FRAME.head(100).to_excel(book, sheet_name="2023", index=False)
        FRAME.to_excel(book, sheet_name="2024", index=False)
    with pytest.raises(InputError, match="--sheet"):
        dataset(tmp_path / "t.xlsx")
    assert_clean(tmp_path / "t.xlsx", sheet="2024")


def test_old_excel(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Rows")
    for row, cells in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for place, cell in enumerate(cells):
            sheet.write(row, place, cell)
    book.save(str(tmp_path / "t.xls"))
    assert_clean(tmp_path / "t.xls")


def test_parquet_and_json_lines(tmp_path):
    FRAME.astype({"kind": "category", "y": "Int8"}).to_parquet(tmp_path / "t.parquet")
    FRAME.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    assert_clean(tmp_path / "t.parquet")
    assert_clean(tmp_path / "t.jsonl")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_need_the_option(tmp_path, encoding):
    path = saved(tmp_path, CLEAN, encoding=encoding)
    with pytest.raises(InputError, match="--encoding"):
        dataset(path)
    assert_clean(path, encoding=encoding)


@pytest.mark.parametrize("line", [2, 40, 250, 301])
@pytest.mark.parametrize("surplus", [",9", ",9,9,9", ",,,9"])
def test_too_many_fields_name_the_line(tmp_path, line, surplus):
    lines = [text + surplus * (number == line) for number, text in enumerate(LINES, start=1)]
    with pytest.raises(InputError, match=f"Line {line} of t.csv has"):
        dataset(saved(tmp_path, "\n".join(lines)))


@pytest.mark.parametrize("closed", [True, False])
def test_a_stray_quote_swallows_no_rows(tmp_path, closed):
    lines = table(300).to_csv(index=False).splitlines()
    lines[200] = '0.1,2.5,"north,0'
    lines[210] = '0.1,2.5,north",0' if closed else lines[210]
    with pytest.raises(InputError, match=r"Line 201 .* quotation mark"):
        dataset(saved(tmp_path, "\n".join(lines)))


def test_a_short_row_is_counted_and_never_shifted(tmp_path):
    lines = table(300)[["y", "a", "b", "kind"]].to_csv(index=False).splitlines()
    lines[20] = "0,2.5,north"
    assert dataset(saved(tmp_path, "\n".join(lines))).profile.rows_set_aside == {"short": 1}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "is empty"),
        ("t.csv", b"a,y\n", "no rows"),
        ("t.csv.gz", gzip.compress(CLEAN.encode())[:200], "cannot be read"),
        ("t.xlsx", CLEAN, "cannot be read"),
        ("t.parquet", CLEAN, "cannot be read"),
        ("t.jsonl", CLEAN, "cannot be read"),
    ],
    ids=range(6),
)
def test_broken_files_are_explained(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        dataset(saved(tmp_path, content, name))


def test_a_misspelt_file_is_suggested(tmp_path):
    saved(tmp_path, CLEAN, "loans.csv")
    with pytest.raises(InputError, match=r"Did you mean 'loans\.csv'"):
        dataset(tmp_path / "laons.csv")


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"a,y\n" + b"\n" * (limits.MAX_ROWS + 1), "rows"),
        (b"y" + b",a" * limits.MAX_COLUMNS + b"\n1\n", "columns"),
        (b"a" * (limits.MAX_LINE_BYTES + 2**21), "bytes in one line"),
    ],
    ids=["rows", "columns", "line"],
)
def test_limits(tmp_path, content, what):
    with pytest.raises(InputError, match=f"more than [0-9,]+ {what}"):
        dataset(saved(tmp_path, gzip.compress(content, 1), "t.csv.gz"))


def test_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "y", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="cells in a sheet"):
        dataset(tmp_path / "t.xlsx")


def test_blank_fields_left_off_the_ends_of_lines(tmp_path):
    frame = table(300)[["y", "a", "b"]]
    frame.loc[::9, "b"] = None
    profile = dataset(saved(tmp_path, frame.to_csv(index=False).replace(",\n", "\n"))).profile
    assert (profile.rows, profile.columns[1].missing) == (300, 34)


def test_a_remark_of_several_lines_is_one_cell(tmp_path):
    frame = FRAME.assign(
        remark=[f"Called {n}.\nSaid no, then yes, then no, well, maybe" for n in range(300)]
    )
    assert_clean(saved(tmp_path, frame.to_csv(index=False)))


def test_a_label_that_is_the_targets_name_makes_no_header(tmp_path):
    frame = FRAME.assign(y=np.where(FRAME.y, "Fraud", "Legit")).rename(columns={"y": "Fraud"})
    assert_clean(saved(tmp_path, frame.to_csv()), target="Fraud")
