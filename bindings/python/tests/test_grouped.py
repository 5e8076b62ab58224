import hypothesis
import hypothesis.strategies as st
import numpy
import pytest
import torch
import wavemma
from torch.nn import functional


def integers(*shape, seed=0):
    return numpy.random.default_rng(seed).integers(-3, 4, shape).astype(numpy.float32)


def looped(x, w, ends, bias=None, indices=None, row_weights=None, gated=False, activation=lambda it: it):
    """The same in float64, one group at a time."""
    rows, parts = len(x if indices is None else indices), []
    for group, (start, end) in enumerate(zip([0, *ends], ends)):
        part = (x[start:end] if indices is None else x[indices[start:end]]).double() @ w[group].double()
        part = part if bias is None else part + bias[group]
        part = activation(part.chunk(2, 1)[0]) * part.chunk(2, 1)[1] if gated else activation(part)
        parts.append(part if row_weights is None else part * row_weights[start:end, None])
    return functional.pad(torch.cat(parts), (0, 0, 0, rows - ends[-1]))


STRIDES = [
    lambda it: it,
    numpy.asfortranarray,
    lambda it: numpy.ascontiguousarray(it.swapaxes(-1, -2)).swapaxes(-1, -2),
    lambda it: numpy.ascontiguousarray(it[::-1])[::-1],
    lambda it: numpy.repeat(it, 2, -1)[..., ::2],
]


@hypothesis.given(
    st.lists(st.integers(0, 9), min_size=1, max_size=5),
    st.tuples(st.integers(0, 3), st.integers(0, 5), st.integers(0, 5)),
    st.tuples(*[st.sampled_from(STRIDES)] * 3),
    st.sampled_from([numpy.int32, numpy.int64]),
)
def test_any_routing_in_any_strides_is_exact(sizes, shape, strides, index_type):
    (tail, n, k), ends = shape, numpy.cumsum(sizes).astype(index_type)
    x, w, dy = integers(ends[-1] + tail, k), integers(len(sizes), k, n, seed=1), integers(ends[-1] + tail, n, seed=2)
    x[ends[-1] :] = numpy.nan
    out = strides[2](numpy.full(dy.shape, numpy.nan, numpy.float32))
    wavemma.grouped_matmul(strides[0](x), strides[1](w), numpy.repeat(ends, 2)[::2], out=out)
    assert numpy.array_equal(out, looped(torch.tensor(x), torch.tensor(w), ends.tolist()))
    of_w = wavemma.grouped_matmul(strides[0](x).T, strides[1](dy), ends, out=strides[2](w * numpy.nan))
    assert numpy.array_equal(of_w, [x[start:end].T @ dy[start:end] for start, end in zip([0, *ends], ends)])


def test_an_emulator_takes_arrays():
    x, w, ends = integers(9, 32), integers(2, 32, 16, seed=1), numpy.array([2, 7])
    halves = x.astype(numpy.float16), w.astype(numpy.float16)
    found = wavemma.grouped_matmul(*halves, ends, device="emu:gfx1201")
    assert numpy.array_equal(found, looped(torch.tensor(x), torch.tensor(w), [2, 7]))


def test_a_gate_and_a_residual_follow_each_groups_product():
    x, w, gate, residual = integers(4, 3), integers(2, 3, 6), integers(4, 6, seed=1), integers(4, 6, seed=2)
    found = wavemma.grouped_matmul(x, w, numpy.array([1, 4]), gate=gate, residual=residual)
    assert numpy.array_equal(found, numpy.vstack([x[:1] @ w[0], x[1:] @ w[1]]) * gate + residual)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"offsets": numpy.array([3, 2])}, "group 1 ends at 2"),
        ({"offsets": numpy.array([1, 2 + 2**32])}, "group 1"),
        ({"offsets": numpy.array([0, 2, 4])}, "leading zero"),
        ({"offsets": numpy.array([2.0, 4.0])}, "int32"),
        ({"indices": numpy.array([0, 1, 2, 4])}, "row 3"),
        ({"w": integers(2, 6, 3)}, "exchanging"),
        ({"bias": integers(3, 6)}, "bias"),
        ({"a_scales": integers(2)}, "a_scales"),
        ({"residual": integers(4, 6), "row_weights": integers(4)}, "residual"),
    ],
)
def test_bad_input_is_refused_before_any_write(change, words):
    out = numpy.full((4, 6), 7, numpy.float32)
    with pytest.raises(ValueError, match=words):
        wavemma.grouped_matmul(
            **{"x": integers(4, 3), "w": integers(2, 3, 6), "offsets": numpy.array([2, 4])} | change, out=out
        )
    assert (out == 7).all()


ENDS = [0, 5, 5, 70, 71]


def layer(device, dtype, **options):
    shapes = {"x": (40, 32), "w": (5, 48, 32), "bias": (5, 48), "row_weights": (75,)}
    torch.manual_seed(0)
    tensors = {
        name: (torch.randn(shape) / 2).to(device, dtype).requires_grad_(**options) for name, shape in shapes.items()
    }
    indices = torch.randint(40, (75,), device=device)
    indices[71:] = 10**6
    return tensors, indices, torch.tensor(ENDS, device=device, dtype=torch.int32)


def swiglu(tensors, indices, offsets):
    fused = {"bias": tensors["bias"], "indices": indices, "row_weights": tensors["row_weights"], "gated": True}
    return wavemma.grouped_matmul(tensors["x"], tensors["w"].mT, offsets, activation="silu", **fused)


def assert_near(found, expected, roundings):
    bound = roundings * torch.finfo(found.dtype).eps * expected.abs().max()
    assert (found - expected).abs().max() <= bound


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_fused_layer_and_its_gradients_are_the_loops(device, dtype):
    tensors, indices, offsets = layer(device, dtype)
    x, w, bias, row_weights = tensors.values()
    expected = looped(x, w.mT, ENDS, bias, indices, row_weights, True, functional.silu)
    with torch.no_grad():
        assert_near(swiglu(tensors, indices, offsets), expected, 8)
    result, of_result = swiglu(tensors, indices, offsets), torch.randn_like(expected)
    assert_near(result, expected, 8)
    of_result[71:] = torch.nan
    found = torch.autograd.grad(result, list(tensors.values()), of_result.to(dtype))
    for own, other in zip(found, torch.autograd.grad(expected, list(tensors.values()), of_result)):
        assert_near(own, other, 16)
    assert not found[1][[0, 2]].any()


def test_both_kinds_have_gradients_of_gradients():
    offsets = torch.tensor([2, 2, 5])
    for shapes in [[(6, 3), (3, 3, 4)], [(3, 6), (6, 4)]]:
        operands = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
        assert torch.autograd.gradcheck(lambda x, w: wavemma.grouped_matmul(x, w, offsets, alpha=2), operands)
        assert torch.autograd.gradgradcheck(lambda x, w: wavemma.grouped_matmul(x, w, offsets), operands)


def test_a_layer_compiles_as_one_graph(device):
    tensors, indices, offsets = layer(device, torch.bfloat16)
    compiled = torch.compile(swiglu, fullgraph=True, backend="aot_eager")
    results = [run(tensors, indices, offsets) for run in (swiglu, compiled)]
    assert torch.equal(*results)
    assert torch.equal(*[torch.autograd.grad(it.sum(), tensors["w"])[0] for it in results])


@pytest.mark.parametrize("powers_of_two", [False, True])
def test_a_product_of_quantised_operands_is_that_of_what_they_stand_for(device, powers_of_two):
    torch.manual_seed(0)
    x, w = torch.randn(75, 384, device=device).bfloat16(), torch.randn(5, 200, 384, device=device).bfloat16()
    x8, of_x = wavemma.quantize(x, powers_of_two=powers_of_two)
    w8, of_w = wavemma.quantize(w, block=(128, 128), powers_of_two=powers_of_two)
    restored_x = x8.float() * of_x.float().repeat_interleave(128, 1)
    restored_w = w8.float() * of_w.float().repeat_interleave(128, 1).repeat_interleave(128, 2)[:, :200]
    assert (restored_x - x).abs().max() <= x.abs().max() / 16 and (restored_w - w).abs().max() <= w.abs().max() / 16
    found = wavemma.grouped_matmul(
        x8, w8.mT, torch.tensor(ENDS, device=device), a_scales=of_x, b_scales=of_w.mT, b_block=(128, 128)
    )
    assert_near(found, looped(restored_x, restored_w.mT, ENDS), 1)


def test_scales_may_be_for_each_group_or_column():
    x, w, ends = integers(4, 8).astype(numpy.int8), integers(2, 8, 4, seed=1).astype(numpy.int8), numpy.array([1, 4])
    plain, of_groups, of_columns = wavemma.grouped_matmul(x, w, ends), integers(2, seed=4), integers(2, 4, seed=3)
    group = [0, 1, 1, 1]
    for scales, factor in [
        ({"b_scales": of_groups}, of_groups[group, None]),
        ({"a_scales": of_groups[:, None, None]}, of_groups[group, None]),
        ({"b_scales": of_columns}, of_columns[group]),
        ({"a_scales": of_columns[0], "b_scales": numpy.float32(2)}, 2 * of_columns[0, :, None]),
    ]:
        assert numpy.array_equal(wavemma.grouped_matmul(x, w, ends, **scales), plain * factor)


@pytest.mark.gpu
def test_one_captured_graph_serves_any_routing_and_a_wrong_one_is_reported():
    x, w = (torch.tensor(integers(*shape)).cuda().half() for shape in [(300, 64), (4, 64, 128)])
    offsets, graph = torch.tensor([1, 2, 3, 300], device="cuda"), torch.cuda.CUDAGraph()
    wavemma.grouped_matmul(x, w, offsets, check=True)
    with torch.cuda.graph(graph):
        result = wavemma.grouped_matmul(x, w, offsets)
    for ends in [[0, 0, 0, 0], [290, 290, 291, 299], [0, 100, 200, 300]]:
        offsets.copy_(torch.tensor(ends))
        graph.replay()
        assert torch.equal(result.double(), looped(x, w, ends))
    with pytest.raises(ValueError, match="offsets"):
        wavemma.grouped_matmul(x, w, offsets.flip(0), check=True)


def test_a_list_takes_matrices_in_any_strides(device):
    def pair(seed, m, n, k):
        return [torch.from_numpy(integers(*shape, seed=seed)).half().to(device) for shape in [(m, k), (k, n)]]

    sizes = [(70, 136, 72), (0, 8, 8), (3, 5, 0), (1, 7, 33), (17, 40, 264), (9, 9, 20)]
    pairs = [pair(seed, *size) for seed, size in enumerate(sizes)]
    pairs[4][1] = pairs[4][1].T.contiguous().T
    pairs[5] = [pairs[5][0][:, 1::2], pairs[5][1][5:15]]
    on_host = [[it.cpu() for it in own] for own in pairs]
    expected = [(2 * a.double() @ b.double()).relu().tolist() for a, b in on_host]
    options = {"alpha": 2, "activation": "relu"}
    for found in [
        wavemma.matmul_list(pairs, **options),
        wavemma.matmul_list([[it.numpy() for it in own] for own in on_host], device="emu:gfx942", **options),
        wavemma.matmul_list([(a.requires_grad_(), b) for a, b in pairs], **options),
    ]:
        assert [it.tolist() for it in found] == expected
    assert all(it.requires_grad for it in found) and wavemma.matmul_list([]) == []


@pytest.mark.parametrize(
    ("second", "options", "words"),
    [
        ((integers(2, 3), integers(4, 2)), {}, "pair 1.*as many columns"),
        ((integers(2, 2, 3), integers(3, 2)), {}, "pair 1.*two axes"),
        ((integers(2, 3).astype("float64"), integers(3, 2).astype("float64")), {}, "problem 1.*types"),
        ((integers(2, 3), integers(3, 2)), {"bias": integers(2)}, "bias.*by itself"),
    ],
)
def test_a_list_names_what_it_cannot_take(second, options, words):
    with pytest.raises(ValueError, match=words):
        wavemma.matmul_list([(integers(2, 3), integers(3, 2)), second], **options)
