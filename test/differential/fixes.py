#!/usr/bin/env python3
"""Applies every fix to random kernels that call for one, and runs them on the host before and after."""
import argparse
import collections
import difflib
import json
import pathlib
import re
import subprocess
import sys
import tempfile

from fixable import Fixable
from linter import SEPARATOR

HERE = pathlib.Path(__file__).resolve().parent
# Few enough that each kernel gets warplint's whole budget for trials.
BATCH = 24
# A kernel takes the fix of one cause in each run.
RUNS = 2
# Each kind of fix, by words of its description.
KINDS = {
    "strided loop": "take turns", "warp for each row": "to a whole warp", "atomic for each warp": "once a warp",
    "atomic for each block": "once a block", "float constants": "single precision", "register": "local variable",
    "larger grid": "which share the trips", "axes": "swap x and y", "block": "use blocks of", "padding": "rows of",
    "swizzle": "swizzle", "alignment": "alignas", "lanes for each column": "neighbouring lanes",
    "prepared divisor": "prepare a multiplier", "warp for several loops": "share its loops",
}


def fix(warplint: str, kernels: list[Fixable], path: pathlib.Path) -> tuple[list[str], collections.Counter[str]]:
    """Returns the new text of each kernel, and how many fixes of each kind were applied."""
    path.write_text(SEPARATOR.join(kernel.text for kernel in kernels))
    kinds: collections.Counter[str] = collections.Counter()
    for _ in range(RUNS):
        command = [warplint, "--format=json", "--unsafe-fixes", "--min-gain=0", "--confidence=possible", "--no-cache",
                   "--arch=sm_90", "--config={}", str(path), "--", "-nocudainc"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode not in (0, 1):
            seeds = f"seeds {kernels[0].seed} to {kernels[-1].seed}"
            sys.exit(f"{seeds}: warplint exited with {run.returncode}:\n{run.stderr}")
        skipped = set(re.findall(r":(\d+):(\d+): not fixed", run.stderr))
        applied = {(f["kernel"], f["fix"]["description"]): None for f in json.loads(run.stdout)["findings"] if f["fix"]}
        for f in json.loads(run.stdout)["findings"]:
            if f["fix"] and (str(f["line"]), str(f["column"])) in skipped:
                applied.pop((f["kernel"], f["fix"]["description"]), None)
        for _, description in applied:
            kinds.update([kind for kind, words in KINDS.items() if words in description] or [f"unknown: {description}"])
    return path.read_text().split(SEPARATOR), kinds


def for_host(text: str) -> str:
    text = re.sub(r"(\w+)<<<(.*?)>>>(\(.*?\));", r"launch({\2}, [&] { \1\3; });", text, flags=re.DOTALL)
    return re.sub(r"extern __shared__ (\w+) (\w+)\[\];", r"\1 *\2 = (\1 *)dynamicShared();", text)


def faults_of(texts: dict[Fixable, str], compiler: list[str], folder: pathlib.Path) -> dict[int, str]:
    source, calls = ['#include "device.h"'], []
    for place, (kernel, text) in enumerate(texts.items()):
        # The kernels of a batch share the functions that fixes add.
        after = f"after{place // BATCH}"
        if text != kernel.text:
            source += [f"namespace before {{\n{for_host(kernel.text)}}}", f"namespace {after} {{\n{for_host(text)}}}"]
            waits = bool(re.search("__sync|__shfl", kernel.text + text))
            runs = f"before::run{kernel.seed}, {after}::run{kernel.seed}"
            calls.append(f"compare({kernel.seed}, {runs}, {waits:d}, {kernel.tolerance});")
    (folder / "both.cpp").write_text("\n".join([*source, "int main() {", *calls, "}\n"]))
    subprocess.run([*compiler, folder / "both.cpp", folder / "device.o", "-o", folder / "both"], check=True)
    lines = subprocess.check_output([folder / "both"], text=True).splitlines()
    return {int(seed): fault for seed, _, fault in (line.partition(" ") for line in lines)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warplint", help="the program to test")
    parser.add_argument("--kernels", type=int, default=160, help="how many (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel; the others' follow it")
    parser.add_argument("--compiler", default="clang++-22", help="for the host (default: %(default)s)")
    parser.add_argument("--print", action="store_true", help="show every kernel and its fix, not only harmful ones")
    options = parser.parse_args()
    if options.kernels < 1 or options.seed < 0:
        parser.error("--kernels must be positive, and --seed must not be negative")
    kernels = [Fixable(seed) for seed in range(options.seed, options.seed + options.kernels)]
    compiler = [options.compiler, "-std=c++20", "-w", "-Wno-c++11-narrowing", f"-I{HERE}"]

    kinds: collections.Counter[str] = collections.Counter(dict.fromkeys(KINDS, 0))
    texts: list[str] = []
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        subprocess.run([*compiler, "-O2", "-c", HERE / "device.cpp", "-o", folder / "device.o"], check=True)
        for first in range(0, len(kernels), BATCH):
            batch, counts = fix(options.warplint, kernels[first:first + BATCH], folder / "kernels.cu")
            texts += batch
            kinds.update(counts)
        faults = faults_of(dict(zip(kernels, texts)), compiler, folder)
    fixed = [kernel for kernel, text in zip(kernels, texts) if text != kernel.text]

    for kernel, text in zip(kernels, texts):
        if options.print or kernel.seed in faults:
            print(f"seed {kernel.seed}: {faults.get(kernel.seed, 'no fault')}")
            lines = difflib.ndiff(kernel.text.splitlines(), text.splitlines())
            print(*(line for line in lines if line[0] != "?"), sep="\n")
    figures = {"kernels": len(kernels), "kernels fixed": len(fixed), **kinds, "harmful fixes": len(faults)}
    for what, count in figures.items():
        print(f"{count:7} {what}")
    return 1 if faults or not fixed else 0


if __name__ == "__main__":
    sys.exit(main())
