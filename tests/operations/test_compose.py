"""The Compose file's own commands, on PostgreSQL and Redis, without containers."""

import json
import re
from pathlib import Path
from urllib.request import urlopen

import yaml

from benchmarks.engine.clusters import cluster
from benchmarks.engine.processes import wait_for
from tests.services import service

COMPOSE = Path(__file__).parents[2] / "deploy/compose.yaml"
ON_LOOPBACK = {"0.0.0.0": "127.0.0.1", "8000": "0"}


def test_the_services_screen_a_question_and_satisfy_the_doctor(tmp_path, provider):
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    with cluster(tmp_path, service("TEST_POSTGRES_URL"), service("TEST_REDIS_URL")) as site:
        assert services["web"]["environment"].keys() <= site.env.keys()

        def start(name):
            return site.start(*(ON_LOOPBACK.get(part, part) for part in services[name]["command"]))

        web = start("web")
        url = wait_for(lambda: re.search(r"http://127.0.0.1:\d+", web.output))[0]
        with urlopen(f"{url}/healthz") as response:
            assert response.status == 200
        start("worker"), start("beat")
        site.call("add_model", provider.url)
        site.call("screen", "What is 2 + 2?")
        assert wait_for(lambda: site.call("screening_outcomes")) == ["stumped"]

        doctor = site.start("stumper", "doctor", "--json").finish()
        found = {check["subject"]: check["status"] for check in json.loads(doctor.output)["checks"]}
        assert doctor.status == 0, doctor.output
        assert {found[s] for s in ("database", "worker", "broker", "endpoint Simulated")} == {"ok"}
