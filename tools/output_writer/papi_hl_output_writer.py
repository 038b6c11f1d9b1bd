#!/usr/bin/env python3
"""Summarise the reports of regions in the layout of PAPI's script of this name.

Totals come from papi_report, which counts recursion and shared counters once. A minimum, median and
maximum are of visits, so they are given only where each record is one visit.
"""
import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Tuple, Union

Json = Dict[str, Any]
Number = Union[int, float]

NOT_VALUES = ("name", "parent_region_id", "region_count")
RATES = {
    "PAPI_FP_INS": "MFLIPS/s",
    "PAPI_VEC_SP": "Single precision vector/SIMD instructions rate in M/s",
    "PAPI_VEC_DP": "Double precision vector/SIMD instructions rate in M/s",
    "PAPI_FP_OPS": "MFLOPS/s",
    "PAPI_SP_OPS": "Single precision MFLOPS/s",
    "PAPI_DP_OPS": "Double precision MFLOPS/s",
}
PAPI_REPORT = str(Path(__file__).resolve().with_name("papi_report"))


def number(text: str) -> Number:
    try:
        return int(text)
    except ValueError:
        return float(text)


def final(value: Any) -> Number:
    """A record's value without those of PAPI_hl_read."""
    return number(value["region_value"] if isinstance(value, dict) else value)


def visits_of(record: Json) -> int:
    return int(record.get("region_count", 1))


def values_of(thread: Json, key: str) -> Json:
    both = dict(thread["regions"][key], **thread.get("details", {}).get(key, {}).get("values", {}))
    return {name: value for name, value in both.items() if name not in NOT_VALUES}


def derive(totals: Dict[str, Number], elapsed: Number) -> Tuple[Json, List[str]]:
    """Gives the derived figures, and the names of the values that they replace."""
    figures: Json = {"Real time in s": round(elapsed, 2)}
    replaced = ["cycles", "real_time_nsec"]
    if "perf::TASK-CLOCK" in totals:
        figures["CPU time in s"] = round(totals["perf::TASK-CLOCK"] / 1e9, 2)
        replaced.append("perf::TASK-CLOCK")
    if "PAPI_TOT_INS" in totals and totals.get("PAPI_TOT_CYC"):
        figures["IPC"] = round(totals["PAPI_TOT_INS"] / totals["PAPI_TOT_CYC"], 2)
        replaced += ["PAPI_TOT_INS", "PAPI_TOT_CYC"]
    for event, label in RATES.items():
        if event in totals and totals.get("real_time_nsec"):
            figures[label] = round(totals[event] * 1e3 / totals["real_time_nsec"], 2)
            replaced.append(event)
    return figures, replaced


def derived_record(thread: Json, key: str) -> Json:
    record, values = thread["regions"][key], values_of(thread, key)
    finals = {name: final(value) for name, value in values.items()}
    figures, replaced = derive(finals, finals["real_time_nsec"] / 1e9)
    result = {"name": record["name"]}
    if visits_of(record) > 1:
        result["Region count"] = visits_of(record)
    result.update(figures)
    for name, value in values.items():
        if name not in replaced:
            has_reads = isinstance(value, dict)
            result[name] = {k: number(v) for k, v in value.items()} if has_reads else finals[name]
    return result


def raw_record(thread: Json, key: str) -> Json:
    return dict(thread["regions"][key], **values_of(thread, key))


def detail(files: Dict[str, Json], is_derived: bool) -> Json:
    describe = derived_record if is_derived else raw_record
    ranks: Json = {}
    for rank, contents in files.items():
        threads = {
            ordinal: {"regions": {key: describe(thread, key) for key in thread["regions"]}}
            for ordinal, thread in contents["threads"].items()
        }
        ranks[rank] = {"threads": threads}
    return {"ranks": ranks}


def with_recursion(regions: Json) -> Iterator[Tuple[str, bool]]:
    """Gives each record's id, and whether it lies inside a region of its own name."""
    children: Dict[str, List[str]] = {}
    for key, record in regions.items():
        children.setdefault(record["parent_region_id"], []).append(key)
    depths: Dict[str, int] = {}
    pending = [(key, 1) for key in children.get("-1", [])]
    while pending:
        key, step = pending.pop()
        name = regions[key]["name"]
        depths[name] = depths.get(name, 0) + step
        if step > 0:
            yield key, depths[name] > 1
            pending += [(key, -1)] + [(child, 1) for child in children.get(key, [])]


class Records:
    """What the files hold of one region's name."""

    def __init__(self) -> None:
        self.values: Dict[str, List[Number]] = {}
        self.times = {"cycles": 0, "real_time_nsec": 0}
        self.are_single_visits = True

    def add(self, thread: Json, key: str, is_recursive: bool) -> None:
        self.are_single_visits &= visits_of(thread["regions"][key]) == 1
        for name, value in values_of(thread, key).items():
            self.values.setdefault(name, []).append(final(value))
            if name in self.times and not is_recursive:
                self.times[name] += int(final(value))

    def describe(self, name: str, total: Optional[Number], visits: int) -> Any:
        values = self.values[name]
        if visits == 1:
            return values[0]
        result: Json = {} if total is None else {"total": total}
        if self.are_single_visits:
            result.update(min=min(values), median=statistics.median(values), max=max(values))
        return result


def totals_of(region: Json, scales: Dict[str, Number]) -> Dict[str, Number]:
    """In the units of the files. A total that lacks some threads is left out."""
    totals = {}
    for name, event in region.get("events", {}).items():
        total, scale = event["inclusive"]["total"], scales.get(name, 1)
        if total is not None and not event["inclusive"].get("partial"):
            totals[name] = total if scale == 1 else total / scale
    return totals


def summarise(region: Json, records: Records, scales: Dict[str, Number], is_derived: bool) -> Json:
    time, visits = region["time"]["inclusive"], region["visits"]["inclusive"]["total"]
    totals = dict(totals_of(region, scales), **records.times)
    result: Json = {"Region count" if is_derived else "region_count": visits}
    replaced: List[str] = []
    if is_derived:
        figures, replaced = derive(totals, time["threads"]["max"])
        result.update(figures)
    for name in records.values:
        if name not in replaced:
            result[name] = records.describe(name, totals.get(name), visits)
    ranks, threads = time["ranks"]["count"], time["threads"]["count"]
    if threads > 1:
        result["Number of ranks"] = ranks
        result["Number of threads per rank"] = threads // ranks
    return result


def summary(merged: Json, files: Dict[str, Json], is_derived: bool) -> Json:
    by_name: Dict[str, Records] = {}
    scales: Dict[str, Number] = {}
    for contents in files.values():
        for name, definition in contents["event_definitions"].items():
            scales[name] = definition.get("scale", 1)
        for thread in contents["threads"].values():
            for key, is_recursive in with_recursion(thread["regions"]):
                name = thread["regions"][key]["name"]
                by_name.setdefault(name, Records()).add(thread, key, is_recursive)
    return {
        region["name"]: summarise(region, by_name[region["name"]], scales, is_derived)
        for region in merged["regions"]
    }


def load(source: Path, skipped: List[str]) -> Dict[str, Json]:
    """Gives the contents of each sound file, by the number in its name."""
    files = {}
    for path in sorted(source.glob("rank_*.json")) if source.is_dir() else [source]:
        if path.name in skipped:
            continue
        contents = json.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(contents["threads"], dict):
            sys.exit("{} is in PAPI 6's format; use papi_report for it".format(path))
        files[path.stem.rpartition("_")[2].lstrip("0") or "0"] = contents
    return files


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--source_dir", "--source_file", "--source", dest="source", default="papi_hl_output",
        help="a run's folder, or one of its files (default: %(default)s)")
    add("--format", type=str.lower, choices=["json"], default="json")
    add("--type", type=str.lower, choices=["summary", "detail"], default="summary",
        help="each region's name, also saved as papi_sum.json, or each record, as papi.json")
    add("--notation", type=str.lower, choices=["derived", "raw"], default="derived",
        help="times in seconds, IPC and rates, or the counts behind them")
    add("--version", action="store_true", help="print Papillon's version")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    if arguments.version:
        version = subprocess.check_output([PAPI_REPORT, "--version"]).decode()
        sys.stdout.write(version.replace("papi_report", Path(__file__).name))
        return 0
    command = [PAPI_REPORT, "--json", "--flat", "--", arguments.source]
    merging = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not merging.stdout:
        return merging.returncode
    merged = json.loads(merging.stdout)
    files = load(Path(arguments.source), [Path(path).name for path in merged["skipped"]])
    if not files:
        sys.exit("{} holds no files rank_*.json; name the run's own folder".format(arguments.source))
    is_derived = arguments.notation == "derived"
    if arguments.type == "detail":
        name, result = "papi.json", detail(files, is_derived)
    else:
        name, result = "papi_sum.json", summary(merged, files, is_derived)
    text = json.dumps(result, indent=4) + "\n"
    sys.stdout.write(text)
    try:
        Path(name).write_text(text)
    except OSError as error:
        sys.exit("cannot save {}: {}".format(name, error.strerror))
    return merging.returncode


if __name__ == "__main__":
    sys.exit(main())
