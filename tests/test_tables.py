import csv
import datetime
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stumper.errors import InputError
from stumper.tables import Garbled, column_name, csv_lines, json_rows, read_rows

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)
AWKWARD = ["007", "1/2", "1e5", "NA", "None", "1.10", "-3", "true", "'+'"]


def rows_of(path):
    return list(read_rows(path, {"name", "value"}.issubset))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return rows_of(folder / name)

    return read


@pytest.mark.parametrize("title", ["Raw Subject", "rawSubject", " RAW-SUBJECT: ", "raw__subject"])
def test_column_names_are_lower_snake_case(title):
    assert column_name(title) == "raw_subject"


@pytest.mark.parametrize("delimiter", [",", ";", "\t", ", "])
def test_rows_are_numbered_as_in_a_spreadsheet(read, delimiter):
    text = '\ufeff"Draft" two; a, b\r\n\r\nName|Value\r\n"a\nb"|"1,5"\r\n|\r\nName|Value\r\nc\r\n'
    assert read("t.csv", text.replace("|", delimiter)) == [
        (4, {"name": "a\nb", "value": "1,5"}),
        (7, {"name": "c", "value": ""}),
    ]


def test_values_stay_as_typed(read):
    rows = read("t.csv", "name,value\n" + "".join(f"a,{value}\n" for value in AWKWARD))
    assert [row["value"] for _, row in rows] == AWKWARD
    [(_, row)] = read("t.jsonl", '{"Value": [1.10, 1e5, -0, true, null, NaN]}')
    assert row == {"value": ["1.10", "1e5", "-0", True, None, None]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", "[ROW,\n ROW]"),
        ("t.jsonl", "[ROW, ROW]"),
        ("t.json", "ROW\nROW\n"),
        ("t.jsonl", "ROW\r\nROW\r\n\r\n{}"),
        ("t.json", '{"version": 1, "data": [ROW, ROW]}'),
        ("t.json", '{\n"x": ROW,\n"y": ROW\n}'),
    ],
)
def test_json_is_read_in_its_usual_shapes(read, name, text):
    rows = read(name, text.replace("ROW", '{"Name": "a", "value": 1}'))
    assert [(n, row["name"], row["value"]) for n, row in rows] == [(1, "a", "1"), (2, "a", "1")]


@quick
@given(st.lists(st.text()), st.integers(2, 40), st.sampled_from([None, 2]))
def test_an_array_reads_the_same_wherever_its_chunks_end(read, values, chunk, indent):
    rows = [{"name": "a", "value": value} for value in values]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "_CHUNK", chunk)
        assert read("t.json", json.dumps(rows, indent=indent)) == list(enumerate(rows, 1))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "empty"),
        ("t.csv", "a;b\n1;2", "Found: 'a, b'"),
        ("t.csv", "name,value,Value\n", 'two columns are named "value"'),
        ("t.csv", "name,value,\na,b,\na,1,000", "Row 3: there are more cells"),
        ("t.csv", 'name,value\na,b\n"c,d\ne,f', "Row 3: a quoted cell"),
        ("t.csv", "name,value\né,b".encode("cp1252"), "CSV UTF-8"),
        ("t.csv", "name,value\na,b".encode("utf-16"), "CSV UTF-8"),
        ("t.jsonl", '{"a": 1}\n\n{"a": ', "Row 3: not valid JSON"),
        ("t.jsonl", '{"a": 1}{"a": 2}', "Row 1: .* one object on each line"),
        ("t.json", '[{"a": 1}, {"a": ', "Row 2: not valid JSON"),
        ("t.json", '[{"a": 1}', "Row 1: not valid JSON"),
        ("t.json", '[{"a": 1}] [{"a": 2}]', "after the end"),
        ("t.json", "[1]", "Row 1: expected an object"),
        pytest.param("t.json", "[" * 100_000, "Nested too deeply", id="deep"),
        ("t.xlsx", "name,value", "not an Excel workbook"),
        ("t.parquet", "name,value", "not a Parquet file"),
        ("t.pdf", "", "Use .csv"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        rows_of(tmp_path / "t.xlsx")


def test_excel_cells_read_as_shown_but_never_rounded(tmp_path):
    cells = [
        ("007", "@", "007"),
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (1.234, "0.0", "1.234"),
        (0.1 + 0.2, "General", "0.3"),
        (0.07, "0%", "7%"),
        (0.5, "# ?/?", "1/2"),
        (datetime.date(2020, 1, 2), "dd/mm/yyyy", "2020-01-02"),
        (datetime.date(2020, 1, 2), "d-mmm", Garbled),
        ("#NAME?", "General", Garbled),
    ]
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    sheet["A1"], sheet["B3"], sheet["C3"] = "A title", "Name", "Value"
    for number, (value, style, _) in enumerate(cells, 4):
        sheet.cell(number, 3, value).number_format = style
    book.save(tmp_path / "t.xlsx")

    values = {number: row["value"] for number, row in rows_of(tmp_path / "t.xlsx")}
    assert {n: Garbled if isinstance(v, Garbled) else v for n, v in values.items()} == {
        number: shown for number, (_, _, shown) in enumerate(cells, 4)
    }

    book.copy_worksheet(sheet)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="Several sheets"):
        rows_of(tmp_path / "t.xlsx")


def test_parquet_numbers_are_spelled_shortly(tmp_path):
    table = {"Name": [[1, 2], None, [3]], "value": pyarrow.array([0.1, None, 2], "float32")}
    pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / "t.parquet")
    assert rows_of(tmp_path / "t.parquet") == [
        (1, {"name": ["1", "2"], "value": "0.1"}),
        (3, {"name": ["3"], "value": "2.0"}),
    ]


def test_exported_formulas_stay_text_and_numbers_stay_numbers():
    formulas = ["=1+1", "+x", "-1+2", "@SUM(A1)", "\t=1", " =1", "='a'!A1"]
    numbers = ["-3", "+2.5", "-1e-5", "-.5"]
    _, row = csv.reader(csv_lines(["a"], [[*formulas, *numbers, -3, None]]))
    assert row == [*("'" + formula for formula in formulas), *numbers, "-3", ""]


@quick
@given(st.lists(st.text("'=+-@1e. \t\r\n\",;é", max_size=6) | st.text()))
def test_an_export_reads_back_unchanged(read, values):
    text = "".join(csv_lines(["name", "value"], [["a", value] for value in values]))
    assert [row["value"] for _, row in read("t.csv", text)] == values
