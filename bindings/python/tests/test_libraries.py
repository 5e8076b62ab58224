"""JAX and CuPy, which are read through DLPack."""

import numpy
import pytest
import wavemma
from arrays import exact, small
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("dtype, result", [("float32", "float32"), ("float8_e4m3fn", "bfloat16"), ("int8", "int32")])
def test_jax_gets_new_arrays_of_its_own(device, dtype, result):
    import jax

    place = jax.devices(device)[0]
    a, b = (jax.device_put(small(shape, dtype, 1), place) for shape in [(2, 5, 16), (16, 7)])
    results = [wavemma.matmul(a, b, alpha=alpha) for alpha in (1, -1)]
    assert isinstance(results[0], jax.Array) and (results[0].device, results[0].dtype) == (place, result)
    assert_array_equal([exact(it) for it in results], [exact(a) @ exact(b), -exact(a) @ exact(b)])
    assert exact(wavemma.matmul(b[0], b[0])) == exact(b[0]) @ exact(b[0])
    assert not jax.numpy.zeros((2, 5, 7), result, device=place).any() and jax.numpy.zeros((), result) == 0
    with pytest.raises(ValueError, match="^out: it is read-only"):
        wavemma.matmul(a, b, out=results[0])
    with pytest.raises(TypeError, match="^b: .*ndarray"):
        wavemma.matmul(a, numpy.asarray(b))
    with pytest.raises(TypeError, match="^a: .*being traced"):
        jax.jit(wavemma.matmul)(a, b)


@pytest.mark.gpu
def test_cupy_s_stream_and_pool_are_used():
    import cupy

    a, b = small((512, 512), "f2"), small((512, 512), "f2", 1)
    with cupy.cuda.Stream(non_blocking=True):
        on_gpu, other = cupy.zeros_like(cupy.asarray(a)), cupy.asarray(b)
        wavemma.matmul(on_gpu, other)
        slow = cupy.ones((4096, 4096))
        on_gpu += cupy.asarray(a) * ((slow @ slow)[0, 0] / 4096).astype("f2")
        used = cupy.get_default_memory_pool().used_bytes()
        d = wavemma.matmul(on_gpu, other.T)
        assert cupy.get_default_memory_pool().used_bytes() == used + d.nbytes
        assert_array_equal(d.get(), exact(a) @ exact(b).T)
