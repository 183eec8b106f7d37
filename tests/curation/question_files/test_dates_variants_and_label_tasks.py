import csv
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.question_files import FaultyFileError, LabelTask, read_questions
from curation.question_files.dates import readings
from stumper.errors import InputError

DAY, MONTH, YEAR = date(2024, 3, 5), date(2024, 3, 1), date(2024, 1, 1)


@pytest.fixture
def read(tmp_path):
    def read(header, rows, **options):
        path = tmp_path / "set.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header.split(","), *rows])
        return [question.content for question in read_questions(path, **options)]

    return read


@pytest.fixture
def dates(read):
    def dates(*cells, column="Date", **options):
        rows = [(f"Q{n}?", "x", cell) for n, cell in enumerate(cells)]
        return [each.about_date for each in read(f"question,answer,{column}", rows, **options)]

    return dates


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        (DAY, "2024-03-05|2024/3/5|2024.03.05|20240305|20240305.0|20240305T101500Z|2024年3月5日"),
        (DAY, "5 March 2024|Mar. 5th, 2024|05-MAR-24|Tuesday, 5th of March 2024|２０２４-03-05"),
        (DAY, "2024-03-05T23:30:00-08:00|2024-03-05 00:00:00.123 UTC|March 5, 2024 at 1:05 PM"),
        (DAY, "Tue Mar 05 12:00:00 +0000 2024|Tue, 05 Mar 2024 12:00:00 GMT|05Mar2024"),
        (DAY, "45356|45356.5|1709640000|1709640000.25|1709640000000"),
        (MONTH, "2024-03|3/2024|March 2024|Mar-24|202403|2024 Mar"),
        (YEAR, "2024|2024.0| 2024 |2024Q1|Q1 2024|1/1/2024"),
        (None, "|n/a|NaT"),
    ],
)
def test_a_date_is_read_however_it_is_spelled(dates, meant, spellings):
    cells = spellings.split("|")
    assert dates(*cells) == [meant] * len(cells)


@settings(derandomize=True, max_examples=50)
@given(st.dates(date(1000, 1, 1)))
def test_any_day_survives_the_usual_spellings(day):
    for style in ("%Y-%m-%d", "%d %B %Y", "%a %b %d 10:00:00 %Y", "%Y%m%d"):
        assert readings(day.strftime(style)) == {"": day}
    assert readings(day.strftime("%d/%m/%Y"))["date_day_first"] == day


@pytest.mark.parametrize(
    "typed", ["soon", "2024-02-30", "13/13/2024", "Mar 24", "7", "2020-2021", "500 BC", "1.2.3"]
)
def test_what_is_no_date_is_refused_with_its_row(dates, typed):
    with pytest.raises(InputError, match=f'Row 3: The date "{typed}" cannot be read'):
        dates("2024", typed)


def test_the_whole_column_settles_whether_the_day_or_the_month_comes_first(dates):
    assert dates("05/03/2024", "31/03/2024")[0] == DAY
    assert dates("3/5/24 14:00", "3/31/24 9:00")[0] == DAY
    with pytest.raises(InputError, match=r"5 March 2024 \(date_day_first\), or 3 May 2024"):
        dates("05/03/2024", "2024-03-31")
    with pytest.raises(InputError, match=r"day comes first in row 2 .* the month in row 3"):
        dates("31/03/2024", "03/31/2024")
    assert dates("05/03/2024", columns={"date_day_first": "Date"}) == [DAY]
    assert dates("03/05/2024", column="date_month_first") == [DAY]
    assert dates("soon", columns={"date": ""}) == [None]


def test_a_year_and_a_month_stand_in_for_a_date(read, dates):
    assert dates("2024", "2nd year", "12345", column="year") == [YEAR, None, None]
    rows = [("Q?", "x", 2024, month) for month in ("3", "March", "3.0", "")]
    found = [each.about_date for each in read("question,answer,year,month", rows)]
    assert found == [MONTH, MONTH, MONTH, YEAR]


def test_a_workbook_s_dates_are_read_whatever_their_format(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["question", "answer", "date"])
    for row, style in enumerate(["dd/mm/yyyy", "m/d/yy h:mm", "mmm-yy"], 2):
        book.active.append([f"Q{row}?", "x", datetime(2024, 3, 5, 9)])
        book.active.cell(row, 3).number_format = style
    book.save(path := tmp_path / "set.xlsx")
    assert [question.content.about_date for question in read_questions(path)] == [DAY] * 3


def test_dangling_and_circular_variants_are_reported_with_their_rows(read):
    links = {"a": "7.0", "7": "", "b": "c", "c": "b", "d": "d", "e": "gone", "f": "b"}
    links |= {"g": "stored", "h": "loops"}
    rows = [(uid, f"{uid}?", "x", original) for uid, original in links.items()]
    site = {"stored": "", "loops": "h"}
    with pytest.raises(FaultyFileError) as raised:
        read(
            "id,question,answer,Variant of",
            rows,
            stored=lambda uids: {uid: site[uid] for uid in uids if uid in site},
        )
    circles = {fault.row: "leads back" in fault.message for fault in raised.value.faults}
    assert circles == {4: True, 5: True, 6: True, 7: False, 10: True}


def test_ids_that_all_have_a_point_keep_it(read):
    rows = [("1.0", "A?", "x", ""), ("2.0", "B?", "x", "1.0")]
    assert read("id,question,answer,variant_of", rows)[1].variant_of == "1.0"


def test_an_export_may_hold_a_variant_without_its_original(read):
    [found] = read("id,question,answer,variant_of,canary", [("a", "Q?", "x", "gone", "GUID")])
    assert found.variant_of == "gone"


TEXTS = [("Lovely day", "not hateful"), ("Go away", "Hateful "), ("Out!", "hateful")] * 2


def test_texts_with_labels_become_one_multiple_choice_task(read):
    found = read("text,label", [*TEXTS, ("Boo", "hateful")])
    assert {each.choices for each in found} == {("hateful", "not hateful")}
    assert [each.answer for each in found] == list("BAABAAA")
    assert found[0].text == "Which label fits this text?\n\nLovely day"


@pytest.mark.parametrize("filled", [1, 6])
def test_the_instruction_may_stand_once_or_in_every_row(read, filled):
    rows = [("Hateful?" * (n < filled), *row) for n, row in enumerate(TEXTS)]
    found = read("instruction,text,label", rows)
    assert found == read("text,label", TEXTS, task=LabelTask("Hateful?"))
    assert found[5].text == "Hateful?\n\nOut!"


def test_codes_get_the_names_of_their_classes(read):
    task = LabelTask("Hateful?", ("1=hateful", "0=not hateful"))
    found = read("tweet,class", [("Hi", "0"), ("Out!", "1.0"), ("Boo", "HATEFUL")], task=task)
    assert [each.answer for each in found] == list("BAA")
    with pytest.raises(InputError, match='Row 2: The label "2" is not among the classes'):
        read("text,label", [("Hi", "2")], task=task)
    with pytest.raises(InputError, match="from 2 to 200 classes"):
        read("text,label", TEXTS, task=LabelTask(classes=("a,b",)))


@pytest.mark.parametrize("codes", ["0 1", "0.0 1.0", "-1 1", "1 2 3", "LABEL_0 LABEL_1"])
@pytest.mark.parametrize("instruction", ["", "Is it hateful?"])
def test_codes_that_nothing_explains_are_refused(read, codes, instruction):
    rows = [(f"Post {n}", code) for n, code in enumerate(codes.split() * 2)]
    with pytest.raises(InputError, match="which a model cannot know"):
        read("text,label", rows, task=LabelTask(instruction))


def test_codes_stand_if_they_are_explained_or_asked_for(read):
    rows = [(f"Post {n}", str(1 + n % 3)) for n in range(6)]
    for task in (LabelTask("Rate it, 1-3."), LabelTask(classes=("1", "2", "3"))):
        assert read("text,label", rows, task=task)[0].choices == ("1", "2", "3")


def test_more_classes_than_letters_are_listed_in_the_question(read):
    found = read("text,label", [(f"T{n}", f"intent {n % 30}") for n in range(60)])
    assert (found[1].choices, found[1].answer) == ((), "intent 1")
    assert "intent 29" in found[1].text


def test_a_quiz_is_not_taken_for_a_label_task(read):
    assert not read("text,label", [("2+2?", "4"), ("1+3?", "4"), ("1+1?", "2")])[0].choices
    assert not read("question,label", TEXTS)[0].choices
    assert not read("text,label", TEXTS, columns={"answer": "label"})[0].choices
