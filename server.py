"""Start TopoCode: `python3 server.py --project DIR`. Old Pythons must be able to parse this file."""

import os
import signal
import sys


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.stderr.write("TopoCode needs Python 3.11 or newer; this is " + sys.version.split()[0] + ".\n")
        return 2
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from web.cli import run

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that a running git is ended too
    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
