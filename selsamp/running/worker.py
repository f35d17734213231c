"""What runs in a worker process: it reads a function, then answers calls of it one by one."""

import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress


def main() -> None:
    # The pipes move aside, so that neither the oracle nor its programs can read or write them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv = sys.stderr, sys.argv[1:]
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(requests))
        if os.name == "posix":  # The sampler has gone, so nobody could keep an answer.
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    def reply(value: object) -> None:
        replies.write(pickle.dumps(value))
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    try:
        function = pickle.loads(inbox.get())
    except Exception as error:
        reply(f"{type(error).__name__}: {error}")
        return
    reply("")
    while True:
        reply(function(pickle.loads(inbox.get())))


if __name__ == "__main__":
    main()
