"""Sets cueref up in .venv beside this file, then runs it.

python start.py demo       any `cueref` command, with its options
python start.py test       the tests; further words go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def install(extras: str) -> None:
    """Install the project with these extras, unless that was done since its dependencies last changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{wanted[:16]}"
    if stamp.exists():
        return
    print("Setting up cueref. This takes a minute or two, once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError):
        sys.exit(
            f"Could not make {ENVIRONMENT}; check that the folder is writable and, on Debian, install python3-venv."
        )
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The install failed; check the internet connection, which is needed only this once.")
    stamp.touch()


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before any requirement is checked
        sys.exit("cueref needs Python 3.11 or newer.")
    if words[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", *words[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PROGRAMS / "cueref"), *words])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
