from pathlib import Path

import numpy
import pytest
import torch
import wavemma
from arrays import exact, small
from numpy.testing import assert_array_equal

SAMPLES = Path(__file__).parents[3] / "samples"

SOURCE = """\
extern "C" __global__ void reverse(float* values, int count, float factor, const float* extra) {
    __shared__ float staged[128];
    staged[threadIdx.x] = values[threadIdx.x] * factor + (extra ? extra[threadIdx.x] : 0);
    if (WAITS) __syncthreads();
    values[threadIdx.x] = staged[count - 1 - threadIdx.x];
}
"""


@pytest.fixture(scope="module")
def reverse():
    return wavemma.Kernel(SOURCE, "reverse", device="emu:gfx942", defines={"WAITS": True})


def test_numbers_are_python_s_or_numpy_s(reverse):
    values = numpy.arange(130, dtype="f4")
    reverse(1, 128, values[1:], numpy.int32(128), 2, None)
    reverse((1, 1), 2, values[1:129], 128, numpy.float32(0.5), numpy.ones(128, "f4"), waves=True)
    assert_array_equal(values, [0, *range(2, 130), 129])


def test_arguments_that_overlap_share_their_memory():
    source = 'extern "C" __global__ void pass(int* to, const int* from) { to[1] = 7; to[0] = from[0]; }'
    values = numpy.zeros(2, "i4")
    wavemma.Kernel(source, "pass", "emu:gfx942")(1, 1, values, values[1:])
    assert values.tolist() == [7, 7]


def test_a_race_is_reported_at_its_line():
    racy = wavemma.Kernel(SOURCE, "reverse", device="emu:gfx942", defines={"WAITS": False})
    with pytest.raises(wavemma.KernelFault, match="kernel.hip:[35]") as fault:
        racy(1, 128, torch.zeros(128), 128, 1.0, None)
    assert (fault.value.kernel, fault.value.block) == ("reverse", (0, 0, 0))
    assert fault.value.line in ("kernel.hip:3", "kernel.hip:5")


def test_a_write_past_a_view_or_to_a_read_only_array_is_a_fault_and_changes_nothing(reverse):
    values = numpy.arange(128, dtype="f4")
    with pytest.raises(wavemma.KernelFault, match="argument 1"):
        reverse(1, 128, values[:100], 128, 1.0, None)
    values.flags.writeable = False
    with pytest.raises(wavemma.KernelFault, match="kernel.hip:5"):
        reverse(1, 128, values, 128, 1.0, None)
    assert_array_equal(values, numpy.arange(128))


VALUES = numpy.zeros(128, "f4")


@pytest.mark.parametrize(
    "arguments, words",
    [
        ((1, 128, VALUES, 128, 1.0), "4 parameters, but got 3"),
        ((1, 128, VALUES, 128, 1.0, None, 5), "4 parameters, but got 5"),
        ((1, 128, VALUES.astype("f8"), 128, 1.0, None), "argument 1 .*f64.*points to f32"),
        ((1, 128, VALUES.astype("i4"), 128, 1.0, None), "argument 1 .*i32"),
        ((1, 128, VALUES, 1.5, 1.0, None), "argument 2 "),
        ((1, 128, VALUES, 2**31, 1.0, None), "argument 2 "),
        ((1, 128, VALUES, numpy.int64(128), 1.0, None), "parameter 2 has 4 bytes"),
        ((1, 128, VALUES, VALUES, 1.0, None), "argument 2 "),
        ((1, 128, VALUES, 128, 1e300, None), "argument 3 "),
        ((1, 128, VALUES, 128, 1.0, 4096), "argument 4 "),
        ((1, 128, VALUES, 128, 1.0, "text"), "argument 4 .*str"),
        ((1, 128, VALUES, 128, 1.0, torch.zeros(128)), "argument 4 .*Tensor"),
        ((-1, 128, VALUES, 128, 1.0, None), "^grid"),
        ((1, 2048, VALUES, 128, 1.0, None), "1024 threads"),
        ((1, None, VALUES, 128, 1.0, None), "declares no launch"),
    ],
)
def test_bad_arguments_are_refused_by_name(reverse, arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        reverse(*arguments)


def test_a_compile_error_leads_with_the_line():
    with pytest.raises(wavemma.CompileError, match="kernel.hip:4.*WAITS") as error:
        wavemma.Kernel(SOURCE, "reverse", device="emu:gfx942")
    assert "WAITS" in error.value.log
    with pytest.raises(ValueError, match="emu:gfx942"):
        wavemma.Kernel(SOURCE, "reverse")(1, 128, VALUES, 128, 1.0, None)


@pytest.mark.parametrize("emulated", ["emu:gfx942", "emu:sm_90a", pytest.param(None, marks=pytest.mark.gpu)])
def test_tensors_and_a_declared_launch(emulated):
    kernel = wavemma.Kernel(SAMPLES / "pipelined_gemm" / "pipelined_gemm.hip", "pipelined_gemm", emulated)
    a, b = (
        torch.tensor(small((size, 80), seed=size)).to("cpu" if emulated else "cuda").bfloat16() for size in (70, 40)
    )
    whole = a.new_full((70, 48), torch.nan)
    kernel(2, None, a[:, 8:], b[:, 8:], whole[:, :40])
    assert torch.equal(whole[:, :40], (a[:, 8:].double() @ b[:, 8:].double().T).bfloat16())
    assert whole[:, 40:].isnan().all()
    with pytest.raises(ValueError, match="argument 2 .*contiguous"):
        kernel(2, None, a, b.T, whole)


def test_a_set_of_kernels_is_listed_and_run():
    kernels = wavemma.dispatch.KernelSet("mine").add(tile=(128, 128, 64))
    kernels.add(tile=(64, 64, 32), wave=(wavemma.dispatch.ANY, wavemma.dispatch.ANY, 1), warp=(16, 16, 32))
    assert len(kernels.kernels) == 4 and kernels.changes[0].startswith("[AUTOFILL]")
    a, b = small((64, 96), "f2"), small((64, 96), "f2", 1).T
    assert kernels.select(a, b, device="emu:gfx942").endswith("64x64x32_2x2x1_16x16x32")
    assert_array_equal(kernels.matmul(a, b, device="emu:gfx942"), exact(a) @ exact(b))
    with pytest.raises(ValueError, match="No suitable kernel"):
        kernels.matmul(a[:, :88], b[:88], device="emu:gfx942")
    with pytest.raises(ValueError, match="strict"):
        wavemma.dispatch.KernelSet("mine", strict=True).add(wave=(3, 3, 1))
    assert kernels.kernels[0] in wavemma.dispatch.kernels(dtype="fp16", target="gfx942")


def test_tuning_stores_a_winner_that_later_calls_take():
    a, b = small((32, 64), "f2"), small((32, 64), "f2", 1).T
    tuned = wavemma.tune(a, b, device="emu:gfx942", candidates=2)
    assert not tuned["resumed"] and wavemma.tune(a, b, device="emu:gfx942", candidates=2)["resumed"]
    assert wavemma.candidates(a, b, device="emu:gfx942")[0] == tuned["kernel"]
