#!/usr/bin/env python3
"""Times warplint against Clang's own parse. docs/performance.md has the method.

speed.py interfaces            each interface, on generated inputs of two sizes
speed.py scaling               ten times the kernels, statements and files
speed.py files LIST.json       [{"dir", "sources", "flags"}, ...], one file at a time
speed.py project BUILD FILE    a whole database: cold, after editing FILE, unchanged
speed.py linked                one edited file of 100, with launches and calls across files
speed.py settings LIST.json    each of those files again, with other options
speed.py framework -- ONE TWO FLAGS...   two files that include PyTorch or Kokkos
"""
import argparse
import collections
import collections.abc
import concurrent.futures
import json
import os
import pathlib
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
Cost = collections.namedtuple("Cost", "seconds megabytes status messages")


class NoYardstick(Exception):
    """Clang did not read the whole file, so its time says nothing."""


def run(command, cwd=None):
    """The time on the clock, and the peak memory of one process, children included."""
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        messages = child.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024, child.returncode, messages)


def lint(*arguments, cwd=None):
    cost = run([options.build / "bin/warplint", "--arch=sm_90", "--print-times", *arguments], cwd)
    if cost.status not in (0, 1):
        sys.exit(f"warplint could not analyse {arguments}:\n{cost.messages}")
    return cost


def analysis_seconds(cost):
    """For each file of a run."""
    return {os.path.abspath(path): float(ms) / 1000 for path, ms in
            re.findall(r"note: (.*): [\d.]+ ms to parse, ([\d.]+) ms to analyse", cost.messages)}


def describe_analysis(pairs):
    """Each pair is the seconds of a file's analysis, and of Clang's parse."""
    share = statistics.median(ours / clang for ours, clang in pairs)
    return f"the analysis alone: {share:.1%} of Clang's parse at the median, at most {max(pairs)[0]:.2f} s"


def clang_flags():
    return ["-xcuda", "--cuda-device-only", "--offload-arch=sm_90", "-nocudalib", "-w",
            f"--cuda-path={options.cuda}", "-Xclang", "-target-sdk-version=12.9",
            f"-isystem{options.cuda}/include/cccl"]


def baseline(source, flags=(), cwd=None):
    cost = run(["clang++-22", "-fsyntax-only", "-ferror-limit=0", *clang_flags(), *flags, source], cwd)
    # After a fatal error, such as a missing header, Clang instantiates nothing.
    if "fatal error:" in cost.messages:
        raise NoYardstick(f"Clang gave up on {source}:\n{cost.messages}")
    return cost


def flags_of(entry: dict) -> list[str]:
    """The macros, include paths and standard of an nvcc command. CMake's Makefiles keep the paths in a file."""
    words = entry.get("arguments") or shlex.split(entry["command"])
    for option, path in zip(words, words[1:]):
        if option == "--options-file":
            words = words + shlex.split((pathlib.Path(entry["directory"]) / path).read_text())
    system = [f"-isystem{path}" for option, path in zip(words, words[1:]) if option == "-isystem"]
    return [word for word in words if word.startswith(("-D", "-I", "-std="))] + system


def in_parallel(action, items):
    """The results, and the seconds that all took on as many cores as warplint uses."""
    began = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(action, items))
    return results, time.perf_counter() - began


def compare(name, cost, clang_seconds):
    print(f"{name}: {cost.seconds:.3f} s, {clang_seconds / cost.seconds:.1f}x faster, "
          f"{len(analysis_seconds(cost))} parsed, {cost.megabytes:.0f} MiB", flush=True)


def generate(path, kernels, statements, index="i"):
    """Each kernel has a bank conflict that --fix can mend, and loads at `index`."""
    lines = []
    for k in range(kernels):
        lines += [f"__global__ void k{k}(float *a, const float *b) {{",
                  "  __shared__ float tile[32][32];",
                  "  int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.x * 32 + y) * 32 + x;",
                  "  float sum = 0;",
                  *(f"  sum += b[{index} + {s * 4096}];" for s in range(statements)),
                  "  tile[y][x] = sum;", "  __syncthreads();", "  a[i] = tile[x][y];", "}",
                  f"void run{k}(float *a, float *b) {{ k{k}<<<256, dim3(32, 32)>>>(a, b); }}"]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
    return path


def record(path, source):
    """A recording such as the kernels of `source` would give: each array access has counters."""
    kernels = []
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if name := re.match(r"__global__ void (\w+)", line):
            instructions = []
            kernels.append({"name": name[1], "symbol": f"_Z{len(name[1])}{name[1]}PfPKf", "at": [0, number],
                            "device": 0, "block": [32, 32, 1], "grid": [256, 1, 1], "registers": 16, "launches": 1,
                            "line_samples": [{"launches": 1, "instructions": instructions}]})
        for access, op, unit, actual, ideal in (
                ("b[i +", "load", "sectors", 4, 4), ("tile[y][x]", "store", "wavefronts", 1, 1),
                ("tile[x][y]", "load", "wavefronts", 32, 1), ("a[i]", "store", "sectors", 4, 4)):
            if access in line:
                instructions.append({"at": [[0, number]], "op": op, "executed": 1, "threads": 32, "active": 32,
                                     "requests": 1, unit: actual, f"ideal_{unit}": ideal})
    stamp = source.stat()
    path.write_text(json.dumps({
        "format": "warplint-recording", "version": 1, "complete": True, "kernels": kernels,
        "devices": [{"name": "generated", "arch": 90, "multiprocessors": 1, "warps_per_multiprocessor": 64}],
        "sources": [{"path": str(source), "size": stamp.st_size, "modified": int(stamp.st_mtime)}]}))


def interfaces(scratch):
    tools = options.build / "bin"
    known, recording = scratch / "baseline.json", scratch / "recording.json"
    source = scratch / "k.cu"
    (scratch / "compile_flags.txt").write_text("\n".join(clang_flags()))

    def command(*arguments):
        return lambda: lint("--no-cache", *arguments, source, "--")

    timed = {
        "clang++ -fsyntax-only": lambda: baseline(source),
        **{f"--format={name}": command(f"--format={name}")
           for name in ("text", "json", "sarif", "github", "gitlab", "html")},
        "--fix": command("--fix"),
        "--write-baseline": command(f"--write-baseline={known}"),
        "--baseline": command(f"--baseline={known}"),
        "--confirm": command(f"--confirm={recording}"),
        "findings reused": lambda: lint(source, "--"),
        "clang-tidy plugin": lambda: run(["clang-tidy-22", f"--load={options.build}/lib/libwarplint-tidy.so",
                                          "--checks=-*,cuda-*", source]),
        "warplint-clangd, first open": lambda: run([tools / "warplint-clangd", f"--check={source}",
                                                    "--check-locations=false"]),
    }
    print("| interface | 1 kernel | 100 kernels |\n|---|---|---|")
    for name, action in timed.items():
        cells = []
        for kernels in (1, 100):
            costs = []
            for _ in range(options.repeat):
                record(recording, generate(source, kernels, 4))
                if name == "--baseline":
                    timed["--write-baseline"]()
                costs.append(action().seconds)
            cells.append(f"{1000 * statistics.median(costs):.0f} ms")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def scaling(scratch):
    shapes = {"kernels": lambda n: [(10 * n, 4)], "statements": lambda n: [(1, 100 * n)],
              "kernels, with strided loads": lambda n: [(10 * n, 4, "i * 32")],
              "statements, each a finding": lambda n: [(1, 100 * n, "i * 32")],
              "files": lambda n: [(1, 4)] * n}
    lint(generate(scratch / "warm.cu", 1, 1), "--")
    print("| ten times the | time | memory |\n|---|---|---|")
    for name, shape in shapes.items():
        costs = []
        for n in (10, 100):
            folder = scratch / f"{name}{n}"
            for index, size in enumerate(shape(n)):
                generate(folder / f"k{index}.cu", *size)
            costs.append(statistics.median_low(lint("--no-cache", folder, "--") for _ in range(options.repeat)))
        small, large = costs
        print(f"| {name} | {large.seconds / small.seconds:.1f}x | {large.megabytes / small.megabytes:.1f}x |")


def listed_files() -> collections.abc.Iterator[tuple[pathlib.Path, str, list[str], Cost]]:
    """The folder, name, flags and Clang's parse of each file of LIST.json."""
    listing = pathlib.Path(options.paths[0])
    for program in json.loads(listing.read_text()):
        folder = listing.parent / program["dir"]
        for source in program["sources"]:
            try:
                yield folder, source, program["flags"], baseline(source, program["flags"], folder)
            except NoYardstick as reason:
                print(f"left out: {reason}", file=sys.stderr)


def files(scratch):
    speeds, memories, analyses = [], [], []
    for folder, source, flags, clang in listed_files():
        entries = set(scratch.glob("cache/warplint/*"))
        ours = lint("--no-cache", source, "--", *flags, cwd=folder)
        if entries != set(scratch.glob("cache/warplint/*")):  # It built a toolkit header.
            ours = lint("--no-cache", source, "--", *flags, cwd=folder)
        speeds.append(clang.seconds / ours.seconds)
        memories.append(ours.megabytes / clang.megabytes)
        analyses.append((sum(analysis_seconds(ours).values()), clang.seconds))
        print(f"{folder / source}: {ours.seconds:.3f} s, Clang {clang.seconds:.3f} s", file=sys.stderr)
    low, median, high = statistics.quantiles(speeds)
    print(f"{len(speeds)} files: {median:.1f}x faster (quartiles {low:.1f} and {high:.1f}, worst {min(speeds):.1f}); "
          f"memory {statistics.median(memories):.2f}x, at most {max(memories):.2f}x")
    print(describe_analysis(analyses))


def project(scratch):
    build, edited = map(pathlib.Path, options.paths)
    costs = {"empty cache": lint("-p", build), "unchanged": lint("-p", build)}
    original = shutil.copy2(edited, scratch)
    try:
        with edited.open("a") as out:
            out.write("\n__global__ void added(float *a) { a[threadIdx.x] = 0; }\n")
        costs["one file edited"] = lint("-p", build)
    finally:
        shutil.copy2(original, edited)

    def parse(entry):
        return entry["file"], baseline(entry["file"], flags_of(entry), entry["directory"])

    entries = json.loads((build / "compile_commands.json").read_text())
    parses, total = in_parallel(parse, (entry for entry in entries if entry["file"].endswith(".cu")))
    parses = dict(parses)
    print(f"Clang, {len(parses)} files: {total:.1f} s, {max(p.megabytes for p in parses.values()):.0f} MiB")
    print(describe_analysis([(seconds, parses[path].seconds) for path, seconds in
                             analysis_seconds(costs["empty cache"]).items() if path in parses]))
    for name, cost in costs.items():
        compare(name, cost, total)


def linked(scratch: pathlib.Path) -> None:
    """main.cu launches one kernel of each other file, and calls a function that launches a second."""
    folder = scratch / "linked"
    folder.mkdir()
    declarations, calls = [], []
    for n in range(99):
        body = "(float *a, int step) { a[(blockIdx.x * blockDim.x + threadIdx.x) * step] *= 2; }"
        (folder / f"k{n}.cu").write_text(
            f"__global__ void direct{n}{body}\n__global__ void wrapped{n}{body}\n"
            f"void run{n}(float *a, int step) {{ wrapped{n}<<<4096, 256>>>(a, step); }}\n")
        declarations.append(f"__global__ void direct{n}(float *, int); void run{n}(float *, int);\n")
        calls.append(f"  direct{n}<<<4096, 256>>>(a, {n + 1}); run{n}(a, 1);\n")
    (folder / "main.cu").write_text("".join([*declarations, "int main() {\n  float *a = 0;\n", *calls, "}\n"]))
    _, total = in_parallel(baseline, sorted(folder.iterdir()))
    print(f"Clang, 100 files: {total:.1f} s")
    compare("empty cache", lint(folder, "--"), total)
    for name, file, old, new in (("a kernel edited", "k7.cu", "*= 2", "*= 2 + 1"),
                                 ("every launch moved", "main.cu", "int main", "\nint main"),
                                 ("one launch changed", "main.cu", "run7(a, 1", "run7(a, 1 + 1")):
        costs = []
        for _ in range(options.repeat):
            (folder / file).write_text((folder / file).read_text().replace(old, new))
            costs.append(lint(folder, "--"))
        compare(name, statistics.median_low(costs), total)


def settings(scratch: pathlib.Path) -> None:
    changes = ("--confidence=proven", "--confidence=possible", "--min-gain=0", "--min-gain=10",
               "--checks=-cuda-uncoalesced-access", "--checks=-cuda-bank-conflict", "--gpu=H200")
    reused, parsed = collections.defaultdict(list), collections.defaultdict(list)
    for folder, source, flags, clang in listed_files():
        lint(source, "--", *flags, cwd=folder)
        for change in changes:
            cost = lint(change, source, "--", *flags, cwd=folder)
            (parsed if analysis_seconds(cost) else reused)[change].append(clang.seconds / cost.seconds)
    print("| option | files reused | those | the others | all |\n|---|---|---|---|---|")
    for change in changes:
        both = reused[change] + parsed[change]
        medians = [f"{statistics.median(some):.0f}x" if some else "" for some in (reused[change], parsed[change], both)]
        print(f"| `{change}` | {len(reused[change])} of {len(both)} | {' | '.join(medians)} |")


def framework(scratch: pathlib.Path) -> None:
    first, second, *flags = options.paths
    for name, source in (("the first file", first), ("the second file", second)):
        compare(name, lint(source, "--", *flags), baseline(source, flags).seconds)


modes = {mode.__name__: mode for mode in (interfaces, scaling, files, project, linked, settings, framework)}
parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("mode", choices=modes)
parser.add_argument("paths", nargs="*")
parser.add_argument("--build", type=lambda path: pathlib.Path(path).resolve(), default=ROOT / "build")
parser.add_argument("--cuda", default=os.environ.get("CUDA_HOME", "/usr/local/cuda"))
parser.add_argument("--repeat", type=int, default=3)
options = parser.parse_args()
with tempfile.TemporaryDirectory() as temporary:
    os.environ["XDG_CACHE_HOME"] = os.path.join(temporary, "cache")
    modes[options.mode](pathlib.Path(temporary))
