"""Random kernels that call for each kind of fix. Many have a twist, after which the usual fix would be wrong."""
import random
from collections.abc import Callable

from statements import braces

PARAMETERS = "float *a, float *b, float *out, int *keys, int *counts, int n, int m"
PLACES = ["blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x + blockDim.x * blockIdx.x"]


class Fixable:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.rng = rng = random.Random(seed)
        self.definitions: list[str] = []
        self.host: list[str] = []
        self.arguments = "a, b, out, keys, counts, n, m"
        self.threads = rng.choice([64, 128, 256])
        self.launch = f"(n + {self.threads - 1}) / {self.threads}, {self.threads}"
        self.place = rng.choice(PLACES)
        self.tolerance = 0.0
        body = FAMILIES[seed % len(FAMILIES)](self)
        self.text = "\n".join([
            *self.definitions,
            *braces(f"__global__ void k{seed}({PARAMETERS})", body),
            *braces(f"void run{seed}({PARAMETERS})", [*self.host, f"k{seed}<<<{self.launch}>>>({self.arguments});"]),
        ]) + "\n"

    def twist(self, *names: str) -> str:
        """One of the names for every other kernel, and nothing for the rest."""
        return self.rng.choice(names) if self.rng.random() < 0.5 else ""

    def nest(self, head: str, lines: list[str]) -> list[str]:
        """One statement may stand in braces, on a line of its own, or beside its head."""
        if len(lines) > 1:
            return braces(head, lines)
        return self.rng.choice([braces(head, lines), [head, f"  {lines[0]}"], [f"{head} {lines[0]}"]])

    def guarded(self, index: str, lines: list[str]) -> list[str]:
        return self.rng.choice([[f"if ({index} >= n) return;", *lines], self.nest(f"if ({index} < n)", lines)])


def sum_in_memory(k: Fixable) -> list[str]:
    twist = k.twist("reread", "returns", "same array", "pointer", "conditional", "moves", "two")
    step = k.rng.choice(["out[i] += a[i + j] * b[j];", "out[i] = out[i] + a[j * n + i];",
                         "out[i] = max(out[i], a[i + j]);"])
    trip = {"reread": [step, "counts[i] += out[i + j / 1000];"], "returns": [step, "if (keys[j] < 9) return;"],
            "same array": ["out[i] += 1 + b[i + j / 1000];"], "pointer": [step, "counts[i] += own[j / 1000];"],
            "conditional": [f"if (keys[i + j] < 99) {step}"], "moves": [step, "i += j == 50 ? n : 0;"],
            "two": [step, "counts[i] += keys[i + j];"]}.get(twist, [step])
    if twist == "same array":
        k.arguments = "a, out, out, keys, counts, n, m"
    start = k.rng.choice([[], ["out[i] = 0;"], ["out[i] = b[i];"], ["out[i] *= 2;"]])
    loop = k.nest(f"for (int j = {k.rng.choice('01')}; j < m; ++j)", trip)
    return [f"int i = {k.place};", *["float *own = out + i;"] * (twist == "pointer"), *k.guarded("i", start + loop)]


def double_constants(k: Fixable) -> list[str]:
    k.tolerance = 1e-4
    k.definitions = [f"#define THIRD{k.seed} (1.0 / 3)", f"constexpr double Scale{k.seed} = 0.37;"]
    value = {"tiny": "exp(-0.3 * x) * 1e-60 * 1e60", "index": "b[int(x * 0.7 * 10)] * exp(-0.3 * x)",
             "nearly one": "1e9 * (1 - (1.0 - 1e-9)) * exp(-0.3 * x)"}.get(
        k.twist("tiny", "index", "nearly one"),
        k.rng.choice(["exp(-0.3 * x * x)", f"pow(x + 1.1, THIRD{k.seed})", f"sin(Scale{k.seed} * x) / (x + 1.e-1)"]))
    loop = braces("for (int j = 0; j < m; ++j)", ["float x = a[i] + j % 16;", f"sum += {value};"])
    return [f"int i = {k.place};", *k.guarded("i", ["float sum = 0;", *loop, "out[i] = sum;"])]


def one_address(k: Fixable) -> list[str]:
    twist = k.twist("ragged", "square", "returns", "returns", "barrier", "moves", "by lane", "in loop")
    add = k.rng.choice(["atomicAdd(out, a[i] * b[i]);", "atomicAdd(&out[2], a[i]);", "atomicAdd(counts, keys[i]);"])
    lines = {"returns": ["if (i % 1000 == 7) return;", add], "by lane": ["atomicAdd(&out[i % 2], a[i]);"],
             "moves": k.nest("for (int j = 0; j < 2; ++j)", ["atomicAdd(out + j, a[i]);"]),
             "in loop": k.nest("for (int j = 0; j < 2 + i / 50 % 2; ++j)", [add])}.get(twist, [add])
    if twist == "ragged":
        k.launch = "(n + 1007) / 1008, 1008"
    if twist == "square":
        k.launch, k.place = "(n + 255) / 256, dim3(16, 16)", "blockIdx.x * 256 + threadIdx.y * 16 + threadIdx.x"
    return [f"int i = {k.place};", *["__syncthreads();"] * (twist == "barrier"), *k.guarded("i", lines)]


def histogram(k: Fixable) -> list[str]:
    twist = k.twist("result", "square", "centred")
    index = k.rng.choice(["keys[i] % 24", "keys[i] & 15", "min(keys[i], 39)"])
    add = {"result": f"out[i] = atomicAdd(&counts[{index}], 0);",
           "centred": "atomicAdd(&(counts + 8)[max(min(keys[i] - 99, 8), -8)], 1);"}.get(
        twist, k.rng.choice([f"atomicAdd(&counts[{index}], 1);", f"atomicAdd(out + ({index}), a[i]);"]))
    if twist == "square":
        k.launch, k.place = "(n + 255) / 256, dim3(16, 16)", "blockIdx.x * 256 + threadIdx.y * 16 + threadIdx.x"
    return [f"int i = {k.place};", *k.guarded("i", [add])]


def few_blocks(k: Fixable) -> list[str]:
    twist = k.twist("carried", "by block", "by thread", "afterwards", "by stride")
    k.launch = f"{k.rng.choice([2, 8])}, {k.threads}"
    trip = {"carried": ["last += a[i];", "out[i] = last;"], "by block": ["out[i] = a[i] + blockIdx.x;"],
            "by thread": ["out[first] += a[i];"], "by stride": ["out[i] = a[i] * stride;"]}.get(
        twist, [k.rng.choice(["out[i] = a[i] * b[i];", "out[i] += a[i + 1];"])])
    return [f"int first = {k.place}, stride = gridDim.x * blockDim.x;", "float last = 0;",
            *k.nest("for (int i = first; i < n * m; i += stride)", trip),
            *["counts[first % 65536] += 1;"] * (twist == "afterwards")]


def few_large_blocks(k: Fixable) -> list[str]:
    k.launch = k.rng.choice(["2, 512", "dim3(3), dim3(256)"])
    start = {"by thread": "threadIdx.x", "by block": "blockIdx.x"}.get(k.twist("by thread", "by block"), "1")
    return [f"int i = {k.place}, x = {start};",
            *k.nest("for (int j = 0; j < m * 8; ++j)", ["x = (x * x + keys[j * 8 + i]) & 1023;"]), "counts[i] = x;"]


def chunks(k: Fixable) -> list[str]:
    twist = k.twist("carried", "by thread", "by trip", "chain", "shared element", "own total", "total", "afterwards")
    size = k.rng.choice(["4", "16", "m"])
    k.launch = f"(n + {k.threads - 1}) / {k.threads}, {k.threads}"
    work = {"carried": "{ sum += a[i]; out[i] = sum; }", "by thread": "out[i] = a[i] + t;",
            "by trip": "out[i] = a[i] + (i - first);", "chain": "{ if (i % 4) out[i] = out[i - 1] + a[i]; }",
            "shared element": "out[i / 4] = a[i];", "own total": "sum += a[i];", "total": "sum += a[i];"}.get(
        twist, k.rng.choice(["out[i] = a[i] + b[i];", "out[i] += a[i] * 2;"]))
    if twist in ("chain", "shared element"):
        size = "16"
    loop = k.rng.choice([
        braces(f"for (int c = 0; c < {size}; ++c)", ["int i = first + c;", f"if (i < n * m) {work}"]),
        [f"int last = min(first + {size}, n * m);", *k.nest("for (int i = first; i < last; i++)", [work])],
        k.nest(f"for (int i = t * {size}; i < (t + 1) * {size} && i < n * m; ++i)", [work])])
    end = {"own total": ["out[t] = sum;"], "total": ["atomicAdd(out, sum);"], "afterwards": [f"out[t * {size}] += 1;"]}
    return [f"int t = {k.place};", f"int first = t * {size};", "float sum = 0;", *loop, *end.get(twist, [])]


def rows(k: Fixable) -> list[str]:
    twist = k.twist("from one", "ragged", "counts first", "by thread", "carried", "breaks", "afterwards", "two")
    total = k.rng.choice(["sum", "sum", "out[row]"])
    step = f"{total} += a[row * m + j] * b[j];"
    trip = {"carried": [step, f"{total} = min({total}, 99.f);"], "breaks": ["if (keys[j] < 9) break;", step],
            "two": [step, "if (a[row * m + j] > 2) large += 1;"]}.get(twist, [step])
    start = [f"float sum = {int(twist == 'from one')};"] if total == "sum" else k.rng.choice([[], ["out[row] = 0;"]])
    start += {"counts first": ["counts[row] += 1;"], "two": ["int large = 0;"]}.get(twist, [])
    end = ["out[row] += 2 * sum;"] * (total == "sum")
    end += {"by thread": ["counts[row] = threadIdx.x;"], "two": ["counts[row] = large;"]}.get(twist, [])
    if twist == "ragged":
        k.launch = "(n + 47) / 48, 48"
    elif k.rng.random() < 0.5:
        k.host, k.launch = [f"dim3 block({k.threads}), grid((n + block.x - 1) / block.x);"], "grid, block"
    loop = k.nest(f"for (int j = {k.rng.choice('02')}; j < m; j++)", trip)
    return [f"int row = {k.place};", *k.guarded("row", start + loop + end),
            *["if (row < n) counts[row] += 1;"] * (twist == "afterwards")]


def searches(k: Fixable) -> list[str]:
    twist = k.twist("last", "reread", "rounded", "second best", "other position")
    sign, function, start = k.rng.choice([(">", "max", -1), ("<", "min", 999)])
    found = k.rng.choice([f"best = {function}(best, x);", f"if (x {sign} best) best = x;",
                          f"if (x {sign} best) {{ best = x; at = j; }}"])
    trip = {"last": [f"if (x {sign}= best) {{ best = x; at = j; }}"], "reread": [found, "at += best == x;"],
            "rounded": [f"if (x / 7.f {sign} best) {{ best = x / 7.f; at = j; }}"],
            "second best": [f"if (x {sign} best) {{ at = best; best = x; }}"],
            "other position": [f"if (x {sign} best) {{ best = x; at = m - j; }}"]}.get(twist, [found])
    loop = braces("for (int j = 0; j < m; j++)", ["int x = keys[row * m + j] % 16;", *trip])
    return [f"int row = {k.place};",
            *k.guarded("row", [f"int best = {start}, at = -1;", *loop, "counts[row] = best * 1000 + at;"])]


def passes(k: Fixable) -> list[str]:
    """Loops over one row, as in a softmax."""
    twist = k.twist("backwards", "chain", "counts between", "counter", "goes on", "last value")
    own, each = "out[row * m + j]", "for (j = 0; j < m; j++)"
    source = k.rng.choice(["a", "out"])
    lines = ["int j;", f"float top = {source}[row * m], sum = 0;",
             *k.nest(each, [f"top = fmaxf(top, {source}[row * m + j]);"]),
             *{"counts between": ["counts[row] += 1;"], "counter": ["top += j;"]}.get(twist, []),
             *braces(each, [f"{own} = top - {source}[row * m + j];", f"sum += {own};"])]
    last = {"backwards": "counts[row * m + j] = out[row * m + m - 1 - j] + sum;", "goes on": f"sum += {own};",
            "chain": f"if (j) {own} += out[row * m + j - 1];", "last value": f"top = {own};"}.get(
        twist, f"{own} *= sum;")
    end = k.rng.choice([[], ["if (m) keys[row] = out[row * m + m / 2] + top + sum;"]])
    return [f"int row = {k.place};", *k.guarded("row", lines + k.nest(each, [last]) + end)]


def columns(k: Fixable) -> list[str]:
    twist = k.twist("from one", "by thread", "carried", "ragged")
    k.launch = "10, 48" if twist == "ragged" else f"{512 // k.threads}, {k.threads}"
    total = k.rng.choice(["sum", "out[column]"])
    trip = [f"{total} += a[j * n + column] * b[j];", *[f"{total} = min({total}, 99.f);"] * (twist == "carried")]
    end = ["out[column] += 2 * sum;", *["counts[column] = threadIdx.x;"] * (twist == "by thread")]
    loop = k.nest("for (int j = 0; j < m; j++)", trip)
    return [f"int column = {k.place};", *k.guarded("column", [f"float sum = {int(twist == 'from one')};", *loop, *end])]


def divisions(k: Fixable) -> list[str]:
    twist = k.twist("changes", "narrowed", "counted", "real")
    kind = k.rng.choice(["int", "int", "unsigned", "long", "unsigned long"])
    k.arguments = {"counted": "a, b, out, keys, counts, n, m++"}.get(twist, k.rng.choice(
        [k.arguments, "a, b, out, keys, counts, n, m + 1", "a, b, out, keys, counts, n, m * 1.5"]))
    size = {"narrowed": "const int size = (signed char)(n * 2 + 1);", "real": "const int size = n * 1.5f;"}.get(
        twist, f"const {k.rng.choice(['int', kind])} size = {k.rng.choice(['n', '1 - 2 * n', '(m + 1) * n'])};")
    trip = [f"{kind} x = (i - 99) * (j * 7919 + 1);", "total += x % size;", "x /= size;", "total ^= x / n % (m + 2);",
            *["n += j & 1;"] * (twist == "changes")]
    loop = braces("for (int j = 0; j < 20; ++j)", trip)
    return [f"int i = {k.place};", size, *k.guarded("i", ["unsigned total = 0;", *loop, "counts[i] = total;"])]


def plane(k: Fixable, width: int, height: int, index: str) -> list[str]:
    extra = {"by thread": " + threadIdx.x", "by block": " + blockIdx.y"}.get(k.twist("by thread", "by block"), "")
    k.launch = f"dim3((n + {width - 1}) / {width}, (m + {height - 1}) / {height}), dim3({width}, {height})"
    if k.rng.random() < 0.5:
        k.host = [f"dim3 block({width}, {height});",
                  "dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);"]
        k.launch = "grid, block"
    return [f"int x = {k.place};", "int y = blockIdx.y * blockDim.y + threadIdx.y;",
            *k.nest("if (x < n && y < m)", [f"out[{index}] += a[{index}] * x + y{extra};"])]


def swapped_axes(k: Fixable) -> list[str]:
    return plane(k, *k.rng.choice([(16, 16), (32, 8), (32, 32)]), "x * m + y")


def narrow_blocks(k: Fixable) -> list[str]:
    return plane(k, *k.rng.choice([(2, 64), (1, 128), (4, 2)]), "y * n + x")


def tile(k: Fixable) -> list[str]:
    form = k.rng.choice(["rows", "flat", "dynamic"])
    k.launch = "(n + 99) / 100, dim3(32, 32)" + ", 32 * 32 * sizeof(float)" * (form == "dynamic")
    declared = {"rows": "__shared__ float tile[32][32];", "flat": "__shared__ float tile[32 * 32];",
                "dynamic": "extern __shared__ float tile[];"}[form]
    element = "tile[{}][{}]" if form == "rows" else "tile[{} * 32 + {}]"
    read = element.format("x", "y")
    more = {"overrun": element.format("(y / 2)", "(x + 9)"), "pointer": f"(&{element.format(0, 0)})[y * 32 + x]"}
    if twist := k.twist(*more):
        read += f" + {more[twist]}"
    return [declared, "const int x = threadIdx.x, y = threadIdx.y, i = blockIdx.x * 1024 + y * 32 + x;",
            f"{element.format('y', 'x')} = a[i];", "__syncthreads();", f"out[i] = {read};"]


def structs(k: Fixable) -> list[str]:
    name = f"Quad{k.seed}"
    k.definitions = [f"struct {name} {{ float x, y, z, w; }};"]
    loop = braces("for (int j = 0; j < m; ++j)",
                  [f"{name} q = (({name} *)a)[i + j % 4 * 32];", "sum += q.x * q.y + q.z * q.w;"])
    return [f"int i = {k.place};", *k.guarded("i", ["float sum = 0;", *loop, "out[i] = sum;"])]


FAMILIES: list[Callable[[Fixable], list[str]]] = [
    sum_in_memory, double_constants, one_address, histogram, few_blocks, few_large_blocks, chunks, rows, swapped_axes,
    narrow_blocks, tile, structs, searches, passes, columns, divisions]
