"""Options for `run` that leave the program short of a resource."""

import resource

from support import EMULATED, SANITIZED

# Emulators and sanitizers need unlimited address space.
CAN_CAP_MEMORY = not EMULATED and not SANITIZED


def limited(which, value):
    return {"preexec_fn": lambda: resource.setrlimit(which, (value, value))}


def memory_cap(mib):
    return limited(resource.RLIMIT_AS, mib << 20) if CAN_CAP_MEMORY else {}
