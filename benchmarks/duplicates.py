"""How well and how quickly near-duplicates are found. Set DATABASE_URL to use an empty PostgreSQL.

python benchmarks/duplicates.py [DATA_FOLDER] [--questions N]
"""

import hashlib
import os
import random
import re
import resource
import statistics
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from importing import options, public_questions, spliced, stumper, write_rows

from stumper.cli.site import open_site

SAMPLE = 200
PREAMBLE = (
    "You are sitting a graduate examination. Work through the problem below step by step, state "
    "each assumption that you make, and end with your final answer on a line of its own. "
)
SCRIPTS = {"English": None, "Han": 0x4E00, "Hangul": 0xAC00}
generator = random.Random(0)


def renumber(text: str) -> str:
    return re.sub(r"\d+", lambda _: str(generator.randrange(2, 999)), text)


def reword(share: float, vocabulary: list[str]) -> Callable[[str], str]:
    """Shuffle the sentences, then drop, replace or add to this share of the words."""

    def edit(text: str) -> str:
        sentences = re.split(r"(?<=[.?]) ", text)
        words = " ".join(generator.sample(sentences, len(sentences))).split()
        for at in generator.sample(range(len(words)), max(1, round(share * len(words)))):
            other = generator.choice(vocabulary)
            words[at] = generator.choice(["", other, f"{words[at]} {other}"])
        return " ".join(words)

    return edit


def respell(text: str, first_letter: int | None) -> str:
    """Each word as one or two characters of another script, with no spaces."""
    if first_letter is None:
        return text

    def spelling(word: re.Match[str]) -> str:
        codes = hashlib.sha256(word[1].lower().encode()).digest()[: 1 if len(word[1]) < 4 else 2]
        return "".join(chr(first_letter + 4 * code + at) for at, code in enumerate(codes))

    return re.sub(r"([A-Za-z]{2,}) ?", spelling, text)


def searcher(folder: Path, path: Path) -> Callable[[str], list[str]]:
    """Import a file in another process. The result gives the ids of a text's near-duplicates."""
    from curation.duplicates import near_duplicates_for
    from stumper.cli.acting import act_on

    stumper(folder, "import", path, "--benchmark", path.stem)
    actor, benchmark = act_on(path.stem)
    return lambda text: [m.question.uid for m in near_duplicates_for(actor, benchmark, text)]


def measure_speed(search: Callable[[str], list[str]], texts: list[str]) -> None:
    times, cpu = [], time.process_time()
    for text in texts:
        started = time.perf_counter()
        search(text)
        times.append(1000 * (time.perf_counter() - started))
    print(
        f"first search {times[0]:.0f} ms, median {statistics.median(times):.0f} ms, "
        f"slowest {max(times):.0f} ms; {1000 * (time.process_time() - cpu) / len(times):.0f} ms "
        f"of CPU each; {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
    )


def measure_quality(folder: Path, texts: list[str], script: str) -> None:
    """Only the edited question counts as a right match, whatever else the sets repeat."""
    vocabulary = re.findall(r"[a-z]{2,}", " ".join(texts))
    unseen, stored = texts[:SAMPLE], texts[SAMPLE:]
    prefixed = len(stored) // 10
    rows = (
        {"id": n, "question": respell(PREAMBLE * (n < prefixed) + t, SCRIPTS[script]), "answer": 1}
        for n, t in enumerate(stored)
    )
    search = searcher(folder, write_rows(folder / f"{script}.jsonl", rows))
    plain = range(prefixed, len(stored))
    lightly, heavily = reword(0.1, vocabulary), reword(0.25, vocabulary)
    trials = {
        "numbers changed": (renumber, [n for n in plain if re.search(r"\d", stored[n])]),
        "10% reworded": (lightly, plain),
        "25% reworded": (heavily, plain),
        "10% reworded, under boilerplate": (lambda t: PREAMBLE + lightly(t), range(prefixed)),
    }
    for name, (edit, among) in trials.items():
        chosen = generator.sample(among, SAMPLE)
        found = {n: search(respell(edit(stored[n]), SCRIPTS[script])) for n in chosen}
        right = sum(str(n) in ids for n, ids in found.items())
        precision = right / sum(map(len, found.values()))
        print(f"{script}, {name}: recall {right / SAMPLE:.1%}, precision {precision:.1%}")
    for name, before in (("new questions", ""), ("new questions under boilerplate", PREAMBLE)):
        flagged = sum(bool(search(respell(before + text, SCRIPTS[script]))) for text in unseen)
        print(f"{script}, {name}: {flagged / SAMPLE:.1%} flagged")


def measure_grouping(texts: list[str]) -> None:
    """As for a split: how often an edited copy lands in its original's group."""
    from curation.duplicates.groups import Groups, Wording, near_pairs

    vocabulary = re.findall(r"[a-z]{2,}", " ".join(texts))
    stored = [PREAMBLE * (n % 10 == 0) + text for n, text in enumerate(texts)]
    edits = {
        "numbers changed": renumber,
        "10% reworded": reword(0.1, vocabulary),
        "25% reworded": reword(0.25, vocabulary),
    }
    for name, edit in edits.items():
        copies = [PREAMBLE * (n % 10 == 0) + edit(texts[n]) for n in range(5 * SAMPLE)]
        groups = Groups()
        for pair in near_pairs([Wording(text, text) for text in stored + copies]):
            groups.join(*pair)
        together = [groups.root(n) == groups.root(len(stored) + n) for n in range(len(copies))]
        largest = max(Counter(map(groups.root, range(len(stored)))).values())
        print(f"Grouping, {name}: recall {statistics.mean(together):.1%}, largest group {largest}")


def main() -> None:
    arguments = options(__doc__)
    questions = public_questions(arguments.data)
    texts = generator.sample([content.text for content in questions], len(questions))
    with TemporaryDirectory() as name:
        folder, os.environ["STUMPER_DATA_DIR"] = Path(name), name
        open_site()
        path = write_rows(folder / "large.jsonl", spliced(questions, arguments.questions))
        measure_speed(searcher(folder, path), texts[:50])
        print(f"Among {len(texts) - SAMPLE:,} public questions:")
        for script in SCRIPTS:
            measure_quality(folder, texts, script)
        measure_grouping(texts)


if __name__ == "__main__":
    main()
