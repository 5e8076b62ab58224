"""The package as a guest in a process."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
import wavemma

ROOT = Path(__file__).parents[3]


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_importing_loads_no_library_of_arrays_and_no_driver():
    script = """
import os, sys, wavemma
print([it for it in ("numpy", "torch", "jax", "cupy") if it in sys.modules], len(os.listdir("/proc/self/task")))
print([line for line in open("/proc/self/maps") if "libcuda" in line or "libamdhip" in line])
"""
    assert python("-c", script).split() == ["[]", "1", "[]"]


def test_the_command_and_the_headers_come_with_it():
    beside = [Path(wavemma.__file__).parents[1] / "bin", sysconfig.get_path("scripts")]
    command = next(path for folder in beside if (path := Path(folder, "wavemma")).exists())
    assert python(command, "include-dir").strip() == wavemma.include_dir()
    assert Path(wavemma.include_dir(), "wavemma", "wavemma.hpp").exists()
    assert json.loads(python(command, "probe", "--json", "--targets", "gfx942")) == wavemma.probe("gfx942")
    assert subprocess.run([sys.executable, command, "gemm"], capture_output=True, check=False).returncode == 2


def test_compilers_are_found_among_this_interpreter_s_packages(tmp_path):
    library = tmp_path / "site-packages" / "nvidia" / "cu13" / "lib" / "libnvrtc.so.13"
    library.parent.mkdir(parents=True)
    library.write_text("no library")
    nowhere = dict.fromkeys(["XDG_DATA_HOME", "CUDA_HOME"], str(tmp_path)) | {"WAVEMMA_NVRTC": ""}
    script = (
        f"import sys, wavemma; sys.path[:] = [{str(library.parents[3])!r}] + sys.path; print(wavemma.probe('sm_80'))"
    )
    report = python("-c", script, env=os.environ | nowhere)
    assert str(library) in report or "'nvidia_compiler': {'found'" in report


ENDLESS = {
    "the emulator": """
spin = wavemma.Kernel('extern "C" __global__ void spin(volatile int* x) { for (;;) ; }', "spin", "emu:gfx942")
work = lambda: spin(1000, 64, numpy.zeros(1, "i4"))
""",
    "a compile": """
with open(sys.argv[1] + "/source.hip", "w") as file:
    file.write('#include "pipe.hpp"')
os.mkfifo(sys.argv[1] + "/pipe.hpp")
work = lambda: wavemma.Kernel(pathlib.Path(file.name), "never", "emu:gfx942")
""",
    "a tuning run": """
x = numpy.zeros((4096, 4096), "f2")
work = lambda: wavemma.tune(x, x, device="emu:gfx942", candidates=1)
""",
}


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops(work, tmp_path):
    script = f"""
import os, pathlib, signal, sys, numpy, wavemma
signal.signal(signal.SIGINT, signal.default_int_handler)
{ENDLESS[work]}
try:
    print("starting", flush=True)
    work()
except KeyboardInterrupt:
    print("stopped", wavemma.matmul(numpy.ones(3), numpy.ones(3)), flush=True)
"""
    arguments, unchecked = [sys.executable, "-c", script, tmp_path], os.environ | {"WAVEMMA_CHECKS": "off"}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=unchecked, process_group=0) as child:
        try:
            assert child.stdout.readline() == "starting\n"
            time.sleep(1)
            os.killpg(child.pid, signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "stopped 3.0\n" and child.returncode == 0
        finally:
            child.kill()


def test_a_forked_child_multiplies():
    script = """
import os, torch, wavemma
x = torch.ones(300, 300)
assert wavemma.matmul(x, x)[0, 0] == 300
if os.fork() == 0:
    os._exit(int(wavemma.matmul(x, x)[299, 299] != 300))
print(os.wait()[1])
"""
    assert python("-c", script, timeout=120) == "0\n"


@pytest.mark.parametrize("sample", ["llama_block", "tensor_parallel"])
def test_samples_check_themselves(sample, device):
    assert "agree" in python(ROOT / "samples" / "pytorch" / f"{sample}.py", "--device", device, "--small", timeout=300)
