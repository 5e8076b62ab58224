"""The `wavemma` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv, os.path.abspath(sys.argv[0]))
