#!/usr/bin/env python3
"""editor.py BUILD [FILE...]: times warplint-clangd against clangd, and the plugin
against clang-tidy without it, on generated kernel files. Given files, it times
the editor on those. The two sides take turns."""
import argparse
import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

sys.dont_write_bytecode = True
sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "editor" / "Inputs"))
import lsp  # noqa: E402

# Fifty lines: a tiled product, a transpose with a conflict, and a reduction.
KERNELS = """\
__global__ void product@(float *c, const float *a, const float *b, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = @;
  for (int tile = 0; tile < n; tile += 16) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < n && column < n)
    c[row * n + column] = sum;
}

__global__ void transpose@(float *out, const float *in, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void reduce@(float *out, const float *in, int n) {
  __shared__ float part[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? expf(in[i]) : 0;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half)
      part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0)
    atomicAdd(out, part[0]);
}

void run@(float *a, float *b, float *c, int n) {
  product@<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(c, a, b, n);
  transpose@<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(a, c, n);
  reduce@<<<(n + 255) / 256, 256>>>(b, a, n);
  cudaDeviceSynchronize();
}

"""
# As a person types: long enough for the server to fall idle.
PAUSE = 0.3


def compare(label, rounds, stock, ours):
    times = [], []
    for turn in range(rounds):
        for spent, work in zip(times, (stock, ours)):
            time.sleep(PAUSE)
            began = time.perf_counter()
            work(turn)
            spent.append(1000 * (time.perf_counter() - began))
    before, after = map(statistics.median, times)
    print(f"{label:42} {before:8.0f} {after:8.0f} {after / before:6.2f}", flush=True)


def measure(source, flags, label, expected=None):
    """`flags` are the command's arguments that say how `source` is built."""
    text = source.read_text()
    [entry, *_] = json.loads(subprocess.check_output(
        [given.build / "bin/warplint", "--dump-database", source, *flags]))
    # Stock tools get the translated command, so both sides parse the same.
    pathlib.Path("compile_commands.json").write_text(json.dumps([entry]))
    # Each edit changes the file's last kernel.
    body = text.index("{", text.rindex("__global__")) + 1

    with lsp.Server("clangd-22", "--compile-commands-dir=.") as stock, lsp.Server(
            given.build / "bin/warplint-clangd", "--compile-commands-dir=.") as ours:
        counts = set()

        def edit(server, at_once):
            def work(turn):
                edited = f"{text[:body]} (void){turn}.{int(at_once)};{text[body:]}"
                shown = server.show(source, edited, at_once)
                if server is ours:
                    counts.add(len(lsp.findings(shown)))
            return work

        for step, count, at_once in (("open", 1, True), ("edit", given.rounds, False),
                                     ("edit, no debounce", given.rounds, True)):
            compare(f"{label}: {step}", count, edit(stock, at_once), edit(ours, at_once))
        [count] = counts
        assert expected in (None, count), count
        print(f"{label}: {text.count(chr(10))} lines, {count} findings")


def measure_plugin(source, label):
    def tidy(*options):
        return lambda _: subprocess.run(["clang-tidy-22", *options, source],
                                        check=True, capture_output=True)

    compare(f"{label}: clang-tidy", max(given.rounds // 3, 1),
            tidy("--checks=-*,misc-unused-alias-decls"),
            tidy("--checks=-*,misc-unused-alias-decls,cuda-*",
                 f"--load={given.build}/lib/libwarplint-tidy.so"))


def absolute(path):
    return pathlib.Path(path).resolve()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("build", type=absolute)
parser.add_argument("files", type=absolute, nargs="*")
parser.add_argument("-p", dest="database", type=absolute, help="the files' build folder")
parser.add_argument("--rounds", type=int, default=15)
parser.add_argument("--lines", type=int, nargs="+", default=[100, 1000])
given = parser.parse_intermixed_args()
print(f"{'median':42} stock ms  ours ms  ratio")
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for path in given.files:
        measure(path, ["-p", given.database] if given.database else ["--"], path.name)
    for size in [] if given.files else given.lines:
        generated = absolute("k.cu")
        copies = size // KERNELS.count("\n")
        generated.write_text("".join(KERNELS.replace("@", str(n)) for n in range(copies)))
        measure(generated, ["--"], f"{size} lines", expected=copies)
        measure_plugin(generated, f"{size} lines")
