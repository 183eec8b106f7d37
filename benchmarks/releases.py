"""Time and memory of splitting, comparing and exporting a large release.

python -m benchmarks.releases [DATA_FOLDER] [--questions N]
"""

import json
import random
import resource
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.engine.sites import Site
from benchmarks.importing import options, public_questions, spliced, write_rows


def scrambled(rows: Iterator[dict[str, Any]], words: list[str]) -> Iterator[dict[str, Any]]:
    """Spliced rows are near-duplicates of each other. These have words of their own."""
    generator = random.Random(0)
    for row in rows:
        count = len(row["question"].split())
        choices = [
            " ".join(generator.choices(words, k=4)) for _ in json.loads(row["choices"] or "[]")
        ]
        text = " ".join(generator.choices(words, k=count))
        yield row | {"question": text, "choices": json.dumps(choices) if choices else ""}


def measure(site: Site, label: str, *arguments: object) -> Any:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = site.start("stumper", *arguments).finish(900)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.status:
        raise SystemExit(done.errors)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label}: {done.seconds:.1f} s, {cpu:.1f} s of CPU, {done.megabytes:.0f} MB", flush=True)
    return json.loads(done.output) if "--json" in arguments else None


def main() -> None:
    arguments = options(__doc__)
    questions = public_questions(arguments.data)
    words = " ".join(each.text for each in questions).split()
    with TemporaryDirectory() as name, Site(Path(name)) as site:
        rows = scrambled(spliced(questions, arguments.questions), words)
        file, exam = write_rows(site.folder / "exam.jsonl", rows), ("--benchmark", "exam")
        measure(site, "import", "import", file, *exam, "--accepted")
        split = ("release", "preview", "--private-percent", 20, "--json")
        plan = measure(site, "preview a split", *split, *exam)
        print(f"  {plan['private']['size']:,} private; largest group {plan['largest_group']:,}")
        sealed = measure(site, "seal", "release", "seal", "v1", *exam, "--json")
        for kind in ("jsonl", "csv", "hf", "zip"):
            wanted = ("--release", "v1", "--format", kind, "--output", f"v1.{kind}")
            measure(site, f"export {kind}", "export", *exam, *wanted)
        copy = ("--benchmark", "copy")
        measure(site, "import the zip", "import", "v1.zip", *copy, "--accepted")
        again = measure(site, "seal the copy", "release", "seal", "v1", *copy, "--json")
        if again["content_hash"] != sealed["content_hash"]:
            raise SystemExit("The copy has another hash.")
        measure(site, "seal again", "release", "seal", "v2", *exam)
        measure(site, "diff", "release", "diff", "v1", "v2", *exam)

        file = write_rows(site.folder / "alike.jsonl", spliced(questions, arguments.questions))
        measure(site, "import look-alikes", "import", file, "--benchmark", "alike", "--accepted")
        plan = measure(site, "preview their split", *split, "--benchmark", "alike")
        print(f"  largest group {plan['largest_group']:,}")


if __name__ == "__main__":
    main()
