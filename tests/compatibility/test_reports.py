"""The release's profiles open whole, and the programs keep their JSON fields and their flags."""

import re
from pathlib import Path

import pytest

from release import RELEASE, assert_keeps, fields, read_json

REPORTS = RELEASE / "reports"
# Later releases may word their advice otherwise, and judge by better rules and references.
JUDGEMENTS = "/remarks/# /noise_rule /findings/#/* */resembles"

# Each stored report's command, and how today's output is compared with it.
COMMANDS = {
    "compare.json": (
        "meparalel compare divergence.json divergence_mended.json --json today.json",
        {"varying": JUDGEMENTS},
    ),
    "characterize.json": (
        "meparalel characterize divergence.json divergence_mended.json --json today.json",
        {"varying": JUDGEMENTS},
    ),
    "sizes.json": (
        "grainpack sizes ../jobs/sand.csv --sieve-unit mm --sieve-column Fine --trim 0.6mm,1.8mm "
        "--json today.json",
        {"varying": "/warnings/#"},
    ),
    "pack.json": (
        "grainpack pack --count 20 --porosity 0.7 --backend serial -o bed.csv --profile today.json",
        {
            "same": "/format /kind /method /trace/title /trace/quality/*",
            "optional": "/findings/#* /stages/#/host_peak_bytes",
        },
    ),
    "run.json": (
        "meparalel run --json today.json -- true",
        {"same": "/format /kind /stages/#/name /trace/quality/*", "optional": "*/remarks/#"},
    ),
    "calibrate.json": (
        "meparalel calibrate --quick --threads 1 --json today.json",
        {"same": "/format /machine/threads /left_out/#/what"},
    ),
    "bench.json": (
        "meparalel bench pi --quick --threads 1 --size 1000 --models openmp,cuda --json today.json",
        {"same": "/format /cache /seed */kernel */model */size */arithmetic */verified"},
    ),
    "speedup.json": (
        "grainpack speedup --counts 20 --porosity 0.6 --backend serial --repeats 2 "
        "--json today.json",
        {"same": "/format /job/* /repeats /budget /runs/#/backend /runs/#/solver /runs/#/count"},
    ),
}


@pytest.fixture
def _among_the_reports(copy_of, monkeypatch):
    copy_of("jobs", "reports")
    monkeypatch.chdir("reports")


@pytest.mark.usefixtures("_among_the_reports")
@pytest.mark.parametrize("name", COMMANDS)
def test_a_report_keeps_its_fields(name, command):
    line, rules = COMMANDS[name]
    command(line)
    assert_keeps(read_json(REPORTS / name), read_json("today.json"), **rules)


@pytest.mark.usefixtures("_among_the_reports")
@pytest.mark.parametrize("name", ["pack", "run", "divergence", "divergence_mended"])
def test_a_profile_opens_whole(name, command):
    stored = read_json(REPORTS / f"{name}.json")
    line = f"meparalel report {name}.json --json today.json -o today.html --trace timeline.json"
    text = command(line).stdout
    today = read_json("today.json")
    assert_keeps(stored, today, varying=JUDGEMENTS)
    assert set(fields(stored)["/findings/#/rule"]) <= set(fields(today)["/findings/#/rule"])
    longest = max(stored["stages"], key=lambda stage: stage["seconds"])["name"]
    assert longest in text
    assert longest in Path("today.html").read_text()
    assert read_json("timeline.json")["traceEvents"]


@pytest.mark.parametrize("program", read_json(RELEASE / "flags.json"))
def test_every_flag_is_still_offered(program, command):
    text = command(f"{program} --help").stdout
    assert re.search(rf"\b{program} \[", text)
    offered = re.findall(r"^ {1,10}(-[\w-]+(?:, *-[\w-]+)*)", text, re.MULTILINE)
    released = read_json(RELEASE / "flags.json")[program].split()
    assert set(released) <= set(re.split(", *", ",".join(offered)))
