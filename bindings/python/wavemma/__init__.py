"""Matrix products and matrix-core kernels for AMD and NVIDIA GPUs and the CPU.

`matmul` multiplies the arrays of NumPy, PyTorch, CuPy and JAX, and `Kernel` runs your own kernel on them.
`wavemma.torch` has PyTorch's operators and layers. Importing this package imports none of those libraries.
"""

from . import dispatch, sparse
from ._grouped import grouped_matmul, matmul_list, quantize
from ._kernel import Kernel
from ._machine import include_dir, probe
from ._native import VERSION as __version__
from ._native import CompileError, KernelFault
from ._products import Options, Tuned, candidates, linear, matmul, tune
from ._weights import Weights, load_weights, quantize_weights, stack_weights

__all__ = [
    "CompileError",
    "Kernel",
    "KernelFault",
    "Options",
    "Tuned",
    "Weights",
    "__version__",
    "candidates",
    "dispatch",
    "grouped_matmul",
    "include_dir",
    "linear",
    "load_weights",
    "matmul",
    "matmul_list",
    "probe",
    "quantize",
    "quantize_weights",
    "sparse",
    "stack_weights",
    "tune",
]
