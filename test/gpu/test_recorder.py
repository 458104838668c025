#!/usr/bin/env python3
"""test_recorder.py BIN [unittest options]: tests warplint-record on a GPU.

BIN is the folder that holds it. Only Python and nvcc are needed, so this runs
where LLVM is not installed. The tests that lint are skipped unless warplint is
in BIN too. Without a GPU it says so and exits with 77.
"""

import concurrent.futures
import importlib.util
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import unittest

INPUTS = pathlib.Path(__file__).resolve().with_name("Inputs")
WORK = tempfile.TemporaryDirectory()
PROGRAMS = {
    "launches": ["launches.cu", "-lineinfo"],
    "per-thread": ["launches.cu", "-lineinfo", "--default-stream=per-thread"],
    "separate": ["launches.cu", "-lineinfo", "-rdc=true"],
    "no-lines": ["launches.cu"],
    "nodes": ["nodes.cu", "-lineinfo"],
    "limits": ["limits.cu", "-lineinfo"],
    "checks": ["checks.cu", "-lineinfo"],
    "global": ["../../cases/global.cu", "-lineinfo"],
    "functors": ["functors.cu", "-lineinfo", "--extended-lambda"],
    "waits": ["waits.cu", "-lineinfo", "-lcuda"],
    "waits-no-lines": ["waits.cu", "-lcuda"],
    "denied.so": ["denied.c", "-shared", "-Xcompiler=-fPIC"],
}


def built(name):
    return os.path.join(WORK.name, name)


def cupti() -> pathlib.Path:
    toolkit = pathlib.Path(shutil.which("nvcc")).resolve().parents[1]
    packages = pathlib.Path(sysconfig.get_path("purelib"), "nvidia")
    return next(p for root in (toolkit, packages) for p in root.rglob("libcupti.so.*"))


def setUpModule():
    def build(name):
        source, *flags = PROGRAMS[name]
        command = ["nvcc", "-std=c++20", "-arch=native", INPUTS / source, *flags]
        if name == "denied.so":
            command += ["-Xlinker", f"--no-as-needed,{cupti()},-rpath,{cupti().parent}"]
        subprocess.run([*command, "-o", built(name)], check=True)

    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(build, PROGRAMS))


def run(command, timeout=20, **environment):
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        timeout=timeout,
        env={**os.environ, **environment},
    )


class RecorderTest(unittest.TestCase):
    def setUp(self):
        self.output = pathlib.Path(built(self.id() + ".json"))

    def command(self, program, options=()):
        return [RECORD, "-o", self.output, *options, "--", *program]

    def record(self, *program, options=(), timeout=20, **environment):
        """Records, and checks that the program behaves as it does alone."""
        alone = run(program, timeout, **environment)
        recorded = run(self.command(program, options), timeout, **environment)
        self.assertEqual(
            (recorded.returncode, recorded.stdout),
            (alone.returncode, alone.stdout),
            recorded.stderr,
        )
        self.said = recorded.stderr
        return recorded

    def launch(self, *arguments, **how):
        return self.record(built("launches"), *arguments, **how)

    def recording(self):
        return json.loads(self.output.read_text())

    def kernels(self, name):
        return [k for k in self.recording()["kernels"] if k["name"] == name]

    def assertCounted(self, name, launches=10, hardware=False):
        """The kernel's one access takes 32 sectors for 4, on a known line."""
        kernels = self.kernels(name)
        self.assertEqual(sum(k["launches"] for k in kernels), launches, self.said)
        for kernel in kernels:
            self.assertIn("line_samples", kernel, self.said)
            if hardware:
                self.assertIn("hardware_samples", kernel, self.said)
            for sample in kernel["line_samples"]:
                worst = max(sample["instructions"], key=lambda i: i.get("sectors", 0))
                self.assertEqual(worst["sectors"], 32 * worst["requests"])
                self.assertEqual(worst["ideal_sectors"], 4 * worst["requests"])
                source = self.recording()["sources"][worst["at"][-1][0]]
                self.assertTrue(source["path"].endswith(".cu") and source["hash"])

    def test_chevrons(self):
        self.assertEqual(self.launch("fail").returncode, 3)
        self.assertEqual(self.said, "")
        self.assertCounted("chevrons")
        (kernel,) = self.kernels("chevrons")
        self.assertEqual((kernel["block"], kernel["grid"]), ([128, 1, 1], [8, 1, 1]))
        self.assertEqual(kernel["timed_launches"], 8)
        self.assertTrue(self.recording()["complete"])

    def test_new_arguments_are_sampled_or_owned_up_to(self):
        for count, missed in ("3", False), ("4", True):
            self.launch("arguments", count)
            (kernel,) = self.kernels("scaled")
            self.assertEqual(len(kernel["line_samples"]), 3)
            self.assertEqual(kernel.get("unsampled_arguments", False), missed)

    def test_other_launch_calls(self):
        for program in "launches", "per-thread", "separate":
            self.record(built(program), "calls")
            self.assertCounted("extended", hardware=True)
            self.assertCounted("cooperative", hardware=True)

    def test_graphs(self):
        for program in "launches", "per-thread":
            self.record(built(program), "graphs")
            self.assertCounted("captured")
            self.assertCounted("node")
            self.assertCounted("beside", 2)
            mixed = self.kernels("reshaped")[0]["line_samples"][0]
            self.assertEqual((mixed["launches"], mixed["mixed_shapes"]), (2, True))

    def test_graph_nodes_keep_their_order(self):
        for kind in "kernel", "allocation", "dependent", "roomy", "branches":
            self.record(built("nodes"), kind, options=["--measure-all"])
            self.assertIn("line_samples", self.kernels("scramble")[0])
        large, small = (
            self.kernels(name)[0]["hardware_samples"][0]["nanoseconds"]
            for name in ("scramble", "place")
        )
        self.assertGreater(large, 2 * small)
        for kind in "memset", "memcpy", "pinned":
            self.record(built("nodes"), kind, options=["--measure-all"])
            self.assertIn("memcpy or memset nodes", self.said)
            self.assertIn("hardware_samples", self.kernels("scramble")[0])
        for kind in "cluster", "cooperative", "host":
            self.record(built("nodes"), kind)
            self.assertIn("is only timed", self.said)
        self.record(built("nodes"), "host", options=["--measure-all"])
        self.assertIn("line_samples", self.kernels("scramble")[0])

    def test_copies_beside_measured_launches(self):
        self.assertIn("0 wrong", self.launch("copies").stdout)
        self.assertCounted("large", 80)

    def test_graphs_rebuilt_and_updated(self):
        self.launch("changing-graphs", "300")
        self.assertCounted("large", 600, hardware=True)
        self.assertEqual(len(self.kernels("large")[0]["line_samples"]), 4)

    def test_graph_that_cannot_be_counted_still_runs(self):
        self.launch("event-graph")
        self.assertIn("is only timed", self.said)
        self.assertCounted("large", hardware=True)
        self.assertEqual(self.kernels("node")[0]["timed_launches"], 20)

    def test_host_threads(self):
        self.launch("threads")
        self.assertCounted("threaded", 40, hardware=True)

    def test_child_processes(self):
        script = '"$0" plain & "$0" plain; wait; "$0" plain'
        self.record("sh", "-c", script, built("launches"))
        self.assertCounted("chevrons", 30)
        script = '"$0" large 60000 & "$0" large 60000; wait'
        self.record("sh", "-c", script, built("launches"))
        self.assertCounted("large", 120000, hardware=True)

    def test_device_reset(self):
        self.launch("reset")
        self.assertCounted("large", 20, hardware=True)
        self.assertCounted("beside", hardware=True)

    def test_second_context(self):
        self.launch("contexts")
        self.assertCounted("beside", 20)
        self.assertCounted("large")

    def wait(self, how: str, program: str = "waits") -> None:
        self.assertEqual(self.record(built(program), how).stdout, "released, cudaSuccess\n")

    def test_kernel_that_waits_for_the_host(self):
        self.wait("host")
        self.assertIn("gave up sampling 'waits'", self.said)
        self.assertCounted("large", 3, hardware=True)
        (kernel,) = self.kernels("waits")
        self.assertEqual((kernel["left_out"], kernel["timed_launches"]), ("may_wait", 10))
        self.wait("graph")
        self.assertIn("is only timed", self.said)

    def test_kernel_that_is_waited_for(self):
        for how in "kernel", "thread", "function", "value":
            self.wait(how)
            self.assertIn("gave up a sample of 'signals'", self.said)
        self.wait("kernel", "waits-no-lines")

    def test_kernel_that_another_context_waits_for(self):
        self.wait("context")
        self.assertIn("gave up sampling 'waits'", self.said)

    def test_kernels_beside_one_that_waits(self):
        for how in "persistent", "abandoned":
            self.wait(how)
            self.assertIn("gave up a sample of 'large'", self.said)

    def test_kernel_without_lines_is_not_patched(self):
        self.record(built("no-lines"), "large")
        self.assertIn("-lineinfo", self.said)
        (kernel,) = self.kernels("large")
        self.assertEqual((kernel["left_out"], kernel["timed_launches"]), ("no_lines", 10))
        self.record(built("no-lines"), "large", options=["--measure-all"])
        self.assertIn("hardware_samples", self.kernels("large")[0])
        self.assertNotIn("line_samples", self.kernels("large")[0])

    def test_functor_has_its_lines_in_the_kernel_of_its_library(self):
        self.record(built("functors"))
        recording = self.recording()
        lines = {
            line
            for kernel in recording["kernels"]
            for instruction in kernel["line_samples"][0]["instructions"]
            for source, line in instruction.get("at", [])
            if instruction.get("op") == "store" and recording["sources"][source]["path"].endswith("functors.cu")
        }
        self.assertEqual(lines, {8, 24})

    def test_short_launches_wait_for_the_hardware_counters(self):
        self.launch("large")
        self.assertNotIn("hardware_samples", self.kernels("large")[0])
        self.launch("large", options=["--measure-all"])
        self.assertCounted("large", hardware=True)

    def test_no_folder_outside_the_project_is_named(self):
        self.launch("plain")
        for source in self.recording()["sources"]:
            self.assertFalse(os.path.isabs(source["path"]), source)

    def test_million_launches_in_bounded_memory(self):
        def kibibytes(count):
            program = [built("launches"), "memory", count]
            return int(run(self.command(program), 60).stdout.split()[-2])

        few = kibibytes("10000")
        self.assertLess(kibibytes("1000000"), few + 32 * 1024)
        self.said = ""
        self.assertCounted("chevrons", 1000000)
        self.assertLess(self.output.stat().st_size, 20000)

    def test_crash_keeps_the_samples(self):
        self.assertEqual(self.launch("crash", "1").returncode, -signal.SIGABRT)
        self.assertCounted("chevrons", 1)
        self.assertFalse(self.recording()["complete"])

    def test_fault_in_a_kernel(self):
        for count, when in ("1", "during a sample"), ("3", "between samples"):
            self.assertIn("illegal memory access", self.launch("fault", count).stdout)
            (problem,) = self.recording()["problems"]
            self.assertIn(f"{when} (an illegal memory access", problem)
            self.assertCounted("chevrons", int(count))

    def test_interrupt_keeps_the_samples(self):
        command = self.command([built("launches"), "hang", "1"])
        with subprocess.Popen(command, stdout=subprocess.PIPE) as recorder:
            recorder.stdout.readline()
            recorder.terminate()
            self.assertEqual(recorder.wait(20), -signal.SIGTERM)
        self.said = ""
        self.assertCounted("chevrons", 1)

    def test_rerun_times_a_single_launch(self):
        self.launch("plain", "1")
        self.assertIn("--rerun", self.said)
        self.launch("plain", "1", options=["--rerun"])
        self.assertCounted("chevrons", 1, hardware=True)

    def test_remedies(self):
        self.launch("none")
        self.assertIn("no kernel was launched", self.said)
        self.launch("plain", CUDA_VISIBLE_DEVICES="")
        self.assertIn("no GPU", self.said)
        self.record("true")
        self.assertIn("never started CUDA", self.said)
        self.assertFalse(self.output.exists())
        self.launch("plain", options=["--kernels=typo"])
        self.assertIn("matches no kernel; the program launched 'chevrons'", self.said)
        self.launch("plain", WARPLINT_CUPTI=built("denied.so"))
        self.assertIn("NVreg_RestrictProfilingToAdminUsers", self.said)
        self.assertEqual(self.kernels("chevrons")[0]["timed_launches"], 10)

    def test_hardware_counters(self):
        self.record(built("limits"))

        def busy(name):
            return self.kernels(name)[0]["hardware_samples"][0]["busy"]

        self.assertGreater(busy("copy")["dram"], 0.7)
        self.assertGreater(busy("fmaLoop")["issue"], 0.45)
        self.assertLess(max(busy("chase").values()), 0.3)
        self.record(built("checks"), options=["--kernels=inDoubles"])
        self.assertGreater(busy("inDoubles")["fp64"], 0.7)

    def lint(self, *arguments: str | pathlib.Path) -> subprocess.CompletedProcess[str]:
        warplint = pathlib.Path(RECORD).with_name("warplint")
        if not warplint.exists():
            self.skipTest("no warplint beside the recorder")
        done = run([warplint, *arguments], 60)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done

    def confirm(self, source: pathlib.Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        return self.lint("--config={}", "--gpu=H100", f"--confirm={self.output}", source, *arguments)

    def test_every_finding_gets_a_verdict(self):
        self.record(built("checks"))
        report = self.confirm(INPUTS / "checks.cu", "--min-gain=0", "--").stdout
        findings = re.findall(r": warning: (.*) \[(cuda-[a-z-]+)\]$", report, re.M)
        for message, _ in findings:
            self.assertRegex(message, "; (confirmed|not executed|not attributable: .*record a larger input)")
        confirmed = {check for message, check in findings if "; confirmed" in message}
        for check in """contended-atomic dead-work double-promotion low-occupancy narrow-access
                repeated-access slow-division small-grid unreused-shared""".split():
            self.assertIn("cuda-" + check, confirmed)

    def test_build_with_other_flags_refutes_nothing(self):
        self.record(built("checks"))
        done = self.confirm(INPUTS / "checks.cu", "--checks=-*,cuda-uncoalesced-access", "--args=", "--", "-DSTEP=8")
        self.assertRegex(done.stdout, "not attributable: .* built with another 'STEP'")
        self.assertEqual(done.returncode, 1)

    def test_single_launch_gets_an_estimate(self):
        self.record(built("global"))
        report = self.confirm(INPUTS / "../../cases/global.cu", "--").stdout
        self.assertRegex(report, r"\w +~\d+% +~[\d.]+ .s +1 +~\w")
        self.assertIn("~ estimated from its counts", report)

    def test_lint_record_mend_compare(self):
        source = pathlib.Path(shutil.copy(INPUTS.parents[2] / "docs/examples/stencil.cu", WORK.name))

        def record() -> None:
            subprocess.run(["nvcc", "-arch=native", "-lineinfo", source, "-o", built("stencil")], check=True)
            self.record(built("stencil"))

        record()
        self.assertRegex(self.confirm(source, "--").stdout, r"(\d+) warnings in .*; \1 confirmed")
        before = self.output.rename(built("before.json"))
        self.lint("--config={}", "--gpu=H100", "--unsafe-fixes", source, "--")
        record()
        report = self.lint("--compare", before, self.output).stdout
        self.assertIn("block: 4x4 -> 32x8", report)
        self.assertGreater(float(re.search(r"([\d.]+)x as fast", report)[1]), 2)

    @unittest.skipUnless(importlib.util.find_spec("torch"), "no PyTorch")
    def test_library_kernels_run_at_their_own_speed(self):
        def seconds(command):
            return float(re.search(r"^seconds (.*)", run(command, 120).stderr, re.M)[1])

        program = [sys.executable, INPUTS / "training.py"]
        alone, recorded = seconds(program), seconds(self.command(program))
        print(f"{alone} s alone, {recorded} s recorded", end=" ", file=sys.stderr)
        self.assertLess(recorded, 1.5 * alone)
        self.assertEqual({k["left_out"] for k in self.recording()["kernels"]}, {"no_lines"})

    @unittest.skipUnless(importlib.util.find_spec("torch"), "no PyTorch")
    def test_pytorch_extension(self):
        os.mkdir(built("extension"))
        script = INPUTS / "extension.py"
        done = self.record(sys.executable, script, built("extension"), timeout=300)
        self.assertTrue(done.stdout.startswith("True"), done.stderr)
        self.assertCounted("everyEighth")
        counted = {k["name"] for k in self.recording()["kernels"] if "line_samples" in k}
        self.assertEqual(counted, {"everyEighth"})


if __name__ == "__main__":
    RECORD = os.path.abspath(os.path.join(sys.argv.pop(1), "warplint-record"))
    if not shutil.which("nvidia-smi") or run(["nvidia-smi", "-L"]).returncode:
        print("Skipped: the recorder's tests need an NVIDIA GPU.")
        sys.exit(77)
    unittest.main()
