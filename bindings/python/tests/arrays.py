"""Arrays of small integers in awkward strides, whose products are exact in any order."""

import numpy
from hypothesis import strategies


def small(shape, dtype=numpy.float32, seed=0):
    return numpy.random.default_rng(seed).integers(-3, 4, shape).astype(dtype)


@strategies.composite
def scattered(draw, shape, dtype, steps=(1, 1, 1, 2, -1), may_repeat=True):
    """A view of a larger array whose axes are in any order, padded, stepped, reversed or broadcast."""
    order = draw(strategies.permutations(range(len(shape)))) if draw(strategies.booleans()) else range(len(shape))
    forms = [
        (draw(strategies.sampled_from(steps)), draw(strategies.sampled_from([0, 0, 0, 1, 3])))
        if draw(strategies.booleans())
        else (1, 0)
        for _ in shape
    ]
    own = [1 if may_repeat and size and draw(strategies.integers(0, 11)) == 11 else size for size in shape]
    stored = [size * abs(step) + skipped for size, (step, skipped) in zip(own, forms)]
    whole = small([stored[axis] for axis in order], dtype, draw(strategies.integers(0, 99)))
    view = whole.transpose(numpy.argsort(order).tolist())[(*(slice(skipped, None) for _, skipped in forms), ...)]
    view = view[(*(slice(None, None, step) for step, _ in forms), ...)]
    return view if own == list(shape) else numpy.broadcast_to(view, shape)


@strategies.composite
def shapes(draw, sizes=(1, 2, 3, 5, 8, 17, 0)):
    """Those of two operands that `numpy.matmul` takes."""
    m, n, k = (draw(strategies.sampled_from(sizes)) for _ in range(3))
    batch = draw(strategies.lists(strategies.integers(1, 3), max_size=3))

    def operand(last, vector):
        if draw(strategies.integers(0, 6)) == 6:
            return vector
        own = batch[draw(strategies.integers(0, len(batch))) :]
        return (*(draw(strategies.sampled_from([size, size, 1])) for size in own), *last)

    return operand((m, k), (k,)), operand((k, n), (k,))


@strategies.composite
def broadcast_shapes(draw, shape):
    own = shape[draw(strategies.sampled_from([0, 0, *range(len(shape) + 1)])) :]
    return tuple(draw(strategies.sampled_from([size, size, size, 1])) for size in own)


def exact(array):
    return numpy.asarray(array).astype(numpy.float64)


def root(array):
    while isinstance(array.base, numpy.ndarray):
        array = array.base
    return array
