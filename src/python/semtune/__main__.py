"""Starts the command that the package holds."""

import os
import signal
import sys
from pathlib import Path

from semtune import _core


def main() -> None:
    program = Path(_core.__file__).parent / "bin" / "semtune"
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
