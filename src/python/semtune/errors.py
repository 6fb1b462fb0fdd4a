"""What a call that fails raises."""

import enum


class Status(enum.IntEnum):
    """The kind of a failure. These are the statuses of the C interface."""

    BAD_ARGUMENT = 1
    BAD_PIN = 2
    CACHE_MISS = 3
    NO_DEVICE = 4
    NO_MEMORY = 5
    COMPILE_FAILED = 6
    VERIFY_FAILED = 7
    RUNTIME_ERROR = 8
    INTERNAL_ERROR = 9
    INTERRUPTED = 10


class Error(Exception):
    """A failure of semtune. Its attribute `status` gives the kind."""

    def __init__(self, message: str, status: Status = Status.BAD_ARGUMENT) -> None:
        super().__init__(message)
        self.status = status


class BadArgumentError(Error, ValueError):
    """An argument, an option or a pin has no valid value."""


def error_of(status: int, message: bytes) -> Error:
    kind = BadArgumentError if status in (Status.BAD_ARGUMENT, Status.BAD_PIN) else Error
    return kind(message.decode(errors="replace"), Status(status))
