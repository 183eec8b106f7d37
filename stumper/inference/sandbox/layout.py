"""What exists inside the sandbox. Whatever is not listed here is not there.

No folder such as /usr or the virtual environment is shown whole: people keep projects, `.env`
files and data in those.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from stumper.inference.sandbox.results import Limits, SandboxError

PACKAGES = ("numpy", "sympy", "mpmath")
PYTHON = "/python/bin/python"
SUPERVISOR = "/python/supervisor.py"
ENVIRONMENT = {
    "HOME": "/tmp",
    "PATH": "/python/bin",
    "LD_LIBRARY_PATH": "/libraries",
    "PYTHONHOME": "/python",
    "PYTHONPATH": "/packages",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",  # Code that is stopped keeps what it printed.
    "PYTHONHASHSEED": "0",
    "PYTHONINTMAXSTRDIGITS": "0",
    # Each further thread and arena would reserve a share of the memory limit.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", "65534", "--gid", "65534", "--hostname", "sandbox"),
    *("--die-with-parent", "--new-session", "--as-pid-1"),
)


def command(limits: Limits) -> list[str]:
    """Starts the supervisor. Its arguments follow."""
    if sys.platform != "linux":
        raise SandboxError("It needs Linux.")
    if not (bubblewrap := shutil.which("bwrap")):
        raise SandboxError("bubblewrap (bwrap) is not installed.")
    return [
        *(bubblewrap, *ISOLATION, *_python()),
        *("--proc", "/proc", "--remount-ro", "/proc"),
        *("--size", str(limits.files), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        # No real devices: under root, the code would own them and could change their modes.
        *("--symlink", "/tmp", "/dev/shm", "--symlink", "/tmp/.null", "/dev/null"),
        *("--remount-ro", "/", PYTHON, SUPERVISOR),
    ]


@cache
def _python() -> list[str]:
    """The interpreter, its standard library, the packages, and the libraries that they load."""
    interpreter = Path(sys.executable).resolve()
    standard = Path(sysconfig.get_path("stdlib"))
    standard_inside = f"/python/{sys.platlibdir}/{standard.name}"
    packages = {f"/packages/{name}": _folder_of(name) for name in PACKAGES}
    binaries = [interpreter, *standard.glob("lib-dynload/*.so"), *_folder_of("numpy").rglob("*.so")]
    shown = {
        PYTHON: interpreter,
        SUPERVISOR: Path(__file__).with_name("supervisor.py"),
        standard_inside: standard,
        **packages,
        **dict(_libraries_of(binaries)),
    }
    options = [part for inside, path in shown.items() for part in ("--ro-bind", str(path), inside)]
    if (standard / "site-packages").is_dir():
        hidden = f"{standard_inside}/site-packages"
        options += ["--tmpfs", hidden, "--remount-ro", hidden]
    return options


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise SandboxError(f"The package {package} is not installed.")
    return Path(spec.origin).resolve().parent  # An installer may link each file to its cache.


def _libraries_of(binaries: list[Path]) -> Iterator[tuple[str, Path]]:
    """Each with its place inside. The first binary is the interpreter."""
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
    for name, path in re.findall(r"^\t(?:(\S+) => )?(/.*) \(0x", listing, re.MULTILINE):
        # The loader is asked for by its full path, and some builds' libpython by a relative one.
        inside = name or path.replace(f"{binaries[0].parent}/../", "/python/")
        yield str(Path("/libraries", inside)), Path(path)
