import argparse
from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import PORT, add_json, command


def add(commands: Any) -> None:
    serve = command(commands, "serve", "serving.serve", "serve the site, with its worker")
    serve.add_argument("--port", type=PORT, default=8000)
    serve.add_argument("--host", default="127.0.0.1", help="set STUMPER_URL when you change this")

    demo = command(commands, "demo", "demo.demo", "a sample site with simulated models", site=False)
    demo.add_argument("--port", type=PORT, default=8001)
    demo.add_argument("--folder", type=Path, default=Path("demo-data"))

    worker = command(commands, "worker", "serving.work", "run a worker without the web server")
    worker.add_argument("--parent", type=int, help=argparse.SUPPRESS)

    backup = command(commands, "backup", "operations.backup", "write a live site to one file")
    backup.add_argument("file", type=Path, help="such as stumper.zip")

    restore = command(commands, "restore", "operations.restore", "fill an empty site from a backup")
    restore.add_argument("file", type=Path)

    add_json(command(commands, "doctor", "operations.doctor", "check the services", site=False))

    schema = command(commands, "api-schema", "api.schema", "write the API's OpenAPI schema")
    schema.add_argument("--output", type=Path, metavar="FILE")

    summary = "let someone who has lost their second factor sign in with their password"
    command(commands, "remove-second-factor", "people.unlock", summary).add_argument("email")
