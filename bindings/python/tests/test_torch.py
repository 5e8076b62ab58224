import copy
import io
import os
from pathlib import Path

import pytest
import torch
import wavemma
import wavemma.torch
from arrays import shapes
from hypothesis import given, settings
from torch.nn import functional
from wavemma.torch import Linear, replace_linears

ops = torch.ops.wavemma


def small(*shape, dtype=torch.bfloat16, device="cpu", grad=False):
    return torch.randint(-2, 3, shape).to(device, dtype).requires_grad_(grad)


def model_of_small_integers(device="cpu", dtype=torch.bfloat16):
    model = torch.nn.Sequential(torch.nn.Linear(16, 8), torch.nn.ReLU(), torch.nn.Linear(8, 8, bias=False))
    for parameter in model.parameters():
        parameter.data = small(*parameter.shape, dtype=dtype, device=device)
    return model


def gradients(result, *inputs):
    return torch.autograd.grad(result.float().sum(), inputs)


def same(ours, theirs):
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "bfloat16", "float8_e4m3fn", "int8"])
def test_views_of_each_type_are_multiplied(device, dtype):
    x, w = (small(*shape, dtype=getattr(torch, dtype), device=device) for shape in [(3, 2, 9, 32), (24, 32)])
    for a, b in [(x, w.T), (x.transpose(1, 2), w.T[:, ::2])]:
        d = wavemma.matmul(a, b)
        assert d.device == a.device and d.is_contiguous()
        same(d, (a.double() @ b.double()).to(d.dtype))


@settings(max_examples=150)
@given(shapes())
def test_gradients_of_any_shapes_are_pytorch_s(shapes):
    a, b = (small(*shape, dtype=torch.float64, grad=True) for shape in shapes)
    shape = (a @ b).shape
    bias, c, weights = (small(*it, dtype=torch.float64, grad=True) for it in (shape[-1:], shape, shape))
    ours = wavemma.matmul(a, b, bias=bias, c=c, alpha=2, beta=3, activation="relu")
    theirs = (2 * (a @ b) + 3 * c + bias).relu()
    same(ours, theirs)
    through_operator = ops.matmul(a, b, bias, "relu", None, 2.0, c, 3.0)
    same(*(torch.autograd.grad(it, [a, b, bias, c], weights, retain_graph=True) for it in (ours, through_operator)))
    same(gradients(ours * weights, a, b, bias, c), gradients(theirs * weights, a, b, bias, c))


ACTIVATIONS = "none relu gelu gelu_erf silu tanh sigmoid abs relu6 leaky_relu:0.1 relu:0.5:2 gelu:0.5 tanh:2:3"


@pytest.mark.parametrize("activation", ACTIVATIONS.split())
def test_an_activation_is_the_same_with_and_without_a_gradient(activation):
    x, w = (torch.randn(5, 4, dtype=torch.float64, requires_grad=True) for _ in range(2))
    torch.testing.assert_close(ops.linear(x, w, None, activation), ops.linear(x.detach(), w.detach(), None, activation))
    assert torch.autograd.gradgradcheck(lambda x, w: ops.linear(x, w, None, activation), (x, w))


@pytest.mark.parametrize("grad", [False, True])
def test_the_operators_pass_opcheck(device, grad):
    x, w, bias, c = (small(*it, device=device, grad=grad) for it in [(2, 5, 16), (8, 16), (8,), (5, 8)])
    turned = w.detach().T.requires_grad_(grad)
    torch.library.opcheck(ops.matmul.default, (x, turned, bias, "relu", None, 2.0, c))
    torch.library.opcheck(ops._product.default, (x, turned, bias, "none", None, 2.0, c, 1.0, None, None))
    torch.library.opcheck(ops.linear.default, (x, w, bias, "relu"))
    torch.library.opcheck(ops.sparse_linear.default, (x, w, bias))
    torch.library.opcheck(ops._sparse_product.default, (x, w, None, "none"))
    torch.library.opcheck(ops.prune.default, (w,))


@pytest.mark.parametrize("sparse", [False, True])
def test_a_compiled_model_is_one_graph_for_any_batch(device, sparse):
    model = replace_linears(model_of_small_integers(device), sparse=sparse)

    def function(x):
        return wavemma.linear(model(x), model[2].weight, activation="relu")

    torch.compiler.reset()
    compiled = torch.compile(function, fullgraph=True, dynamic=True, backend="aot_eager" if sparse else "inductor")
    for rows in (3, 7):
        x = small(2, rows, 16, device=device, grad=True)
        same(compiled(x), function(x))
        same(gradients(compiled(x), x, *model.parameters()), gradients(function(x), x, *model.parameters()))


def test_autocast_narrows_as_it_does_for_pytorch(device):
    theirs = model_of_small_integers(device, torch.float32)
    ours, x = replace_linears(copy.deepcopy(theirs)), small(4, 16, dtype=torch.float32, device=device)
    with torch.autocast(device, torch.bfloat16):
        results = ours(x), theirs(x)
        assert wavemma.matmul(x, x.T).dtype == torch.bfloat16
    same(*results)
    same(gradients(results[0], *ours.parameters()), gradients(results[1], *theirs.parameters()))


@pytest.mark.filterwarnings("ignore")
def test_tracers_and_transforms_see_the_product():
    x, other, w = small(3, 4), small(3, 4), small(4, 5)
    same(torch.jit.trace(lambda x: wavemma.matmul(x, w), x)(other), other @ w)
    same(torch.vmap(lambda row: wavemma.matmul(row, w))(x), x @ w)
    assert wavemma.torch.Linear(4, 5, device="meta")(torch.empty(3, 4, device="meta")).shape == (3, 5)
    with pytest.raises(NotImplementedError, match="forward-mode"), torch.autograd.forward_ad.dual_level():
        wavemma.matmul(torch.autograd.forward_ad.make_dual(x, other), w)
    with pytest.raises(ValueError, match="^gate: .*no gradient"):
        wavemma.matmul(x.requires_grad_(), w, gate=small(3, 5))


def test_writing_to_out_is_noticed_by_autograd():
    x, saved = small(4, 4, grad=True), small(4, 4)
    result = (x * saved).sum()
    wavemma.matmul(small(4, 4), small(4, 4), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        result.backward()


def test_tensors_that_are_not_plain_numbers_are_refused():
    x = torch.ones(4, 4)
    for other in (x.to_sparse(), x.to("meta"), x.to(torch.complex64).conj().imag, x.long(), x.numpy()):
        with pytest.raises((TypeError, ValueError), match="^b: "):
            wavemma.matmul(x, other)


def test_replacing_keeps_the_state_dict_and_training(device):
    theirs = model_of_small_integers(device, torch.float64)
    ours = copy.deepcopy(theirs)
    parameters = list(ours.parameters())
    assert replace_linears(ours) is ours and type(ours[0]) is Linear
    assert all(old is new for old, new in zip(parameters, ours.parameters(), strict=True))
    x = small(4, 16, dtype=torch.float64, device=device)
    for model in (ours, theirs):
        optimiser = torch.optim.SGD(model.parameters(), 2**-6)
        for _ in range(2):
            optimiser.zero_grad()
            model(x).sum().backward()
            optimiser.step()
    same(ours.state_dict(), theirs.state_dict())


def fused_step(layer):
    layer.weight.grad = torch.ones_like(layer.weight)
    torch.optim.Adam([layer.weight], 1, eps=0.0, fused=True).step()
    layer.zero_grad()


CHANGES = {
    "in place": lambda layer: layer.weight.neg_(),
    "through data": lambda layer: next(layer.parameters()).data.neg_(),
    "new data": lambda layer: setattr(layer.weight, "data", -layer.weight.data),
    "new parameter": lambda layer: setattr(layer, "weight", torch.nn.Parameter(-layer.weight)),
    "load_state_dict": lambda layer: layer.load_state_dict({name: -it for name, it in layer.state_dict().items()}),
    "uncounted": lambda layer: torch.from_dlpack(layer.weight.detach()).neg_(),
    "fused optimiser": fused_step,
    "another type": lambda layer: layer.half(),
}


@pytest.mark.parametrize("change", CHANGES)
@torch.no_grad()
def test_a_sparse_layer_repacks_a_weight_that_changed(device, change, monkeypatch):
    layer, x = replace_linears(model_of_small_integers(device), sparse=True)[0], small(4, 16, device=device)
    first = layer(x)
    with monkeypatch.context() as patch:
        patch.delattr(wavemma.sparse, "compress")
        same(layer(x), first)
    CHANGES[change](layer)
    x = x.to(layer.weight.dtype)
    ours = layer(x)
    same(ours, functional.linear(x, wavemma.sparse.prune(layer.weight), layer.bias))
    assert change == "another type" or not torch.equal(ours, first)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
def test_a_sparse_layer_trains_and_is_saved_whole(device, dtype):
    dense = model_of_small_integers(device, dtype)[0]
    layer, x = (
        replace_linears(copy.deepcopy(dense), sparse=True),
        small(2, 3, 16, dtype=dtype, device=device, grad=True),
    )
    file = io.BytesIO()
    torch.save(layer.state_dict(), file)
    file.seek(0)
    same(torch.load(file, weights_only=True), dense.state_dict())
    dense.weight.data = wavemma.sparse.prune(dense.weight)
    assert (dense.weight.view(-1, 4) != 0).sum(1).max() == 2
    same(copy.deepcopy(layer)(x), dense(x))
    same(gradients(layer(x), x, *layer.parameters()), gradients(dense(x), x, *dense.parameters()))


class Products(torch.utils.data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return ops.linear(torch.full((200, 200), float(index)), torch.ones(200, 200))[0, 0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_workers_of_a_data_loader_multiply():
    assert Products()[1] == 200
    loader = torch.utils.data.DataLoader(Products(), batch_size=None, num_workers=2, timeout=60)
    assert list(loader) == [0, 200, 400, 600]


@pytest.mark.gpu
def test_mixed_devices_are_refused():
    with pytest.raises(ValueError, match="^b: it is on cpu"):
        wavemma.matmul(small(4, 4, device="cuda"), small(4, 4))
    with pytest.raises(ValueError, match="^b: it is on (cuda|hip):0"):
        wavemma.matmul(small(4, 4), small(4, 4, device="cuda"))
    with pytest.raises(ValueError, match="^a: it is on (cuda|hip):0"):
        wavemma.matmul(small(4, 4, device="cuda"), small(4, 4, device="cuda"), device="emu:gfx942")


@pytest.mark.gpu
def test_a_new_m_compiles_nothing():
    def compiled():
        return set(Path(os.environ.get("WAVEMMA_CACHE_DIR", Path.home() / ".cache" / "wavemma")).rglob("*"))

    x, w = small(20000, 1024, device="cuda"), small(1536, 1024, device="cuda")
    wavemma.linear(x[:7], w)
    before, expected = compiled(), (x.double() @ w.double().T).bfloat16()
    for rows in [1, 2, 16, 17, 63, 100, 129, 333, 1000, 2049, 5000, 16384, 20000]:
        same(wavemma.linear(x[:rows], w, out_dtype=torch.bfloat16), expected[:rows])
    assert before and compiled() == before


@pytest.mark.gpu
@pytest.mark.parametrize("sparse", [False, True])
@torch.no_grad()
def test_a_graph_replays_with_new_inputs_and_weights(sparse):
    # The odd K needs a workspace.
    layer, x = Linear(1001, 64, device="cuda", dtype=torch.bfloat16, sparse=sparse), small(8, 1001, device="cuda")
    layer(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = layer(x)
    for tensor in (x, layer.weight, layer.bias):
        tensor.copy_(small(*tensor.shape))
    graph.replay()
    weight = wavemma.sparse.prune(layer.weight) if sparse else layer.weight
    same(y, functional.linear(x.double(), weight.double(), layer.bias.double()).bfloat16())


@pytest.mark.gpu
def test_work_goes_on_the_current_stream_of_each_thread():
    from concurrent.futures import ThreadPoolExecutor

    w = small(256, 256, device="cuda")
    wavemma.matmul(w, w)
    torch.cuda.synchronize()

    def is_right(value):
        with torch.cuda.stream(torch.cuda.Stream()):
            x = torch.zeros(value + 1, 256, device="cuda", dtype=torch.bfloat16)
            torch.cuda._sleep(10_000_000)
            return torch.equal(wavemma.matmul(x.fill_(value % 2 + 1), w), (x.double() @ w.double()).bfloat16())

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(is_right, range(32)))
