"""Stumper and Label Studio, each asked for the same things in its own way."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.engine.peers import program
from benchmarks.engine.processes import Process
from benchmarks.engine.sites import Site
from benchmarks.site.servers import HOST, Reply, Server, free_port
from benchmarks.site.sites import PASSWORD, SLUG
from stumper.batching import batches

REVIEWERS = 8
FEEDBACK = "Hard, and well posed."


class Stumper(Server):
    reviews_each = 2  # The seeded benchmark's first round.
    API = f"/api/benchmarks/{SLUG}"

    def __init__(self, site: Site) -> None:
        port = free_port()
        super().__init__(site.start("stumper", "serve", "--port", port), port, "/healthz")

    def sign_in(self) -> None:
        token = self.ask("/accounts/login/").cookies["csrftoken"]
        form = {"login": "organiser0@example.org", "password": PASSWORD}
        body = urlencode({**form, "csrfmiddlewaretoken": token})
        reply = self.ask("/accounts/login/", body, Cookie=f"csrftoken={token}")
        self.cookie = f"sessionid={reply.cookies['sessionid']}"

    def page(self, path: str) -> Reply:
        return self.ask(f"/b/{SLUG}/{path}", Cookie=self.cookie)

    def call(self, who: str, path: str, body: object = None) -> Reply:
        return self.ask(path, body, Authorization=f"Bearer {who}@example.org")

    def questions(self) -> Iterator[dict[str, Any]]:
        url = f"{self.API}/questions/?page_size=200"
        while url:
            parts = urlsplit(url)
            page = self.call("organiser0", f"{parts.path}?{parts.query}").json()
            yield from page["results"]
            url = page["next"]

    def list(self, state: str = "", term: str = "") -> int:
        """How many it gives."""
        query = urlencode({"state": state, "q": term, "page_size": 50})
        return len(self.call("organiser0", f"{self.API}/questions/?{query}").json()["results"])

    def show(self, state: str = "", term: str = "") -> int:
        """The same list as a page, with a count for each state."""
        page = self.page(f"questions/?{urlencode({'state': state, 'q': term})}")
        return page.body.count(b'class="entry"')

    def take(self, reviewer: int) -> tuple[int, int]:
        """What to submit to, and the question."""
        taken = self.call(f"reviewer{reviewer}", f"{self.API}/assignments/next/", {}).json()
        return taken["id"], hash(taken["question"]["text"])

    def submit(self, reviewer: int, pk: int) -> None:
        review = {"score": "4", "feedback": FEEDBACK}
        self.call(f"reviewer{reviewer}", f"{self.API}/assignments/{pk}/review/", review)

    def export(self) -> int:
        return self.call("organiser0", f"{self.API}/questions/export/").body.count(b"\n")


class LabelStudio(Server):
    reviews_each = 1
    SILENT = {
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "FEATURE_FLAGS_OFFLINE": "true",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
    }
    FORM = """<View><Text name="text" value="$text"/><Text name="answer" value="$answer"/>
        <Rating name="score" toName="text"/><TextArea name="feedback" toName="text"/></View>"""

    def __init__(self, folder: Path) -> None:
        port, self.folder, self.tokens = free_port(), folder, ["benchmark-token"]
        command = [
            *(program("label-studio", "label-studio", "label-studio==1.23.2"), "start"),
            *("--no-browser", "--internal-host", HOST, "--port", port, "--data-dir", folder),
            *("--username", "owner@example.org", "--password", PASSWORD),
            *("--user-token", self.tokens[0], "--enable-legacy-api-token"),
        ]
        env = {f"LABEL_STUDIO_{name}": value for name, value in self.SILENT.items()}
        env |= {f"XDG_{name}_HOME": str(folder) for name in ("DATA", "CONFIG", "CACHE")}
        super().__init__(Process(command, folder, env), port, "/health")

    def call(self, path: str, body: object = None, who: int = 0) -> Reply:
        return self.ask(f"/api/{path}", body, Authorization=f"Token {self.tokens[who]}")

    def fill(self, questions: Iterator[dict[str, Any]]) -> None:
        self.call("projects/", {"title": SLUG, "label_config": self.FORM})
        names = ("uid", "text", "choices", "answer", "rationale", "subject", "category", "state")
        for batch in batches(questions, 10_000):
            tasks = [{"data": {name: each[name] for name in names}} for each in batch]
            self.call("projects/1/import", tasks)
        for number in range(1, REVIEWERS):
            self.call("users/", {"email": f"{number}@example.org", "username": f"user{number}"})
        # Its API gives a token only to that token's owner.
        with closing(sqlite3.connect(self.folder / "label_studio.sqlite3")) as database:
            rows = database.execute("SELECT key FROM authtoken_token ORDER BY user_id")
            self.tokens = [token for (token,) in rows]

    def list(self, state: str = "", term: str = "") -> int:
        items = [
            {"filter": f"filter:tasks:data.{name}", "operator": how, "type": "String", "value": it}
            for name, how, it in (("state", "equal", state), ("text", "contains", term))
            if it
        ]
        query = json.dumps({"filters": {"conjunction": "and", "items": items}})
        asked = {"project": 1, "page": 1, "page_size": 50, **({"query": query} if items else {})}
        return len(self.call(f"tasks/?{urlencode(asked)}").json()["tasks"])

    def take(self, reviewer: int) -> tuple[int, int]:
        pk = self.call("projects/1/next/", who=reviewer).json()["id"]
        return pk, pk

    def submit(self, reviewer: int, pk: int) -> None:
        result = [
            {"from_name": name, "to_name": "text", "type": kind, "value": value}
            for name, kind, value in (
                ("score", "rating", {"rating": 4}),
                ("feedback", "textarea", {"text": [FEEDBACK]}),
            )
        ]
        self.call(f"tasks/{pk}/annotations/", {"result": result}, reviewer)

    def export(self) -> int:
        exported = self.call("projects/1/export?exportType=JSON&download_all_tasks=true")
        return exported.body.count(b'"inner_id"')
