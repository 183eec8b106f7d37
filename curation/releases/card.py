"""The data card and change log that go with an exported release."""

import json
from collections.abc import Iterator

from curation.exports import COLUMNS, canary_of
from curation.models import Release
from curation.releases.differences import change_log, in_words
from curation.releases.errata import errata_in
from curation.releases.statistics import mix_of, side_by_side
from stumper.plain_text import in_markdown, one_line

DATA_FILE = "data/test-00000-of-00001.parquet"
SIZE_CATEGORIES = {1000: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M"}
PRIVATE = "**This is a private set. Do not publish it, or upload it where others can read it.**"


def data_card(release: Release) -> str:
    return "\n\n".join(_card(release)) + "\n"


def _card(release: Release) -> Iterator[str]:
    benchmark = release.benchmark
    title = one_line(f"{benchmark.name} {release.name}")
    size = next((name for top, name in SIZE_CATEGORIES.items() if release.size < top), "1M<n<10M")
    header = {
        "pretty_name": title,
        "task_categories": ["question-answering"],
        "size_categories": [size],
        "configs": [
            {"config_name": "default", "data_files": [{"split": "test", "path": DATA_FILE}]}
        ],
    }
    # JSON is YAML too, and quotes whatever a name may hold.
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in header.items()]
    yield "\n".join(["---", *lines, "---"])
    yield f"# {in_markdown(title)}"
    if release.is_private:
        yield PRIVATE
    for text in (benchmark.description, release.description):
        yield from (in_markdown(line) for line in text.splitlines() if line.strip())
    yield (
        f"Sealed on {release.sealed_at:%Y-%m-%d}. Questions: {release.size:,}. "
        f"Content hash: `{release.content_hash}`."
    )
    yield "## Use"
    yield (
        "```python\nfrom datasets import load_dataset\n\n"
        'questions = load_dataset("path/to/this/folder", split="test")\n```'
    )
    yield "Do not train on these questions. Every row carries this canary:"
    yield f"> {canary_of(benchmark)}"
    yield "## Mix"
    for heading, rows in side_by_side(mix_of(release.strata)).items():
        cells = [
            f"| {in_markdown(name)} | {count:,} | {count / release.size:.1%} |"
            for name, (count,) in rows
        ]
        yield "\n".join([f"| {heading} | Questions | Share |", "|---|--:|--:|", *cells])
    if errata := errata_in(release):
        yield "## Known errors"
        yield "Reviewers have upheld these reports. The rows are as they were sealed."
        for _, report in errata:
            said = f"{report.revision.question.uid} ({report.get_kind_display()}): {report.ruling}"
            yield f"- {in_markdown(said)}"
    yield "## Columns"
    yield "Those up to `canary` are the columns of Humanity's Last Exam."
    cells = [f"| `{name}` | {meaning} |" for name, meaning in COLUMNS.items()]
    yield "\n".join(["| Column | Holds |", "|---|---|", *cells])
    yield "## Changes"
    yield "See [CHANGELOG.md](CHANGELOG.md). A question keeps its id from release to release."


def change_log_lines(release: Release) -> Iterator[str]:
    """Back to the first release of its side."""
    yield "# Changes\n"
    while True:
        yield f"\n## {in_markdown(release.name)}, {release.sealed_at:%Y-%m-%d}\n\n"
        if not release.previous:
            yield f"The first release. Questions: {release.size:,}.\n"
            return
        changes = change_log(release)
        yield f"Since {in_markdown(release.previous.name)}: {in_words(changes)}.\n"
        yield "\n" if changes else ""
        for each in changes:
            reason = f". {in_markdown(each.reason)}" if each.reason else ""
            yield f"- {each.label.capitalize()}: {in_markdown(each.uid)}{reason}\n"
        release = release.previous
