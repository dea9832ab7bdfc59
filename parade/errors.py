"""The exceptions that users are meant to see."""

SIGNS_OF_NO_MEMORY = (
    "Insufficient memory",  # OpenCV
    "OOM when allocating",  # TensorFlow
    "Out of memory",  # XLA
    "bad_alloc",
    "Cannot allocate memory",
    "can't start new thread",
    "failed to map segment",  # while importing
)


class ParadeError(Exception):
    """A fault that the user can cure. The message is one line: the file, the cause, the cure."""


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with a message that says what was saved."""


def require_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a setting outside `low` to `high`, both included. NaN is outside every range."""
    if not low <= value <= high:
        raise ParadeError(f"{name} is {value}; give a number from {low:,} to {high:,}.")


def is_lack_of_memory(error: BaseException | None) -> bool:
    """Libraries wrap it in errors of their own."""
    return error is not None and (
        isinstance(error, MemoryError)
        or any(sign in str(error) for sign in SIGNS_OF_NO_MEMORY)
        or is_lack_of_memory(error.__cause__)
    )
