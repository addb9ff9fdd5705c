import bz2
import gzip
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars
import pytest
import xlwt

import imbalance_report
from imbalance_report import InputError
from imbalance_report.settings import Reading
from imbalance_report.tables import limits
from imbalance_report.tables.files import read_table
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
    "a row of units": "\n".join([LINES[0], "(m),(EUR),,", *LINES[1:]]),
    "headings above the header": "\n".join(["Measures,,About,", *LINES]),
    "R's row names": "\n".join([LINES[0], *(f'"{n}",{x}' for n, x in enumerate(LINES[1:]))]),
    "R's write.table": spelt(sep=" ", quoting=2),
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
        ("t.csv", b"%PDF-1.7\n\xe2\xe3", "is not text, a workbook or Parquet"),
    ],
    ids=range(7),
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
    assert_clean(saved(tmp_path, frame.to_csv(index=False)), drop="remark")


def test_a_label_that_is_the_targets_name_makes_no_header(tmp_path):
    frame = FRAME.assign(y=np.where(FRAME.y, "Fraud", "Legit")).rename(columns={"y": "Fraud"})
    assert_clean(saved(tmp_path, frame.to_csv()), target="Fraud")


def test_other_ordinary_files(tmp_path):
    FRAME.to_json(tmp_path / "array.json", orient="records", indent=1)
    FRAME.to_parquet(tmp_path / "t.parquet.gzip", compression="gzip")
    (tmp_path / "parts").mkdir()
    for start in 0, 150:
        FRAME[start : start + 150].to_parquet(tmp_path / "parts" / f"{start}.parquet", index=False)
    saved(tmp_path, "", "parts/_SUCCESS")
    FRAME.to_excel(tmp_path / "t.xlsx", index=False)
    saved(tmp_path, (tmp_path / "t.xlsx").read_bytes(), "misnamed.csv")
    with zipfile.ZipFile(tmp_path / "download", "w") as archive:
        archive.write(tmp_path / "t.xlsx", "t.xlsx")
    for name in "array.json", "t.parquet.gzip", "parts", "misnamed.csv", "download":
        assert_clean(tmp_path / name)


def test_arff(tmp_path):
    frame = table(300)
    header = "@relation t\n@attribute a numeric\n@attribute b real\n"
    header += "@attribute kind {north,south,west}\n@attribute y {0,1}\n@data\n"
    found = dataset(saved(tmp_path, header + frame.to_csv(index=False, header=False), "t.arff"))
    np.testing.assert_array_equal(found.features.numbers, dataset(frame).features.numbers)
    np.testing.assert_array_equal(found.features.codes, dataset(frame).features.codes)


def test_a_header_of_two_rows_with_merged_cells(tmp_path):
    text = "\n".join(["size,,kind,y", "min,max,,", *LINES[1:]])
    profile = dataset(saved(tmp_path, text)).profile
    assert (profile.rows_read, profile.columns_used) == (300, ["size min", "size max", "kind"])


def test_a_long_cell_and_an_address_of_several_lines(tmp_path):
    remarks = [
        "word " * 30_000,
        *(f"c/o {n}\nFlat {n},The Mews,Leeds,UK,Europe" for n in range(299)),
    ]
    assert_clean(saved(tmp_path, FRAME.assign(remark=remarks).to_csv(index=False)), drop="remark")


def test_seven_thousand_columns(tmp_path):
    frame = pd.DataFrame(np.full((3, 7000), "0.12345678901234567890")).add_prefix("measurement_")
    path = saved(tmp_path, frame.assign(y=[0, 1, 0]).to_csv(index=False))
    assert read_table(path, ["y"], Reading()).frame.shape == (3, 7001)


def test_a_polars_frame_with_lists_and_records():
    frame = polars.from_pandas(FRAME).with_columns(
        tags=polars.concat_list("kind", "kind"), address=polars.struct("kind")
    )
    report = imbalance_report.analyse(frame, "y", jobs=1)
    assert report.results.data.columns_set_aside == {"tags": "nested", "address": "nested"}
    assert report.classifier.predict(frame).tolist() == report.classifier.predict(FRAME).tolist()
