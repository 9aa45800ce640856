"""Ctrl-C ends a command promptly, whatever it is doing."""

import os
import signal
import socket
import threading
import time

_SECONDS_TO_TIDY_UP = 2
_INTERRUPTED = 130


def exit_soon_after_ctrl_c() -> None:
    """Python raises KeyboardInterrupt only once a compiled loop or a query has ended, so a thread sets a deadline.

    Leaving without tidying up is safe, since every write is all or nothing.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while signal.SIGINT not in receiver.recv(64):
            pass
        time.sleep(_SECONDS_TO_TIDY_UP)
        os._exit(_INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
