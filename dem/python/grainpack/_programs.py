"""The commands that pip puts on the PATH. Each becomes the program that the package carries."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin" / name, [name, *sys.argv[1:]])


def grainpack() -> NoReturn:
    _become("grainpack")


def meparalel() -> NoReturn:
    _become("meparalel")
