"""A release's questions and a run's answers as arrays. What cannot change is read only once."""

import hashlib
import json
import re
from functools import lru_cache
from string import ascii_uppercase

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast

from curation.content import MAX_CLASSES
from curation.models import Release, Revision
from grading.keeping import key_for
from grading.leaderboard import Entry
from grading.metrics.difficulty import positions
from grading.metrics.drift import Questions
from grading.metrics.outcomes import Integers
from grading.metrics.scores import Answers
from stumper.judging.choices import options_named
from stumper.judging.numbers import read_number
from stumper.judging.text import normalise
from stumper.keeping import kept

NO_PREDICTION = -1
_LETTER = re.compile(r"\(?[A-Ja-j][.)]?")
QUESTIONS_PER_CLASS = 4  # With fewer, keys that repeat are not taken for classes.


def questions_of(release: Release) -> Questions:
    return kept(("questions", release.pk, release.sealed_at), lambda: _read_questions(release))


def _read_questions(release: Release) -> Questions:
    revisions = Revision.objects.filter(release_items__release=release).order_by("pk")
    choices = Cast("choices", TextField())
    columns = ("pk", "about_date", "question__uid", "variant_of", "answer", choices)
    ids, days, originals, keys = [], [], [], []
    position_of: dict[str, int] = {}
    class_sets: set[frozenset[str]] = set()
    for pk, day, uid, original, key, listed in revisions.values_list(*columns).iterator(5000):
        position_of[uid] = len(position_of)
        options = _options(listed)
        ids.append(pk)
        days.append(day)
        originals.append(original)
        keys.append(options[ascii_uppercase.index(key)] if options else key)
        if len(class_sets) < 2:
            class_sets.add(frozenset(options))
    return Questions(
        ids=np.array(ids, np.intp),
        days=np.array(days, "datetime64[D]"),
        original=np.array([position_of.get(uid, -1) for uid in originals], np.intp),
        key=np.array([_code(key) for key in keys], np.intp),
        classes=np.unique(np.array([_code(c) for c in _classes(class_sets, keys)], np.intp)),
    )


def _classes(class_sets: set[frozenset[str]], keys: list[str]) -> frozenset[str]:
    """The choices if all questions share them, or the keys if they are few and no quantities."""
    if len(class_sets) != 1:
        return frozenset()
    shared = class_sets.pop()
    if all(map(_LETTER.fullmatch, shared or keys)):  # The real choices are in a text or an image.
        return frozenset()
    if shared:
        return shared
    names = frozenset(key.casefold() for key in keys)
    if not 2 <= len(names) <= min(MAX_CLASSES, len(keys) // QUESTIONS_PER_CLASS):
        return frozenset()
    is_quantity = names != {"0", "1"} and any(map(read_number, names))
    return frozenset(() if is_quantity else keys)


def answers_of(entry: Entry, questions: Questions, *, text_only: bool) -> Answers:
    outcomes = entry.result.outcomes
    at = positions(questions.ids, outcomes)
    key = questions.key[at]
    said = np.full(len(at), NO_PREDICTION, np.intp)
    if len(questions.classes) or (questions.original >= 0).any():
        said = kept(key_for("said", entry.result.key), lambda: _wrong_answers(entry, text_only))
    # The verdict has the last word: an answer that was marked wrong did not give the key.
    prediction = np.where(outcomes.right, key, np.where(said == key, NO_PREDICTION, said))
    return Answers(at, outcomes.scored, outcomes.right, key, prediction)


def _wrong_answers(entry: Entry, text_only: bool) -> Integers:
    """In the order of the outcomes."""
    attempts = entry.run.job.attempts.order_by("pk")
    attempts = attempts.filter(problem__image="") if text_only else attempts
    choices = Cast("problem__choices", TextField())
    rows = attempts.values_list("correct", "verdict__answer", "answer", choices).iterator(5000)
    codes = (
        _prediction(judged or parsed, listed) if correct is False else NO_PREDICTION
        for correct, judged, parsed, listed in rows
    )
    return np.fromiter(codes, np.intp)


@lru_cache(maxsize=256)
def _options(listed: str) -> tuple[str, ...]:
    return tuple(json.loads(listed))


@lru_cache(maxsize=256)
def _prediction(answer: str, listed: str) -> int:
    """A choice counts by its text, so that a variant may have its choices in another order."""
    if not (options := _options(listed)):
        return _code(answer) if answer else NO_PREDICTION
    named = options_named(normalise(answer), options)
    return _code(options[named.pop()]) if len(named) == 1 else NO_PREDICTION


@lru_cache(maxsize=256)
def _code(text: str) -> int:
    plain = normalise(text) or text
    number = read_number(plain)
    meaning = "\0{:x}/{:x}".format(*number.value.as_integer_ratio()) if number else plain.casefold()
    return int.from_bytes(hashlib.blake2b(meaning.encode(), digest_size=7).digest())
