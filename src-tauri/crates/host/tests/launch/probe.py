"""A server that evaluates each line of its input and answers with the value or the error."""

import os
import socket
import subprocess
import sys


def read(path: str) -> str:
    with open(os.path.expanduser(path)) as file:
        return file.read()


def write(path: str) -> str:
    path = os.path.expanduser(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w") as file:
        file.write("written")
    return "done"


def send(family: str, kind: str, address: object) -> str:
    with socket.socket(getattr(socket, f"AF_{family}"), getattr(socket, f"SOCK_{kind}")) as end:
        end.connect(address) if kind == "STREAM" else end.sendto(b"hello", address)
    return "done"


def daemon(mark: str) -> str:
    """Starts an orphan in a session of its own, with a child, that ignores its input and SIGTERM."""
    script = f"trap '' TERM HUP; (sleep {mark} & sleep {mark}) &"
    subprocess.run(["/bin/sh", "-c", script], stdin=subprocess.DEVNULL, start_new_session=True, env={}, check=True)
    return "done"


for line in sys.stdin:
    try:
        print(eval(line), flush=True)
    except OSError as error:
        print(f"error: {error}", flush=True)
