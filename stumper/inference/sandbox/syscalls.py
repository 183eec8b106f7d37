"""The seccomp filter: it closes what namespaces and resource limits leave open."""

import errno
import platform
import socket
import struct
from mmap import MAP_ANONYMOUS, MAP_SHARED

from stumper.inference.sandbox.results import SandboxError

# Each pair is for x86-64 and ARM64, from the kernel's audit.h and unistd.h.
MACHINES = ("x86_64", "aarch64")
ARCHITECTURE = (0xC000003E, 0xC00000B7)
SECCOMP, CLONE3, SOCKET, MMAP, PRLIMIT = (317, 277), (435, 435), (41, 198), (9, 222), (302, 261)
COUNTED = {"clone": (56, 220), "fork": (57, None), "vfork": (58, None)}
REFUSED = {
    # Memory that belongs to no process and no file, so that nothing would count it.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    # The worker's keyring and the kernel's log.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "syslog": (103, 116),
    # Ways to slow the supervisor.
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    # Parts of the kernel that mathematics has no use for.
    "ptrace": (101, 117),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}

LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
ALLOW, ASK_SUPERVISOR, FAIL_WITH = 0x7FFF0000, 0x7FC00000, 0x00050000
REFUSE = FAIL_WITH | errno.EPERM
NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT = 0, 4, 16
X32_CALLS = 0x40000000


def seccomp_filter() -> tuple[int, bytes]:
    """The number of the system call that installs the filter, and the filter as BPF."""
    if platform.machine() not in MACHINES:
        raise SandboxError(f"It needs an x86-64 or ARM64 processor, not {platform.machine()}.")
    machine = MACHINES.index(platform.machine())
    shared = MAP_SHARED | MAP_ANONYMOUS
    rules = [
        *((numbers, _step(RETURN, ASK_SUPERVISOR)) for numbers in COUNTED.values()),
        *((numbers, _step(RETURN, REFUSE)) for numbers in REFUSED.values()),
        (CLONE3, _step(RETURN, FAIL_WITH | errno.ENOSYS)),  # The C library then uses clone.
        # Some families, such as a virtual machine's sockets, ignore network namespaces.
        (SOCKET, _by_argument(0, socket.AF_UNIX, then=ALLOW, otherwise=REFUSE)),
        (PRLIMIT, _by_argument(0, 0, then=ALLOW, otherwise=REFUSE)),
        (MMAP, _by_argument(3, shared, mask=shared, then=REFUSE, otherwise=ALLOW)),
    ]
    program = [
        _step(LOAD, ARCHITECTURE_AT),
        _step(IF_EQUAL, ARCHITECTURE[machine], skip_if_so=1),
        _step(RETURN, REFUSE),
        _step(LOAD, NUMBER_AT),
        _step(IF_AT_LEAST, X32_CALLS, skip_if_not=1),
        _step(RETURN, REFUSE),
    ]
    for numbers, rule in rules:
        if (number := numbers[machine]) is not None:
            program += [_step(IF_EQUAL, number, skip_if_not=len(rule) // 8), rule]
    return SECCOMP[machine], b"".join([*program, _step(RETURN, ALLOW)])


def _by_argument(
    index: int, value: int, *, then: int, otherwise: int, mask: int = 0xFFFFFFFF
) -> bytes:
    return (
        _step(LOAD, ARGUMENTS_AT + 8 * index)
        + _step(AND, mask)
        + _step(IF_EQUAL, value, skip_if_not=1)
        + _step(RETURN, then)
        + _step(RETURN, otherwise)
    )


def _step(operation: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_so, skip_if_not, value)
