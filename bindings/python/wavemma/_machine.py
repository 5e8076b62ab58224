"""What this machine has."""

from typing import Any

from . import _native


def include_dir() -> str:
    """The folder that holds `wavemma/` and `rocwmma/`, for `torch.utils.cpp_extension` or any other build."""
    return str(_native.include_dir())


def probe(targets: str = "gfx942,gfx950,gfx1100,gfx1201,sm_90a") -> dict[str, Any]:
    """The devices, the compilers, and the fp8 support of `targets`, as `wavemma probe --json` gives them."""
    import json

    report: dict[str, Any] = json.loads(_native.probe(targets))
    return report
