"""Schemathesis against the demo's data, on a loopback server that has no worker.

python -m benchmarks.api_fuzz [--examples N] [--seed N] [SCHEMATHESIS OPTIONS]

It calls as the administrator, who is also an organiser and holds every other role.
"""

import argparse
import os
import random
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# With these, generated input would name an address to call or a model to load.
LEFT_OUT = (
    "post_site_endpoints",
    "patch_site_endpoints_id",
    "post_site_models_id_try",
    "post_site_retrieval_models",
)
# Where to find ids, when it is not the path before them.
LISTS = {
    "statements": "people",
    "rerankers": "retrieval/datasets",
    "cases": "quality/audits/1/cases",
    "audits": "runs/1/audits",
}
BODY_IDS = {
    **dict.fromkeys(("model", "judge"), "models"),
    **dict.fromkeys(("a", "b"), "runs"),
    "release": "releases",
    "question_id": "questions",
}
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def use_real_ids() -> None:
    """Most generated ids would end in a 404 before the route has done anything."""
    import requests
    import schemathesis

    site, slug = os.environ["FUZZ_SITE"], os.environ["FUZZ_SLUG"]
    home, chance = f"/api/benchmarks/{slug}/", random.Random(0)

    @cache
    def read(path: str) -> Any:
        return requests.get(site + path, headers={"Authorization": os.environ["FUZZ_AUTH"]}).json()

    def an_id(path: str) -> int:
        for listing in (path, f"{home}{LISTS.get(path.split('/')[-2])}/"):
            if ids := [row["id"] for row in read(listing).get("results", ()) if "id" in row]:
                return int(chance.choice(ids))
        return chance.randint(1, 5)

    @schemathesis.hook
    def before_call(context: Any, case: Any, options: Any) -> None:
        values = case.path_parameters
        if "slug" in values and chance.random() < 0.97:
            values["slug"] = slug
        for name in sorted(values, key=lambda name: case.path.index(f"{{{name}}}")):
            if name.endswith("id") and chance.random() < 0.9:
                values[name] = an_id(
                    case.path.split(f"{{{name}}}")[0].format(**values | {"slug": slug})
                )
        for sent in (case.body, case.query):
            for name in sorted(BODY_IDS.keys() & sent) if isinstance(sent, dict) else ():
                if chance.random() < 0.8:
                    sent[name] = an_id(f"{home}{BODY_IDS[name]}/")
        # Each of these would shut the caller out of routes that are still to come.
        if case.path.endswith("assignments/{id}/decline/"):
            values["id"] = 0
        if case.path.endswith("/conflicts/") and isinstance(case.body, dict):
            case.body["party"] = f"@@{case.body.get('party')}"
        if isinstance(case.body, dict) and "requires_second_factor" in case.body:
            case.body["requires_second_factor"] = False
        if case.path.endswith("/roles/") and str(values["id"]) == str(read("/api/account/")["id"]):
            values["id"] = 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", default="25")
    parser.add_argument("--seed", default="1")
    arguments, more = parser.parse_known_args()
    with TemporaryDirectory() as folder:
        os.environ.update(STUMPER_DATA_DIR=folder, STUMPER_API_RATE="1000000")
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "EMAIL_URL", "STUMPER_URL"):
            os.environ.pop(name, None)
        found = serve_demo_data()
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{found['FUZZ_SITE']}/api/schema/"),
            *("--header", f"Authorization: {found['FUZZ_AUTH']}", "--checks", CHECKS),
            *("--phases", "coverage,fuzzing", "--no-shrink", "--max-redirects", "0"),
            *("--max-examples", arguments.examples, "--seed", arguments.seed),
            *(word for name in LEFT_OUT for word in ("--exclude-operation-id", name)),
            *more,
        ]
        hooks = {"SCHEMATHESIS_HOOKS": str(Path(__file__).resolve())}
        return subprocess.run(command, cwd=folder, env=os.environ | found | hooks).returncode


def serve_demo_data() -> dict[str, str]:
    from stumper.cli.site import open_site

    open_site()
    from waitress import create_server

    from reviewers.actions.reviews import take_next_question
    from stumper.accounts.actions.members import set_roles
    from stumper.accounts.actions.profile import create_api_token
    from stumper.accounts.models import Benchmark, Role, User
    from stumper.demo.seed import demo_site
    from stumper.wsgi import application

    with demo_site():
        benchmark, actor = Benchmark.objects.get(), User.objects.get(is_administrator=True)
    set_roles(actor=actor, benchmark=benchmark, user=actor, roles=Role.values)
    for number in (1, 2):
        take_next_question(actor=actor, benchmark=benchmark, round_number=number)
    server: Any = create_server(application, host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    return {
        "FUZZ_SITE": f"http://127.0.0.1:{server.effective_port}",
        "FUZZ_SLUG": benchmark.slug,
        "FUZZ_AUTH": f"Bearer {create_api_token(actor=actor, name='Fuzzing', scope='write')}",
    }


if __name__ == "__main__":
    sys.exit(main())
elif "FUZZ_SITE" in os.environ:  # Schemathesis has imported this file for its hook.
    use_real_ids()
