"""Profiles the advice programs on a GPU, and times each of their mends without a profiler.

    record.py BUILD FOLDER [PROGRAM...]

For each program, FOLDER gets NAME.json, NAME_mended.json with every mend made, and
NAME.truth.json with the times and the marked lines. score.py judges the advice from these.
"""

import json
import math
import re
import statistics
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).parent / "programs"
REPEATS = 3
# The mends change the order of sums, and TF32 keeps three digits.
CHECKSUM_TOLERANCE = 5e-3


def mends_of(source: str) -> list[str]:
    offered = re.search(r"Mends \w+\(argc, argv, \{(.*?)\}\)", source, re.DOTALL)
    return re.findall(r'"(\w+)"', offered[1]) if offered else []


def marked_lines(source: str, mend: str) -> list[int]:
    mark = re.compile(rf"// fault:.*\b{mend}\b")
    return [number for number, line in enumerate(source.splitlines(), 1) if mark.search(line)]


def run(command: list[str]) -> tuple[float, float]:
    """The program's checksum, and its time from when CUDA had started."""
    words = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return float(words[2]), float(words[4])


def record(build: Path, folder: Path, name: str) -> None:
    source = (SOURCES / f"{name}.cu").read_text()
    program = str(build / "advice" / name)
    mends = mends_of(source)
    expected, _ = run([program])

    def checked_seconds(command: list[str]) -> float:
        checksum, seconds = run(command)
        if not math.isclose(checksum, expected, rel_tol=CHECKSUM_TOLERANCE):
            sys.exit(f"{' '.join(command)} gives {checksum}, and not {expected}")
        return seconds

    def timed(*made: str) -> float:
        return statistics.median(checked_seconds([program, *made]) for _ in range(REPEATS))

    truth = {
        "format": 1,
        "seconds": timed(),
        "mends": {
            mend: {"seconds": timed(mend), "lines": marked_lines(source, mend)} for mend in mends
        },
    }
    (folder / f"{name}.truth.json").write_text(json.dumps(truth, indent=1))
    profiler = [str(build / "bin" / "meparalel"), "run", "--counters", "--json"]
    checked_seconds([*profiler, str(folder / f"{name}.json"), "--", program])
    if mends:
        checked_seconds([*profiler, str(folder / f"{name}_mended.json"), "--", program, *mends])


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    build, folder = Path(sys.argv[1]), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[3:] or sorted(path.stem for path in SOURCES.glob("*.cu")):
        print(name, flush=True)
        record(build, folder, name)


if __name__ == "__main__":
    main()
