"""The first process in the sandbox. It runs the code in a child and keeps it within its limits.

The code cannot signal it, trace it or write to its report, and when it ends the kernel ends every
other process there. It reads the code from standard input and reports on standard output: a line
with the status and the seconds, then what the code printed. Every call pays for its imports.
"""

import _ast
import _signal
import _socket
import ctypes
import errno
import os
import resource
import select
import struct
import sys
import time

SCRIPT = "/tmp/main.py"
LOOK_EVERY = 0.02
OPEN_FILES = 128
BYTES_PER_INODE = 1024

# From the kernel's prctl.h and seccomp.h.
SET_DUMPABLE = 4
SET_FILTER, NEW_LISTENER = 1, 8
RECEIVE, SEND = ctypes.c_ulong(0xC0502100), ctypes.c_ulong(0xC0182101)
REQUEST_SIZE, GO_ON = 80, 1
PIDFD_OPEN = 434  # By its number, since conda's Python is built without `os.pidfd_open`.

libc = ctypes.CDLL(None, use_errno=True)


class Supervisor:
    def __init__(self, seconds: str, *limits: str) -> None:
        self.seconds = float(seconds)
        self.memory, self.files, self.children, self.kept, self.most_output = map(int, limits)
        self.head = self.tail = b""
        self.printed = 0

    def start(self, seccomp: int, program: bytes) -> bool:
        """Forks. Like fork it returns twice: true in the child, which is confined by then."""
        self.output, writer = os.pipe()
        ours, theirs = _socket.socketpair()
        self.child = os.fork()
        if not self.child:
            self.confine(seccomp, program, theirs)
            ours.close()
            theirs.close()
            os.dup2(os.open(os.devnull, os.O_CREAT, 0o600), 0)
            os.dup2(writer, 1)
            os.dup2(writer, 2)
            os.closerange(3, OPEN_FILES)
            return True
        os.close(writer)
        theirs.close()
        _, passed, _, _ = ours.recvmsg(1, _socket.CMSG_SPACE(4))
        if not passed:
            sys.exit(1)  # The child has said why.
        (self.requests,) = struct.unpack("i", passed[0][2])
        return False

    def confine(self, seccomp: int, program: bytes, supervisor: _socket.socket) -> None:
        for kind, most in (
            (resource.RLIMIT_AS, self.memory),
            (resource.RLIMIT_FSIZE, self.files),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))
        steps = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(steps))
        listener = libc.syscall(seccomp, SET_FILTER, NEW_LISTENER, header)
        if listener < 0:
            sys.exit(f"The kernel refused the seccomp filter: {os.strerror(ctypes.get_errno())}.")
        rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", listener))
        supervisor.sendmsg([b"."], [rights])

    def report(self) -> None:
        began = time.monotonic()
        status, note = self.watch(began + self.seconds)
        seconds = time.monotonic() - began
        os.set_blocking(self.output, False)
        self.read_output()
        left_out = self.printed - len(self.head) - len(self.tail)
        gap = f"\n[{left_out:,} bytes of output left out]\n" if left_out else ""
        sys.stdout.buffer.write(
            f"{status} {seconds}\n".encode()
            + (self.head + gap.encode() + self.tail)
            + (f"\n[{note}]" if note else "").encode()
        )

    def watch(self, deadline: float) -> tuple[str, str]:
        """Returns the status and a note for the model, once the code has ended or must."""
        ended = libc.syscall(PIDFD_OPEN, self.child, 0)
        events = select.poll()
        for source in (self.output, self.requests, ended):
            events.register(source, select.POLLIN)
        events.register(1, 0)  # Reports only that the worker has gone.
        next_look = time.monotonic() + LOOK_EVERY
        while (now := time.monotonic()) < deadline:
            if self.printed > self.most_output:
                return "output_limit", "Stopped: the code printed too much."
            if now >= next_look:
                next_look = now + LOOK_EVERY
                if memory_in_use() > self.memory:
                    return "memory_limit", f"Stopped: over {self.memory >> 20} MB of memory."
            for source, event in events.poll(LOOK_EVERY * 1000):
                if source == ended:
                    return ending_of(self.child)
                if not event & select.POLLIN:
                    if source == 1:
                        sys.exit(1)
                    events.unregister(source)
                elif source == self.output:
                    self.read_output()
                else:
                    self.answer_request()
        return "time_limit", f"Stopped: the time limit is {self.seconds:g} s."

    def read_output(self) -> None:
        try:
            chunk = os.read(self.output, 2**20)  # No pipe holds more.
        except BlockingIOError:
            return
        self.printed += len(chunk)
        half = self.kept // 2
        room = half - len(self.head)
        self.head += chunk[:room]
        self.tail = (self.tail + chunk[room:])[-half:]

    def answer_request(self) -> None:
        """Each new process or thread waits for our yes. RLIMIT_NPROC would not bind root."""
        request = ctypes.create_string_buffer(REQUEST_SIZE)
        if libc.ioctl(self.requests, RECEIVE, request) == 0:
            self.children -= 1
            error, flags = (0, GO_ON) if self.children >= 0 else (-errno.EAGAIN, 0)
            libc.ioctl(self.requests, SEND, request.raw[:8] + struct.pack("qiI", 0, error, flags))


def ending_of(child: int) -> tuple[str, str]:
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code < 0:
        return "error", f"Ended by a signal: {_signal.strsignal(-code)}."
    return ("ok" if code == 0 else "error"), (f"Exit status {code}." if code > 1 else "")


def memory_in_use() -> int:
    disk = os.statvfs("/tmp")
    files = (disk.f_blocks - disk.f_bfree) * disk.f_frsize
    files += (disk.f_files - disk.f_ffree) * BYTES_PER_INODE
    others = (name for name in os.listdir("/proc") if name.isdigit() and name != "1")  # noqa: PTH208
    return files + sum(map(memory_of, others))


def memory_of(process: str) -> int:
    """Asks each thread in turn, since a first thread that has ended reports nothing."""
    try:
        for thread in os.listdir(f"/proc/{process}/task"):  # noqa: PTH208
            with open(f"/proc/{process}/task/{thread}/status", "rb") as status:  # noqa: PTH123
                sizes = [line for line in status if line.startswith((b"RssAnon:", b"VmSwap:"))]
            if sizes:
                return 1024 * sum(int(line.split()[1]) for line in sizes)
    except (FileNotFoundError, ProcessLookupError):
        pass  # It has just ended.
    return 0


def run(source: bytes) -> None:
    """Runs the code as a script, and shows a final bare expression as a notebook does."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = SCRIPT
    sys.argv, sys.path[0] = [SCRIPT], "/tmp"
    os.cpu_count = lambda: 1  # A call's share. A pool as wide as the machine would be refused.
    try:
        with open(SCRIPT, "wb") as script:  # noqa: PTH123
            script.write(source)  # Tracebacks quote it.
        tree = compile(source, SCRIPT, "exec", _ast.PyCF_ONLY_AST)
        assert isinstance(tree, _ast.Module)
        last = [tree.body.pop()] if tree.body and isinstance(tree.body[-1], _ast.Expr) else []
        exec(compile(tree, SCRIPT, "exec"), vars(main))
        exec(compile(_ast.Interactive(last), SCRIPT, "single"), vars(main))
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


if __name__ == "__main__":
    code = sys.stdin.buffer.read()
    libc.prctl(SET_DUMPABLE, 0, 0, 0, 0)
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # Process 1 gets only signals that it handles.
    supervisor = Supervisor(*sys.argv[3:])
    if supervisor.start(int(sys.argv[1]), bytes.fromhex(sys.argv[2])):
        run(code)
    else:
        supervisor.report()
        os._exit(0)
