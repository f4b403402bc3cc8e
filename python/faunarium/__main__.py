"""The `faunarium` command."""

import shutil
import signal
import sys
import sysconfig

from faunarium import _engine


def main() -> int:
    """Runs the command with the process's arguments, and gives its exit code."""
    # Python's own handler would put Ctrl-C off until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = shutil.which("faunarium", path=sysconfig.get_path("scripts")) or shutil.which(sys.argv[0])
    return _engine.main(program or "faunarium", sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
