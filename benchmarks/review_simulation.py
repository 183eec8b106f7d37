"""Drive questions through both rounds of review to the prizes, and check the result.

It uses the product's own actions, on SQLite in a scratch folder. People and prizes scale with the
number of questions: 13,000 have 1,000 contributors, 200 reviewers and 550 prizes. The exit status
is 1 if an invariant is broken.
"""

import argparse
import json
import os
import sys
from tempfile import TemporaryDirectory

from django.db import connection

from stumper.cli.demo import SITE_VARIABLES
from stumper.cli.site import open_site
from stumper.process import tune_process


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=13_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--lean", type=float, default=0.6, help="the standard deviation of reviewers' leans"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args()
    if arguments.questions < 1:
        parser.error("--questions must be at least 1")

    with TemporaryDirectory(prefix="stumper-simulation-") as folder:
        for name in SITE_VARIABLES:
            os.environ.pop(name, None)
        os.environ.update(STUMPER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="stumper.settings")
        tune_process()
        open_site()
        connection.cursor().execute("PRAGMA synchronous = OFF")  # The data is thrown away.
        from simulation.process import simulate  # Only now can models be imported.

        figures = simulate(arguments.questions, arguments.seed, arguments.lean)

    if arguments.json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name}: {value}" for name, value in figures.items()))
    return int(bool(figures["violations"]))


if __name__ == "__main__":
    sys.exit(main())
