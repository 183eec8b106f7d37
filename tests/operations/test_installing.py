"""The package as users get it, run from outside the checkout."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import urlopen

import pytest

from benchmarks.engine.processes import Process, wait_for
from benchmarks.engine.questions import write_sums

ROOT = Path(__file__).parents[2]
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")


def wheel(folder):
    subprocess.run([sys.executable, "-m", "pip", "wheel", *OFFLINE, "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_evaluates_and_serves(source, tmp_path, provider):
    # It borrows this environment's libraries, but not its link to the checkout.
    venv.create(tmp_path / "venv", symlinks=True)
    scripts, [packages] = tmp_path / "venv/bin", tmp_path.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = ["-m", "pip", "install", *OFFLINE, "--ignore-installed", "--no-compile"]
    subprocess.run([scripts / "python", "-I", *install, source(tmp_path)], check=True)

    def start(program, *arguments):
        return Process([scripts / program, *arguments], tmp_path, {"PYTHONPATH": ""})

    where = start("python", "-c", "import stumper; print(stumper.__file__)").finish().output
    assert Path(where).is_relative_to(packages)
    asked = (write_sums(tmp_path, 5), "--model", "sim", "--base-url", provider.url, "--json")
    assert json.loads(start("stumper", "eval", *asked).finish().output)["scored"] == 5

    server = start("stumper", "serve", "--port", 0)
    try:
        link = wait_for(lambda: re.search(r"(http://127.0.0.1:\d+)/setup/\S+", server.output))
        with urlopen(link[0]) as response:
            files = re.findall(r'"(/static/[^"]+)"', response.read().decode())
        assert any(name.endswith(".css") for name in files)
        for name in files:
            with urlopen(link[1] + name) as response:
                assert response.read()
    finally:
        server.popen.terminate()
        server.finish()
