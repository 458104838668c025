#!/usr/bin/env python3
"""compare_with_ncu.py BIN: warplint-record beside Nsight Compute, on a GPU.

Prints the time of the whole process under each (median of 3), then the shares
of the peak that each finds for the kernels of Inputs/limits.cu. It fails if
the recorder is not 4 times as fast as Nsight Compute on every program.
"""

import concurrent.futures
import csv
import json
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
RECORD = [pathlib.Path(sys.argv[1], "warplint-record").resolve(), "-o", "run.json"]
NCU = ["ncu", "--clock-control", "none"]
# The recorder's line counters, under the names that ncu knows them by.
LINE_COUNTERS = """inst_executed thread_inst_executed thread_inst_executed_true
    memory_l2_theoretical_sectors_global memory_l2_theoretical_sectors_global_ideal
    memory_l1_wavefronts_shared memory_l1_wavefronts_shared_ideal
    memory_l2_theoretical_sectors_local smsp__branch_targets_threads_divergent
    smsp__branch_targets_threads_uniform""".split()
SHARES = {
    "dram": "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
    "issue": "sm__issue_active.avg.pct_of_peak_sustained_elapsed",
    "occupancy": "sm__warps_active.avg.pct_of_peak_sustained_active",
}
WORK = tempfile.TemporaryDirectory()


def run(*command):
    return subprocess.run(
        command, cwd=WORK.name, check=True, capture_output=True, text=True
    ).stdout


def seconds(*command):
    def once():
        start = time.perf_counter()
        run(*command)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(3))


def build(source):
    path = HERE / source
    run("nvcc", "-std=c++20", "-arch=native", "-lineinfo", path, "-o", path.stem)


with concurrent.futures.ThreadPoolExecutor() as pool:
    list(pool.map(build, ["../cases/global.cu", "Inputs/launches.cu", "Inputs/limits.cu"]))

speedups = []
counters = ["--metrics", ",".join(LINE_COUNTERS), "-f", "-o", "report"]
for program, limit in (
    (["./global"], []),
    (["./launches", "plain", "10000"], ["-c", "4"]),
    (["./launches", "large", "10000"], ["-c", "4"]),
):
    ours = seconds(*RECORD, "--", *program)
    with_hardware = seconds(*RECORD, "--measure-all", "--", *program)
    theirs = seconds(*NCU, *counters, *limit, *program)
    speedups.append(theirs / ours)
    print(
        f"{' '.join(program)}: alone {seconds(*program):.2f} s, recorded {ours:.2f} s,"
        f" ncu {theirs:.2f} s, {theirs / ours:.1f}x; with --measure-all {with_hardware:.2f} s"
    )

run(*RECORD, "--", "./limits")
recording = json.loads(pathlib.Path(WORK.name, "run.json").read_text())
metrics = ["--metrics", ",".join(SHARES.values()), "--csv", "--page", "raw"]
table = run(*NCU, *metrics, "-c", "8", "./limits").splitlines()
rows = csv.DictReader(line for line in table if line.startswith('"'))
by_name = {row["Kernel Name"].split("(")[0]: row for row in rows}
for kernel in recording["kernels"]:
    for sample in kernel.get("hardware_samples", [])[:1]:
        ours = {**sample["busy"], "occupancy": sample["occupancy"]}
        theirs = by_name[kernel["name"]]
        pairs = (
            f"{unit} {100 * ours[unit]:.0f}% (ncu {float(theirs[metric]):.0f}%)"
            for unit, metric in SHARES.items()
        )
        print(f"{kernel['name']}: {', '.join(pairs)}")
if min(speedups) < 4:
    sys.exit(f"The recorder was only {min(speedups):.1f} times as fast as ncu.")
