from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class Error(Exception):
    """Bad input or a failure. The message names the cause and the way out."""


class UsageError(Error, ValueError):
    """A call that is wrong whatever the data: a malformed step, a wrong shape, the wrong thread."""


class CloudWarning(UserWarning):
    """Something odd in a file that was read or in a step, or something that a written file could not hold."""


def choose(what: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise UsageError(f"{what} is one of {', '.join(choices)}, not {name!r}")
    return choices[name]
