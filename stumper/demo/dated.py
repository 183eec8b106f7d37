"""Questions that have a date, for the drift report, and that a line of Python solves."""

from dataclasses import dataclass
from datetime import date

from curation.content import Content
from curation.question_files import ImportedQuestion

ORIGIN = date(2000, 1, 1)
DAYS = [date(year, month, 3 * month - 2) for year in range(2021, 2025) for month in (2, 5, 7, 10)]


@dataclass(frozen=True)
class DatedQuestion:
    day: date
    is_variant: bool = False

    @property
    def uid(self) -> str:
        return f"days-{self.day}{'-iso' * self.is_variant}"

    @property
    def text(self) -> str:
        if self.is_variant:
            return f"Counting {ORIGIN} as day 0, what number has the day {self.day}?"
        return f"How many days after 1 January 2000 is {self.day.day} {self.day:%B %Y}?"

    @property
    def answer(self) -> int:
        return (self.day - ORIGIN).days

    @property
    def code(self) -> str:
        return f"from datetime import date\nprint(({self.day!r} - {ORIGIN!r}).days)".replace(
            "datetime.", ""
        )


QUESTIONS = [*map(DatedQuestion, DAYS), *(DatedQuestion(day, True) for day in DAYS[::2])]
MISKEYED = QUESTIONS[1]  # Its key is one too low, until a reader reports it.


def rows() -> list[ImportedQuestion]:
    return [
        ImportedQuestion(row, question.uid, "", _content_of(question))
        for row, question in enumerate(QUESTIONS, 1)
    ]


def _content_of(question: DatedQuestion) -> Content:
    return Content(
        text=question.text,
        answer=str(question.answer - (question == MISKEYED)),
        rationale="Add up the whole years, their leap days and the days of the last year.",
        subject="Calendars",
        about_date=question.day,
        variant_of=DatedQuestion(question.day).uid if question.is_variant else "",
    )
