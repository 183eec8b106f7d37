"""Made-up questions whose lengths and word frequencies are like those of real ones."""

from datetime import date, timedelta
from itertools import accumulate, product
from random import Random

from curation.content import CATEGORIES, Content

USUAL = (
    "the of a and is in to that with for what be let an are as by on at this which we has it "
    "each number if all from such find given following consider value answer function two where "
    "point set group how many first order energy state system time field between assume compute "
    "minimum space graph reaction mass cell patient prime surface matrix integer theorem"
)
FORMULAS = (
    r"$x^{{{0}}} + {1}y$",
    r"$\frac{{{0}}}{{{1}}}$",
    r"\(\sum_{{k=1}}^{{{0}}} k^{{{1}}}\)",
    r"$\mathbb{{Z}}/{0}\mathbb{{Z}}$",
    "{0}.{1} kJ/mol",
    "**{0}**",
)
SYLLABLES = [a + b for a, b in product("bcdfglmnprstv", ("a", "e", "i", "o", "u", "er", "on"))]
# First and last code point of Hangul and of the common Chinese characters.
SCRIPTS = {"ko": (0xAC00, 0xB3FF), "ja": (0x4E00, 0x55FF)}
COMMON_TERM, RARE_TERM, KOREAN_TERM = "function", "cohomology", "행렬"
SUBJECTS = 400


class Writer:
    def __init__(self, draw: Random) -> None:
        self.draw = draw
        coined = (self.word() for _ in range(60_000))
        self.words = [*USUAL.split(), *coined]
        self.words.insert(3000, RARE_TERM)
        self.weights = list(accumulate(1 / rank for rank in range(2, len(self.words) + 2)))
        self.subjects = [
            (f"{self.word().title()} {draw.choice(('theory', 'methods', 'history'))}", category)
            for category in draw.choices(CATEGORIES, (41, 9, 7, 11, 10, 4, 9, 9), k=SUBJECTS)
        ]
        self.stock = self.prose(200_000)

    def word(self) -> str:
        return "".join(self.draw.choices(SYLLABLES, k=self.draw.randint(2, 4)))

    def prose(self, length: int) -> str:
        """With `length` words, by Zipf's law."""
        draw = self.draw
        words = draw.choices(self.words, cum_weights=self.weights, k=length)
        for at in range(9, length, 18):
            words[at] = draw.choice(FORMULAS).format(draw.randrange(2, 999), draw.randrange(2, 99))
            words[at - 5] += draw.choice((",", ".", ".", ".\n\n"))
        return " ".join(words)

    def passage(self, characters: int) -> str:
        """Cheaper than `prose`, for text that nothing compares."""
        start = self.draw.randrange(len(self.stock) // 2)
        return self.stock[start : start + self.draw.randint(characters // 4, 7 * characters // 4)]

    def question(self) -> Content:
        draw = self.draw
        length = min(8 + int(draw.lognormvariate(4.4, 0.8)), 3000)
        language = draw.choices(("en", *SCRIPTS), (98, 1, 1))[0]
        text = self.prose(length).capitalize() if language == "en" else self._in(language, length)
        subject, category = self.subjects[int(SUBJECTS * draw.random() ** 2)]
        options = draw.randint(5, 8) if draw.random() < 0.24 else 0
        exam = {"exam": f"Exam {draw.randrange(12)}", "year": str(draw.randint(2015, 2025))}
        return Content(
            text=f"{text}?",
            choices=tuple(f"{self.prose(4)} {number}" for number in range(options)),
            answer=draw.choice("ABCDE") if options else str(draw.randrange(10, 100_000)),
            rationale=self.passage(700),
            subject=subject,
            category=category,
            language=language,
            tags=exam if draw.random() < 0.2 else {},
            about_date=date(2018, 1, 1) + timedelta(draw.randrange(2500)),
        )

    def _in(self, language: str, length: int) -> str:
        letters = [chr(self.draw.randint(*SCRIPTS[language])) for _ in range(3 * length)]
        if language == "ja":
            return "".join(letters)
        words = ["".join(letters[at : at + 3]) for at in range(0, len(letters), 3)]
        return " ".join([*words, f"{KOREAN_TERM}의"])
