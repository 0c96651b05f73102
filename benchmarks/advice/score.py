"""Judges Meparalel's advice by what the changes really saved. It needs no GPU.

    score.py MEPARALEL FOLDER

FOLDER is what record.py wrote. The profiles are analysed anew by the program MEPARALEL. The exit
status is 1 if the advice falls short of the standard below.
"""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A finding is right if its change saves half of what it predicts, and none may be wrong.
LEAST_SHARE_OF_PREDICTION = 0.5
# A mend that makes its program this much faster must be found, on one of its marked lines.
NOTABLE_GAIN = 1.5


@dataclass
class Row:
    program: str
    rule: str
    predicted: float | None
    real: float | None
    gain: float | None
    line: int | None
    verdict: str

    def __str__(self) -> str:
        times = [
            "-" if time is None else f"{1e3 * time:.0f}" for time in (self.predicted, self.real)
        ]
        gain = "-" if self.gain is None else f"{self.gain:.2f}"
        cells = [self.program, f"`{self.rule}`", *times, gain, str(self.line or "-"), self.verdict]
        return f"| {' | '.join(cells)} |"


def findings_in(meparalel: str, profile: Path) -> list[dict[str, Any]]:
    with tempfile.NamedTemporaryFile(suffix=".json") as anew:
        command = [meparalel, "report", str(profile), "--json", anew.name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        report = json.loads(Path(anew.name).read_text())
    if report["method"] != "counters":
        sys.exit(f"{profile} has no counters: {report['remarks']}")
    return list(report["findings"])


def judge_mend(name: str, rule: str, truth: dict[str, Any], found: list[dict[str, Any]]) -> Row:
    mend = truth["mends"][rule]
    real, gain = truth["seconds"] - mend["seconds"], truth["seconds"] / mend["seconds"]
    if not found:
        return Row(
            name, rule, None, real, gain, None, "MISSED" if gain >= NOTABLE_GAIN else "slight"
        )
    # One mend may change several kernels.
    predicted = sum(finding["saved_seconds"] for finding in found)
    source = found[0]["source"]
    line = source["line"] if source and source["file"].endswith(f"{name}.cu") else None
    verdict = "right"
    if mend["lines"] and line not in mend["lines"]:
        verdict = "WRONG LINE"
    if real < LEAST_SHARE_OF_PREDICTION * predicted:
        verdict = "TOO HIGH"
    return Row(name, rule, predicted, real, gain, line, verdict)


def judge_program(meparalel: str, folder: Path, name: str) -> list[Row]:
    truth = json.loads((folder / f"{name}.truth.json").read_text())
    findings = findings_in(meparalel, folder / f"{name}.json")
    rows = [
        judge_mend(name, rule, truth, [found for found in findings if found["rule"] == rule])
        for rule in truth["mends"]
    ]
    untested = [(name, found) for found in findings if found["rule"] not in truth["mends"]]
    if truth["mends"]:
        left = findings_in(meparalel, folder / f"{name}_mended.json")
        untested += [(f"{name}, mended", found) for found in left]
    return rows + [
        Row(program, found["rule"], found["saved_seconds"], None, None, None, "NO MEND")
        for program, found in untested
    ]


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[2])
    names = sorted(path.name.split(".")[0] for path in folder.glob("*.truth.json"))
    rows = [row for name in names for row in judge_program(sys.argv[1], folder, name)]
    print("| Program | Rule | Predicted, ms | Real, ms | Real gain | Line | Verdict |")
    print("|---|---|---:|---:|---:|---:|---|")
    print(*rows, sep="\n")
    raised = [row for row in rows if row.predicted is not None]
    right = sum(row.verdict == "right" for row in raised)
    print(f"\n{len(names)} programs: {right} of {len(raised)} findings are right.")
    sys.exit(not raised or any(row.verdict.isupper() for row in rows))


if __name__ == "__main__":
    main()
