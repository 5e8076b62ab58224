import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy
import pytest
import wavemma
from arrays import broadcast_shapes, exact, root, scattered, shapes, small
from hypothesis import given, settings, strategies
from numpy.testing import assert_array_equal

RESULTS = {
    "float64": "float64",
    "float32": "float32",
    "float16": "float16",
    "bfloat16": "bfloat16",
    "float8_e4m3fn": "bfloat16",
    "float8_e5m2": "bfloat16",
    "float8_e4m3fnuz": "bfloat16",
    "float8_e5m2fnuz": "bfloat16",
    "int8": "int32",
    "uint8": "int32",
}


@given(strategies.data(), shapes(), strategies.sampled_from(list(RESULTS)))
def test_any_shapes_strides_and_type_give_what_numpy_does(data, shapes, dtype):
    a, b = (data.draw(scattered(shape, dtype)) for shape in shapes)
    d = wavemma.matmul(a, b)
    expected = (exact(a) @ exact(b)).astype(RESULTS[dtype])
    assert (type(d), d.dtype, d.shape) == (type(expected), expected.dtype, expected.shape)
    assert_array_equal(exact(d), exact(expected))


def test_a_product_that_comes_again_follows_its_new_arrays_and_options():
    def placed(offset, seed):
        memory = numpy.random.default_rng(seed).integers(-4, 5, 24 * 24 + offset).astype("f4")
        return memory[offset:].reshape(24, 24)

    for seed, (offset, alpha, is_in_place) in enumerate([(0, 1, False), (0, 1, True), (1, 1, True), (0, -2, False)] * 2):
        a, b, c = (placed(offset, 3 * seed + it) for it in range(3))
        expected, out = alpha * (a @ b) + c, c if is_in_place else numpy.full_like(c, numpy.nan)
        assert_array_equal(wavemma.matmul(a, b, c=c, alpha=alpha, out=out), expected)
        before = a.copy()
        with pytest.raises(ValueError, match="out"):
            wavemma.matmul(a, b, c=c, alpha=alpha, out=a)
        assert_array_equal(a, before)


def check_epilogue(data, shapes, dtype, matmul, parts):
    """Each of `parts` is left out, or given in any strides. What lies between the elements of `out` stays."""
    a, b = (data.draw(scattered(shape, dtype)) for shape in shapes)
    options, (x, w) = {}, (exact(a), exact(b))
    has = {part: data.draw(strategies.booleans(), label=part) for part in parts}
    if has.get("scales") and a.ndim > 1 and b.ndim > 1:
        options["a_scales"] = data.draw(scattered(data.draw(broadcast_shapes(a.shape[:-2])) + (a.shape[-2], 1), "f4"))
        options["b_scales"] = data.draw(scattered(data.draw(strategies.sampled_from([(), b.shape[-1:]])), "f2"))
        x, w = x * exact(options["a_scales"]), w * exact(options["b_scales"])
    expected = 2 * (x @ w)
    for part in ("c", "gate", "residual"):
        if has.get(part):
            options[part] = data.draw(scattered(data.draw(broadcast_shapes(expected.shape)), "f4"))
    if has.get("bias"):
        is_column = a.ndim > 1 and b.ndim > 1 and data.draw(strategies.booleans())
        options["bias"] = data.draw(scattered((a.shape[-2], 1) if is_column else expected.shape[-1:], "bfloat16"))
    out = data.draw(scattered(expected.shape, "f4", may_repeat=False))
    if has.get("c") and data.draw(strategies.booleans(), label="in place"):
        options["c"] = out
    else:
        out[...] = numpy.nan
    value = {name: exact(it) for name, it in options.items()}
    expected = numpy.maximum(expected - value.get("c", 0) + value.get("bias", 0), 0)
    expected = expected * value.get("gate", 1) + value.get("residual", 0)
    before, own = root(out).copy(), out.copy()
    assert matmul(a, b, out=out, alpha=2, beta=-1 if has["c"] else None, activation="relu", **options) is out
    assert_array_equal(out, expected)
    out[...] = own
    assert_array_equal(root(out), before)


@settings(max_examples=1500)
@given(strategies.data(), shapes())
def test_the_epilogue_takes_arrays_in_any_strides(data, shapes):
    check_epilogue(data, shapes, "f4", wavemma.matmul, ["scales", "c", "bias", "gate", "residual"])


@settings(max_examples=6)
@given(strategies.data(), shapes(sizes=(3, 17)))
def test_the_emulator_takes_arrays_on_the_cpu(data, shapes):
    def emulated(a, b, **options):
        return wavemma.matmul(a, b, device="emu:gfx942", **options)

    check_epilogue(data, shapes, "f2", emulated, ["scales", "c", "bias"])


@pytest.mark.gpu
@settings(max_examples=25)
@given(strategies.data(), shapes(sizes=(1, 8, 17, 136, 0)))
def test_a_gpu_takes_any_strides_through_cupy(data, shapes):
    import cupy

    def on_gpu(a, b, **options):
        wholes = {}

        def moved(array):
            if not isinstance(array, numpy.ndarray):
                return array
            array = array.astype("f2") if array.dtype == ml_dtypes.bfloat16 else array
            whole = root(array)
            _, memory = wholes.setdefault(id(whole), (whole, cupy.asarray(whole.reshape(-1))))
            offset = array.ctypes.data - whole.ctypes.data if array.size else 0
            return cupy.ndarray(array.shape, array.dtype, memory.data + offset, array.strides)

        wavemma.matmul(moved(a), moved(b), kernel="general_64x64", **{name: moved(it) for name, it in options.items()})
        whole, memory = wholes[id(root(options["out"]))]
        whole[...] = memory.get().reshape(whole.shape)
        return options["out"]

    check_epilogue(data, shapes, "f2", on_gpu, ["scales", "c", "bias"])


def test_random_data_is_within_the_bound_of_its_sums():
    rng = numpy.random.default_rng(1)
    a, b = rng.standard_normal((3, 70, 300), "f4"), rng.standard_normal((300, 90), "f4")
    bound = 300 * 2.0**-24 * (abs(exact(a)) @ abs(exact(b)))
    assert (abs(wavemma.matmul(a, b) - exact(a) @ exact(b)) <= bound).all()


@pytest.mark.parametrize("k, blocks", [(256, {}), (576, {}), (200, {"a_block": (1, 128), "b_block": (128, 128)})])
def test_blocks_of_scales_follow_from_their_shapes(k, blocks):
    x, w = small((2, 5, k), "float8_e4m3fn"), small((300, k), "float8_e4m3fn", 1)
    of_x, of_w = small((2, 5, -(-k // 128)), seed=2), small((3, -(-k // 128)), seed=3)
    blocks = {"b_block": (128, 128)} | blocks
    d = wavemma.matmul(x, w.T, a_scales=of_x, b_scales=of_w.T, out_dtype="float32", **blocks)
    scaled_w = exact(w) * of_w.repeat(128, 0).repeat(128, 1)[:300, :k]
    assert_array_equal(d, (exact(x) * of_x.repeat(128, -1)[..., :k]) @ scaled_w.T)


def test_blocks_that_could_be_of_two_sizes_are_not_guessed():
    with pytest.raises(ValueError, match="a_scales.*a_block"):
        wavemma.matmul(small((4, 200)), small((200, 4)), a_scales=small((4, 2)))


def test_quantised_operands_and_results():
    x, w = small((4, 64), "u1"), small((64, 6), "i1", 1)
    assert_array_equal(wavemma.matmul(x, w, zero_points=(128, 1)), (exact(x) - 128) @ (exact(w) - 1))
    x = small((4, 64))
    assert_array_equal(wavemma.matmul(x, w.astype(ml_dtypes.int4), b_scales=numpy.float32(0.5)), x @ w / 2)
    saturated = wavemma.matmul(x, exact(w).astype("f4"), out_dtype="i1", out_scale=numpy.float32(4))
    assert_array_equal(saturated, (4 * x @ w).clip(-128, 127))


def test_sums_that_may_pass_int32_are_not_wrapped_in_silence():
    ones = numpy.full(140_000, -128, "i1")
    with pytest.raises(ValueError, match="may pass i32"):
        wavemma.matmul(ones, ones)
    assert wavemma.matmul(ones, ones, out_dtype="f8") == 140_000 * 128**2


def test_unaligned_fields_of_a_record_are_read():
    records = numpy.zeros((5, 7), [("flag", "u1"), ("value", "f4")])
    records["value"] = small((5, 7))
    assert_array_equal(wavemma.matmul(records["value"], records["value"].T), small((5, 7)) @ small((5, 7)).T)


def test_an_expression_knows_its_place():
    a, b = small((2, 5, 8), "f2"), small((8, 6), "f2", 1)
    d = wavemma.matmul(a, b, device="emu:gfx1201", expression="col <= row ? x + batch : 0")
    assert_array_equal(d, numpy.tril(a @ b + numpy.arange(2)[:, None, None]))


A, B = small((4, 6)), small((6, 5))
REFUSED = [
    (A, B.T, {}, ValueError, "a and b.*transposing b"),
    (small((2, 4, 6)), small((3, 6, 5)), {}, ValueError, "a and b.*equal in both"),
    (numpy.float32(1), B, {}, ValueError, "a must have an axis"),
    (A.tolist(), B, {}, TypeError, "^a: it is a list"),
    (A, B.tolist(), {}, TypeError, "^b: it is a list"),
    (A.astype("i8"), B, {}, TypeError, "^a: .*int64"),
    (A, B.astype("c8"), {}, TypeError, "^b: .*complex64"),
    (A.astype(">f4"), B, {}, TypeError, "^a: .*>f4"),
    (A.astype(ml_dtypes.float8_e4m3), B, {}, TypeError, "^a: .*float8_e4m3"),
    (A, B.astype("f8"), {}, ValueError, "A and B: f32 cannot be multiplied by f64"),
    (A, B, {"bias": small(4)}, ValueError, "^bias"),
    (A, B, {"bias": small((4, 5))}, ValueError, "^bias.*pass it as c"),
    (A, B, {"c": small((4, 5), "f2")}, ValueError, "^c: it holds f16"),
    (A, B, {"beta": 1}, ValueError, "^c: beta"),
    (A, B, {"alpha": "2"}, TypeError, "^alpha"),
    (A, B, {"alpha": 1e300}, ValueError, "^alpha"),
    (A, B, {"a_scales": small(2)}, ValueError, "^a_scales"),
    (A, B, {"activation": "glue"}, ValueError, "unknown activation"),
    (A, B, {"out_dtype": "f8"}, ValueError, "^out: it holds f32"),
    (A, B, {"biass": 1}, TypeError, "^biass"),
    (A, B, {"kernel": "none"}, ValueError, "unknown kernel"),
    (A[:3], B, {}, ValueError, "^out: its shape"),
    (A.reshape((1,) * 20 + (4, 6)), B, {}, ValueError, "^a: .*16 axes"),
]


@pytest.mark.parametrize("a, b, options, error, words", REFUSED)
def test_bad_input_is_refused_by_name_and_leaves_out_alone(a, b, options, error, words):
    out = numpy.full((4, 5), 7, "f4")
    with pytest.raises(error, match=words):
        wavemma.matmul(a, b, out=out, **options)
    assert (out == 7).all()


def test_an_out_that_is_read_only_or_overlaps_is_refused():
    square, frozen = small((4, 4)), small((4, 4))
    frozen.flags.writeable = False
    repeated = numpy.lib.stride_tricks.as_strided(small(7), (4, 4), (4, 4))
    for out, words in [(frozen, "read-only"), (square[::-1], "overlaps a"), (repeated, "elements overlap")]:
        with pytest.raises(ValueError, match=f"^out: .*{words}"):
            wavemma.matmul(square, small((4, 4)), out=out)
    with pytest.raises(ValueError, match="overlaps c"):
        wavemma.matmul(frozen, frozen, c=square.T, out=square)
    assert_array_equal(square, small((4, 4)))


def test_a_plan_keeps_no_array():
    arrays = [small((9, 9)) for _ in range(3)]
    wavemma.matmul(arrays[0], arrays[1], out=arrays[2])
    watched = [weakref.ref(it) for it in arrays]
    del arrays
    gc.collect()
    assert [it() for it in watched] == [None] * 3


def test_eight_threads_may_call_at_once():
    def is_right(seed):
        a, b = small((seed % 50 + 1, 200), seed=seed), small((200, 150), seed=seed + 1)
        return (wavemma.matmul(a, b) == exact(a) @ exact(b)).all()

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(is_right, range(400)))


def two_of_four(matrix):
    groups = numpy.pad(exact(matrix), [(0, 0), (0, -matrix.shape[1] % 4)]).reshape(len(matrix), -1, 4)
    rank = numpy.argsort(numpy.argsort(-abs(groups), kind="stable"))
    return (groups * (rank < 2)).reshape(len(matrix), -1)[:, : matrix.shape[1]]


@settings(max_examples=60)
@given(strategies.data(), strategies.integers(1, 9), strategies.integers(1, 40), strategies.sampled_from(["f2", "i1"]))
def test_pruned_matrices_compress_and_multiply_on_either_side(data, n, k, dtype):
    weight, x = data.draw(scattered((n, k), dtype)), data.draw(scattered((2, 3, k), dtype))
    pruned = wavemma.sparse.prune(weight)
    assert_array_equal(pruned, two_of_four(weight))
    assert_array_equal(wavemma.linear(x, wavemma.sparse.compress(pruned)), exact(x) @ two_of_four(weight).T)
    compressed = wavemma.sparse.compress(weight, prune=True)
    assert_array_equal(wavemma.matmul(compressed, x.mT), two_of_four(weight) @ exact(x).mT)


def test_what_is_not_two_of_four_along_k_is_refused():
    with pytest.raises(ValueError, match="row 0, columns 0 to 3"):
        wavemma.sparse.compress(numpy.ones((4, 4), "f2"))
    tiled = wavemma.sparse.prune(small((8, 8), "f2"), "tile")
    compressed = wavemma.sparse.compress(tiled.T)
    with pytest.raises(ValueError, match="along K"):
        wavemma.matmul(tiled, compressed)
    with pytest.raises(ValueError, match="^bias: a compressed"):
        wavemma.matmul(tiled, tiled, bias=compressed)
