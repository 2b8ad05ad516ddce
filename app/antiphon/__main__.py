"""The process around a command. It imports almost nothing, so that Ctrl+C is handled from the start."""

import signal
import sys


def run() -> None:
    try:
        from antiphon.interrupts import interrupts_held

        with interrupts_held():
            from antiphon.cli.main import main
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        # Let the libraries clean up at exit. Should they hang, a second Ctrl+C ends the process.
        signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.SIG_DFL))


if __name__ == "__main__":
    run()
