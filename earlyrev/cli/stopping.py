"""One Ctrl-C, or one request to terminate, ends a command quietly and leaves nothing behind."""

import os
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from typing import NoReturn

SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
GRACE = 2.0  # Seconds for a command to unwind, after which it is ended where it stands.


class Stopped(BaseException):
    """Unwinds a command. click would report a KeyboardInterrupt as a failure."""


@contextmanager
def stoppable() -> Iterator[None]:
    """On a signal, exit with 128 plus its number."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not received:  # A second signal must not cut the tidying short.
            received.append(number)
            _fall_silent()
            raise Stopped

    # Python runs a handler only once compiled code returns, but it writes here at once.
    alarm, listener = socket.socketpair()
    alarm.setblocking(False)
    Thread(target=_watch, args=(listener,), daemon=True).start()
    earlier_alarm = signal.set_wakeup_fd(alarm.fileno())
    # A signal that the caller ignores, as nohup does, stays ignored.
    heeded = [number for number in SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, unwind) for number in heeded}
    try:
        yield
    finally:
        if received:  # Whatever was raised: DuckDB and numba wrap it in errors of their own.
            _exit(received[0])
        for number, handler in earlier.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(earlier_alarm)
        alarm.close()


def _watch(listener: socket.socket) -> None:
    with listener:
        while sent := listener.recv(1):
            if sent[0] in SIGNALS:
                time.sleep(GRACE)
                _exit(sent[0])


def _fall_silent() -> None:
    """Libraries that are cut short print tracebacks from threads and callbacks."""
    with suppress(OSError):  # After SIGHUP the terminal is gone.
        if os.isatty(2):
            os.write(2, b"\n")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)


def _exit(number: int) -> NoReturn:
    try:
        _fall_silent()
        # Importing it would load pandas, and until it is loaded there are no folders.
        if scratch := sys.modules.get("earlyrev.logs.scratch"):
            scratch.remove_all()
    finally:
        os._exit(128 + number)  # An ordinary exit would wait for every thread of a pool.
