"""Which column holds which part of a question."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, takewhile
from string import ascii_lowercase

from curation.question_files.choice_keys import Style
from stumper.errors import InputError
from stumper.tables import column_name

# The usual names of each field, the likeliest first. Underscores do not count.
# `problem_id` is no id: it is usually a number in a textbook, and repeats.
_NAMES = {
    "id": "uid uuid unique_id question_id qid task_id record_id",
    "question": "question_text problem problem_text problem_statement prompt stem instruction "
    "input query text q sentence tweet 문제 질문",
    "context": "passage input",
    "task_instruction": "",
    "answer": "final_answer correct_answer answer_key correct_option correct_choice gold_answer "
    "golden_answer ground_truth expected_answer reference_answer best_answer answer_number "
    "answer_latex 정답 답",
    "answer_letter": "",
    "answer_text": "",
    "answer_from_0": "",
    "answer_from_1": "",
    "answers": "correct_answers accepted_answers gold_answers golden_answers",
    "answer_index": "answer_idx correct_index gold_index",
    "answer_type": "question_type",
    "choices": "options answer_choices answer_options 선택지 보기",
    "wrong_answers": "incorrect_answers distractors",
    "alternatives": "alternative_answers aliases",
    "unit": "units",
    "tolerance": "",
    "image": "picture image_path image_file img figure images image_url file_name",
    "image_description": "image_alt alt_text image_caption",
    "rationale": "explanation solution worked_solution reasoning cot_content 해설 풀이",
    "rationale_image": "solution_image explanation_image",
    "subject": "raw_subject subfield subdomain topic 과목",
    "field": "discipline domain high_level_domain",
    "category": "",
    "metadata": "meta",
    "author_name": "author",
    "language": "lang language_code",
    "date": "about_date question_date timestamp datetime created_at posted_at published_at",
    "date_day_first": "",
    "date_month_first": "",
    "variant_of": "variant_of_id original_id",
    "tags": "",
    "tag": "",
    "ignore": "",
}
FIELDS = tuple(_NAMES)
ColumnMap = Mapping[str, str] | Iterable[tuple[str, str]]  # A field, and the column that holds it.
COLUMN_ADVICE = 'Name the columns "question" and "answer", or map them.'

_KEY_FIELDS = {
    "answer": ~Style(0),
    "answer_letter": Style.LETTER,
    "answer_text": Style.TEXT,
    "answer_from_0": Style.FROM_0,
    "answer_from_1": Style.FROM_1,
    "answers": ~Style(0),
    "answer_index": Style.INDEX,
}
# These often mean something else, so they are the key only when nothing better is there.
_LAST_RESORT_KEYS = "target ideal gold expected expected_output correct key label output solution"
_DATE_FIELDS = ("date_day_first", "date_month_first", "date")
# A text and its label, with nothing that looks more like a question or an answer.
_LABELLED_TEXTS = "text sentence tweet"
_LABELS = "label gold_label class"
_TAG_COLUMNS = ("exam", "contest", "competition", "year", "level", "difficulty")
_MANY_COLUMNS = ("choices", "wrong_answers", "tag", "ignore")
_CHOICE_PREFIXES = ("choice", "option", "op", "answer", "")
_WRONG_ANSWER_PREFIXES = ("incorrectanswer", "wronganswer", "distractor")


@dataclass(frozen=True, slots=True)
class Layout:
    """Column names, or "" for a part that the row lacks."""

    id: str
    question: str
    context: str
    answer: str
    answer_type: str
    alternatives: str
    unit: str
    tolerance: str
    rationale: str
    rationale_image: str
    subject: str
    field: str
    category: str
    metadata: str
    author_name: str
    image_description: str
    language: str
    tags: str
    date: str
    year: str  # With `month`, it stands in for a missing date.
    month: str
    variant_of: str
    task_instruction: str
    # One column that holds a list, or a column for each item.
    choices: tuple[str, ...]
    wrong_answers: tuple[str, ...]
    images: tuple[str, ...]
    tag_columns: tuple[str, ...]

    key_styles: Style
    many_answers: bool
    date_field: str
    is_labelled_text: bool
    is_export: bool
    missing: str  # What is wrong, if the row cannot be a question.


class Columns:
    """The usual names, overridden by a person's own mapping."""

    def __init__(self, mapping: ColumnMap = ()) -> None:
        pairs = list(mapping.items() if isinstance(mapping, Mapping) else mapping)
        self._mapping: dict[str, list[str]] = {}
        for field, column in dict.fromkeys((_field(name), _bare(title)) for name, title in pairs):
            if field in self._mapping and field not in _MANY_COLUMNS:
                raise InputError(f'Several columns are mapped to "{field}". Choose one.')
            self._mapping.setdefault(field, []).append(column)
        self._unseen = {_bare(column): column for _, column in pairs if column}
        self._mapped = set(self._unseen)
        self.uses: dict[str, str] = {}  # Each column met so far, and its field or "".
        self._has_key_column = False
        self.layout = lru_cache(maxsize=256)(self._layout)

    def recognises(self, names: set[str]) -> bool:
        found = self._match(names)
        return "question" in found and not found.keys().isdisjoint(_KEY_FIELDS)

    def unseen(self) -> list[str]:
        """Mapped columns that no row has had."""
        return list(self._unseen.values())

    def _match(self, names: Collection[str]) -> dict[str, str]:
        columns = {name.replace("_", ""): name for name in names if name}
        found = {
            field: columns[name]
            for field, mapped in self._mapping.items()
            for name in mapped
            if name in columns
        }
        free = {bare: name for bare, name in columns.items() if bare not in self._mapped}
        key_is_mapped = not self._mapping.keys().isdisjoint(_KEY_FIELDS)
        date_is_mapped = not self._mapping.keys().isdisjoint(_DATE_FIELDS)
        for field, usual in _NAMES.items():
            if field in self._mapping or (key_is_mapped and field in _KEY_FIELDS):
                continue
            if date_is_mapped and field in _DATE_FIELDS:
                continue
            # Beside a decoded image, `image` is the path that it once had.
            preferred = "decoded_image" if field == "image" else ""
            if name := _first(f"{preferred} {field} {usual}", free):
                found[field] = name
        if not key_is_mapped and found.keys().isdisjoint(_KEY_FIELDS):
            name = _first(_LAST_RESORT_KEYS + ("" if "b" in free else " a"), free)
            name = name or _first(_LABELS, free)
            # Where earlier rows have a key of their own, this row has lost it.
            if name and not (self._has_key_column and name == found.get("rationale")):
                found["answer"] = name
        if found.get("question") == "instruction" and (body := _first(_LABELLED_TEXTS, free)):
            found["question"] = body
            if "task_instruction" not in self._mapping:
                found.setdefault("task_instruction", "instruction")
        return found

    def _layout(self, names: tuple[str, ...]) -> Layout:
        for name in names:
            self._unseen.pop(_bare(name), None)
        found = self._match(names)
        key_field = next((field for field in _KEY_FIELDS if field in found), "answer")
        key, styles = found.get(key_field, ""), _KEY_FIELDS[key_field]
        if key and key == found.get("rationale"):
            del found["rationale"]
        elif key:
            self._has_key_column = True
        columns = {_bare(name): name for name in names}
        free = {
            bare: name
            for bare, name in columns.items()
            if name not in found.values() and bare not in self._mapped
        }

        def series(field: str, prefixes: Iterable[str]) -> tuple[str, ...]:
            if field in self._mapping:
                return tuple(columns[name] for name in self._mapping[field] if name in columns)
            return (found[field],) if field in found else _series(prefixes, free)

        choices = series("choices", _CHOICE_PREFIXES)
        if len(choices) > 1 and choices[0][-1] in "01" and Style.INDEX in styles:
            styles &= ~(Style.FROM_1 if choices[0][-1] == "0" else Style.FROM_0)
        several = {
            "choices": choices,
            "wrong_answers": series("wrong_answers", _WRONG_ANSWER_PREFIXES),
            "image": series("image", ["image"]) or tuple(filter(None, [free.get("image1")])),
            "tag": series("tag", []) + tuple(free[name] for name in _TAG_COLUMNS if name in free),
        }
        uses = {name: f for f, name in found.items() if f == key_field or f not in _KEY_FIELDS}
        uses |= {name: field for field, group in several.items() for name in group}
        self.uses |= {name: uses.get(name) or self.uses.get(name, "") for name in names if name}
        date_field = next((field for field in _DATE_FIELDS if field in found), "date")
        has_own_date = date_field in found or "date" in self._mapping
        is_text = _bare(found.get("question", "")) in _LABELLED_TEXTS.split()
        is_label = key == _first(_LABELS, columns) and _bare(key) not in self._mapped
        missing = [field for field in ("question", key_field) if field not in found]
        return Layout(
            id=found.get("id", ""),
            question=found.get("question", ""),
            context=found.get("context", ""),
            answer=key,
            answer_type=found.get("answer_type", ""),
            alternatives=found.get("alternatives", ""),
            unit=found.get("unit", ""),
            tolerance=found.get("tolerance", ""),
            rationale=found.get("rationale", ""),
            rationale_image=found.get("rationale_image", ""),
            subject=found.get("subject", ""),
            field=found.get("field", ""),
            category=found.get("category", ""),
            metadata=found.get("metadata", ""),
            author_name=found.get("author_name", ""),
            image_description=found.get("image_description", ""),
            language=found.get("language", ""),
            tags=found.get("tags", ""),
            date=found.get(date_field, ""),
            year="" if has_own_date else free.get("year", ""),
            month=free.get("month", ""),
            variant_of=found.get("variant_of", ""),
            task_instruction=found.get("task_instruction", ""),
            choices=choices,
            wrong_answers=several["wrong_answers"],
            images=several["image"],
            tag_columns=several["tag"],
            key_styles=styles,
            many_answers=key_field == "answers",
            date_field=date_field,
            is_labelled_text=is_text and is_label,
            is_export="canary" in columns,
            missing=f"The {missing[0]} is missing. Found: {', '.join(names)[:200]}. {COLUMN_ADVICE}"
            if missing
            else "",
        )


def _bare(title: str) -> str:
    return column_name(title).replace("_", "")


def _field(name: str) -> str:
    for field, usual in _NAMES.items():
        if _bare(name) in f"{field} {usual}".replace("_", "").split():
            return field
    raise InputError(f'There is no field "{name}" to map. The fields are {", ".join(FIELDS)}.')


def _first(names: str, columns: Mapping[str, str]) -> str:
    return next((columns[name] for name in names.replace("_", "").split() if name in columns), "")


def _series(prefixes: Iterable[str], columns: Mapping[str, str]) -> tuple[str, ...]:
    """Two or more columns such as option_a, option_b or choice_1, choice_2."""
    for prefix in prefixes:
        for labels in (ascii_lowercase, count(0), count(1)):
            run = list(takewhile(columns.__contains__, (f"{prefix}{label}" for label in labels)))
            if len(run) > 1:
                return tuple(columns[name] for name in run)
    return ()
