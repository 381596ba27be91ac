"""The `adli` command."""

import os
import signal
import sys

from adli._adli import run_command


def main() -> int:
    # Python would hold Ctrl-C back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Otherwise an output file could take the place of a closed stream, and get what was meant for that.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    return run_command(["adli", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
