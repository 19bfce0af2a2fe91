"""Spares new processes their imports, which take ten times as long as a test's work in them.

The server imports the libraries once. A new process sends it its arguments, environment and streams, and then only
waits, while a fork of the server runs its program. Ctrl-C, a kill and the exit code pass between the two.
"""

import atexit
import gc
import importlib
import marshal
import os
import runpy
import signal
import socket
import sys
import threading
from contextlib import suppress
from itertools import dropwhile

VARIABLE = "SUMMKIT_TEST_FORK_SERVER"
EVERY_PROGRAM = "SUMMKIT_TEST_FORK_EVERY_PROGRAM"
# Ray's agents are not among them, since they watch their parent process.
PROGRAMS = ("setup_worker.py", "default_worker.py", "monitor.py", "log_monitor.py", "summkit")
is_server = False


def hand_over():
    """Have the server run this process's program, if its socket exists. Without EVERY_PROGRAM, only PROGRAMS."""
    arguments = list(dropwhile(("-u", "-m").__contains__, sys.orig_argv[1:]))
    if not is_server and arguments and (EVERY_PROGRAM in os.environ or arguments[0].rpartition("/")[2] in PROGRAMS):
        run_there(arguments)


def run_there(arguments):
    """Have the server run a script, a module or `-c` code, and end as that does."""
    with socket.socket(socket.AF_UNIX) as server, suppress(FileNotFoundError):
        server.connect(os.environ[VARIABLE])
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(marshal.dumps((arguments, dict(os.environ), os.getcwd(), sys.path)))  # noqa: PTH109
        # Only `summkit serve` answers SIGTERM. Anything else is killed when this process ends.
        for number in (signal.SIGINT, signal.SIGTERM) if "serve" in arguments else (signal.SIGINT,):
            signal.signal(number, lambda number, _: server.send(bytes([number])))
        os._exit((server.recv(1) or b"\x01")[0])


def serve(listener, modules):
    """Serve until standard input closes."""
    global is_server
    is_server = True
    for name in modules:
        importlib.import_module(name)
    gc.freeze()
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=listener) as listening:
        while True:
            client, _ = listening.accept()
            if not os.fork():
                break
            client.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with client:
        _, streams, _, _ = socket.recv_fds(client, 1, 3)
        with client.makefile("rb") as request:
            arguments, environment, folder, path = marshal.load(request)
        if program := os.fork():
            _supervise(program, client)
    _run(streams, arguments, environment, folder, path)


def _supervise(program, client):
    def pass_signals_on():
        with suppress(OSError):
            while number := client.recv(1):
                os.kill(program, number[0])
        with suppress(ProcessLookupError):
            os.kill(program, signal.SIGKILL)

    threading.Thread(target=pass_signals_on, daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
    with suppress(OSError):
        client.send(bytes([code % 256]))
    os._exit(0)


def _run(streams, arguments, environment, folder, path):
    os.setsid()  # Ray kills a worker's whole process group.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1, closefd=False) for number in (1, 2))
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv[:], sys.path[:] = arguments, path
    importlib.reload(sys.modules["sitecustomize"])  # A test may have its own.
    if arguments[0].endswith("setup_worker.py"):
        os.execvp = _become_worker
    _run_and_end()


def _become_worker(shell, args):
    """Ray's setup_worker.py ends with `bash -c "exec python ..."`, which would only come back here for another fork."""
    import shlex

    if (words := shlex.split(args[2]))[0] != "exec":  # It has more for the shell to do.
        os.execvpe(shell, args, os.environ)
    sys.argv[:] = words[2:]
    _run_and_end()


def _run_and_end():
    """End as Python does, but without taking every library apart, which takes over half a second."""
    try:
        if (program := sys.argv[0]) == "-c":
            exec(sys.argv.pop(1), {"__name__": "__main__"})
        else:
            is_script = program.endswith(".py") or os.sep in program
            (runpy.run_path if is_script else runpy.run_module)(program, run_name="__main__")
        code = 0
    except SystemExit as ending:
        if not isinstance(code := ending.code or 0, int):
            raise
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
