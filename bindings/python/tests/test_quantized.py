"""Products with quantised weights, and the layer that holds them."""

import copy
import io
import pickle

import numpy
import pytest
import torch
import wavemma
import wavemma.torch
from arrays import exact, scattered, small
from hypothesis import given, strategies
from safetensors.torch import save_file
from torch.nn import functional


def whole(n, k, seed=0):
    """Weights that fp4 holds exactly, and on which small integers have exact products."""
    values = small((n, k), seed=seed)
    weights = wavemma.quantize_weights(values, "mxfp4")
    numpy.testing.assert_array_equal(weights.decode(), values)
    return weights, values


@given(
    strategies.data(),
    strategies.sampled_from([(), (1,), (5,), (2, 3), (0,), (2, 1, 9)]),
    strategies.sampled_from([1, 33, 200]),
)
def test_x_may_have_any_shape_and_strides(data, rows, k):
    x = data.draw(scattered((*rows, k), data.draw(strategies.sampled_from([numpy.float32, numpy.float16]))))
    (weights, values), bias = whole(70, k), small((70,), x.dtype)
    found = wavemma.linear(x, weights, bias)
    assert found.dtype == x.dtype
    numpy.testing.assert_array_equal(found, exact(x) @ values.T + bias)
    numpy.testing.assert_array_equal(wavemma.matmul(x, weights.T), exact(x) @ values.T)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float32])
@pytest.mark.parametrize("format", ["int4", "uint4:32", "int8", "fp8", "mxfp4", "nvfp4"])
def test_the_product_is_that_with_the_decoded_weights(device, format, dtype):
    torch.manual_seed(0)
    weights = wavemma.quantize_weights(torch.randn(200, 300, device=device, dtype=dtype), format)
    x = torch.randn(2, 9, 300, device=device, dtype=dtype)
    decoded, out = weights.decode(x).double(), torch.full((2, 9, 200), torch.nan, device=device)
    assert wavemma.linear(x, weights, out=out) is out
    assert ((out - x.double() @ decoded.T).abs() <= 300 * 2**-23 * (x.double().abs() @ decoded.abs().T)).all()


def test_every_step_of_the_epilogue(device):
    weights, values = whole(72, 96)
    x, gate, residual = (torch.tensor(small((5, n), seed=n + i), device=device) for i, n in enumerate([96, 72, 72]))
    found = wavemma.linear(
        x.half(), weights, gate[0], activation="relu", gate=gate, residual=residual, out_dtype=torch.float32
    )
    assert torch.equal(found, (x @ x.new_tensor(values).T + gate[0]).relu() * gate + residual)


def test_a_stack_meets_gathered_rows(device):
    parts = [whole(128, 64, seed) for seed in range(3)]
    stack, x = wavemma.stack_weights(it for it, _ in parts), torch.tensor(small((4, 64)), device=device)
    ends, indices = torch.tensor([2, 2, 5], device=device), torch.tensor([3, 0, 1, 1, 2], device=device)
    found = wavemma.grouped_matmul(
        x.bfloat16(), stack, ends, indices=indices, gated=True, activation="relu", out_dtype=torch.float32
    )
    sums = torch.stack([x.new_tensor(parts[group][1]) @ x[row] for group, row in zip([0, 0, 2, 2, 2], indices)])
    assert torch.equal(found, sums[:, :64].relu() * sums[:, 64:])


def test_dynamic_int8_rounds_each_row(device):
    torch.manual_seed(0)
    weights, x = wavemma.quantize_weights(torch.randn(64, 256), "int8"), torch.randn(7, 256, device=device)
    scales = x.abs().amax(1, keepdim=True) / 127
    expected = ((x * scales.reciprocal()).round() * scales).double() @ weights.decode(x).double().T
    torch.testing.assert_close(wavemma.linear(x, weights, dynamic="int8"), expected.float(), atol=1e-4, rtol=0)


def test_dynamic_mxfp8_rounds_each_block(device):
    torch.manual_seed(0)
    weights, x = wavemma.quantize_weights(torch.randn(64, 256), "mxfp4"), torch.randn(7, 8, 32, device=device)
    scales = (x.abs().amax(2, keepdim=True) / 448).log2().ceil().exp2()
    rounded, x = ((x / scales).to(torch.float8_e4m3fn).float() * scales).flatten(1), x.flatten(1)
    expected = (rounded.double() @ weights.decode(x).double().T).float()
    layer = wavemma.torch.QuantizedLinear(weights, device=device, dynamic="mxfp8")
    native = wavemma.linear(x.cpu(), weights, dynamic="mxfp8", device="emu:gfx950").to(device)
    for found in [native, layer(x), layer(x.requires_grad_())]:
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_the_emulator_and_a_pickle_keep_the_weights():
    (weights, values), x = whole(40, 64), small((3, 64), numpy.float16)
    numpy.testing.assert_array_equal(wavemma.linear(x, weights, device="emu:gfx942"), x @ values.T)
    numpy.testing.assert_array_equal(wavemma.linear(x, pickle.loads(pickle.dumps(weights))), x @ values.T)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda w: wavemma.linear(small((2, 63)), w), "63.*64|64.*63"),
        (lambda w: wavemma.linear(small((2, 64), numpy.float64), w), "f16, bf16 or f32"),
        (lambda w: wavemma.matmul(small((2, 64)), w), r"\.T"),
        (lambda w: wavemma.linear(small((2, 64)), w, dynamic="int8"), "integers of 4 or 8 bits"),
        (lambda w: wavemma.linear(small((2, 64)), small((4, 64)), dynamic="int8"), "dynamic"),
        (lambda w: wavemma.linear(small((2, 64)), w, dynamic="fp8"), "int8, mxfp8, mxfp4"),
        (lambda w: wavemma.linear(small((2, 64)), wavemma.stack_weights([w, w])), "two axes"),
        (lambda w: wavemma.quantize_weights(small((2, 64)), "int3"), "int4"),
        (lambda w: wavemma.quantize_weights(small((2, 64)), "int4:48"), "group"),
        (lambda w: wavemma.quantize_weights(numpy.full((2, 64), numpy.inf)), "is inf"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call(whole(40, 64)[0])


def network(device, seed=0):
    torch.manual_seed(seed)
    return torch.nn.Sequential(torch.nn.Linear(96, 130), torch.nn.GELU(), torch.nn.Linear(130, 8, bias=False)).to(
        device
    )


def quantized(device, seed=0):
    return wavemma.torch.replace_linears(network(device, seed), quantize="int4:32")


def test_a_quantised_model_is_the_model_with_its_decoded_weights(device):
    ours, theirs = quantized(device), network(device)
    for index in (0, 2):
        assert isinstance(ours[index], wavemma.torch.QuantizedLinear)
        assert (theirs[index].weight - ours[index].weight).abs().max() < theirs[index].weight.abs().max() / 14
        theirs[index].weight.data = ours[index].weight
    x = torch.randn(3, 5, 96, device=device, requires_grad=True)
    with torch.inference_mode():
        torch.testing.assert_close(ours(x), theirs(x))
    for model in (ours, torch.compile(ours, fullgraph=True, backend="aot_eager")):
        found, expected = (
            torch.autograd.grad(it(x).square().sum(), [x, own[0].bias]) for it, own in [(model, ours), (theirs, theirs)]
        )
        torch.testing.assert_close(found, expected)
    with torch.autocast(device, torch.bfloat16):
        torch.testing.assert_close(ours(x), theirs(x), atol=0.02, rtol=0)


def test_a_quantised_model_is_saved_copied_and_moved(device):
    model, x, file = quantized(device), torch.randn(4, 96), io.BytesIO()
    expected, other = model(x.to(device)).cpu(), quantized("cpu", seed=1)
    torch.save(model.state_dict(), file)
    other.load_state_dict(torch.load(io.BytesIO(file.getvalue()), "cpu"))
    for it in (other, copy.deepcopy(model).cpu(), pickle.loads(pickle.dumps(model)).cpu(), model.half().float().cpu()):
        torch.testing.assert_close(it(x), expected, atol=1e-4, rtol=0)
    with pytest.raises(RuntimeError, match="Missing.*quantized_weight"):
        other.load_state_dict(network("cpu").state_dict())


def test_a_checkpoints_layers_are_taken_as_they_are(tmp_path, device):
    codes, plain = torch.tensor(small((130, 96), numpy.int8)), torch.randn(8, 130)
    tensors = {"0.weight": codes, "0.weight_scale": torch.rand(130, 1), "0.bias": torch.randn(130), "2.weight": plain}
    save_file(tensors, tmp_path / "model.safetensors")
    model, x = wavemma.torch.replace_linears(network("meta"), checkpoint=tmp_path).to(device), torch.randn(4, 96)
    assert (model[0].format, type(model[2])) == ("int8", wavemma.torch.Linear)
    hidden = functional.linear(x, codes * tensors["0.weight_scale"], tensors["0.bias"])
    torch.testing.assert_close(model(x.to(device)).cpu(), functional.gelu(hidden) @ plain.T, atol=1e-3, rtol=0)

    save_file({**tensors, "2.weight": plain[:7]}, tmp_path / "model.safetensors")
    model = network("cpu")
    with pytest.raises(ValueError, match=r"2.weight: it is \(7, 130\)"):
        wavemma.torch.replace_linears(model, checkpoint=tmp_path)
    assert type(model[0]) is torch.nn.Linear


@pytest.mark.gpu
def test_a_cuda_graph_replays_the_layer():
    layer, x = (
        quantized("cuda").bfloat16().requires_grad_(False),
        torch.zeros(4, 96, device="cuda", dtype=torch.bfloat16),
    )
    layer(x)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = layer(x)
    x.normal_()
    graph.replay()
    assert torch.equal(y, layer(x))
