"""Finding questions by their words.

Revisions are indexed after they are stored, so that an import does not wait for it. The worker
does that bit by bit, and a search first indexes whatever is left.
"""

import re
import unicodedata

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from curation.content import UNSPACED
from curation.models import Question, Revision
from curation.models.search import SearchEntry
from stumper.batching import batches

ACCENTS = re.compile("[\u0300-\u036f]")
WORD = re.compile(rf"[^\W_{UNSPACED}]+")
PAIR = re.compile(rf"(?=((?:(?=\w)[{UNSPACED}]){{1,2}}))")
LONGEST_WORD, SHORTEST_PREFIX = 40, 3
LONGEST_ENTRY = 250_000  # Characters: PostgreSQL's full-text value holds a megabyte.
SEARCHED = ("uid", "current__text", "current__subject", "current__tags")
BATCH = 500


def matching(questions: QuerySet[Question], term: str) -> QuerySet[Question]:
    """Those that have each word of the term, or a longer word that starts with it."""
    if words := words_of(term):
        index_revisions()
        # Adding 0 has SQLite walk the questions in order, and not fetch every match to sort them.
        questions = questions.alias(revision=F("current") + 0).filter(
            revision__in=_revisions_with(words)
        )
    for part in term.split():
        if not part.isalnum():  # The index holds no signs, so x^2 is then looked for as it is.
            as_typed = [(f"{name}__icontains", part) for name in SEARCHED]
            questions = questions.filter(Q(*as_typed, _connector=Q.OR))
    return questions


def words_of(text: str) -> set[str]:
    """Without case or accents. In a script without spaces, each letter and each pair is a word."""
    bare = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    plain = unicodedata.normalize("NFC", bare)
    pairs = [] if plain.isascii() else PAIR.findall(plain)
    return {word[:LONGEST_WORD] for word in WORD.findall(plain)} | {*pairs, *(p[0] for p in pairs)}


def _revisions_with(words: set[str]) -> RawSQL:
    """A word holds only letters and digits, so in quotes it is never syntax."""
    if connection.vendor == "sqlite":
        sql = "SELECT rowid FROM curation_words WHERE curation_words MATCH %s"
        return RawSQL(sql, [" ".join(f'"{w}"' + "*" * _is_prefix(w) for w in words)])
    sql = f"SELECT id FROM {SearchEntry._meta.db_table} WHERE words @@ %s::tsquery"
    return RawSQL(sql, [" & ".join(f"'{w}'" + ":*" * _is_prefix(w) for w in words)])


def _is_prefix(word: str) -> bool:
    return len(word) >= SHORTEST_PREFIX and word.isalpha()


def index_some_revisions() -> None:
    index_revisions(most=BATCH)


def index_revisions(most: int | None = None) -> None:
    if SearchEntry.objects.count() == Revision.objects.count():
        return
    missing = Revision.objects.filter(~Exists(SearchEntry.objects.filter(pk=OuterRef("pk"))))
    for batch in batches(list(missing.values_list("pk", flat=True)[:most]), BATCH):
        rows = Revision.objects.filter(pk__in=batch).order_by("pk")
        entries = [
            SearchEntry(pk, _entry(*texts, *tags, *tags.values()))
            for pk, tags, *texts in rows.values_list(
                "pk", "tags", "question__uid", "subject", "text"
            )
        ]
        SearchEntry.objects.bulk_create(entries, ignore_conflicts=True)


def _entry(*texts: str) -> str:
    return " ".join(sorted(words_of(" ".join(texts))))[:LONGEST_ENTRY]
