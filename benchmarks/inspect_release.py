"""Inspect runs an exported release against the simulated provider, and scores it as Stumper does.

python -m benchmarks.inspect_release
"""

import json
import random
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from benchmarks.engine import peers
from benchmarks.engine.sites import Site
from benchmarks.importing import write_rows
from stumper.simulated import simulated_provider

QUESTIONS = 100


def main() -> None:
    draw = random.Random(0)

    def row(number: int) -> dict[str, object]:
        # Words of its own, or every sum would be a near-duplicate of the others.
        words = " ".join("".join(draw.choices(ascii_lowercase, k=6)) for _ in range(12))
        return {"question": f"{words}. What is {number} + -50?", "answer": number - 50}

    with TemporaryDirectory() as name, Site(Path(name)) as site, simulated_provider() as provider:

        def stumper(*arguments: object) -> None:
            if (done := site.start("stumper", *arguments, "--benchmark", "sums").finish()).status:
                raise SystemExit(done.errors)

        provider.options.accuracy = 0.6
        file = write_rows(site.folder / "sums.jsonl", map(row, range(QUESTIONS)))
        stumper("import", file, "--accepted")
        stumper("release", "seal", "v1", "--private-percent", 20)
        stumper("export", "--release", "v1", "--format", "hf", "--output", "v1")
        ours = json.loads(site.evaluate(site.folder / "v1", provider.url).finish().output)
        finished, theirs = peers.inspect(site.folder, site.folder / "v1", provider.url, 10)
    if theirs is None:
        raise SystemExit(finished.output + finished.errors)
    print(
        f"{ours['questions']} questions. Stumper: {ours['accuracy']:.2f}%. Inspect: {theirs:.2f}%."
    )
    if abs(ours["accuracy"] - theirs) > 1e-6:
        raise SystemExit("They differ.")


if __name__ == "__main__":
    main()
