"""The exceptions that users are meant to see."""


class ParadeError(Exception):
    """A fault that the user can cure. The message is one line: the file, the cause, the cure."""


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with a message that says what was saved."""


def require_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a setting outside `low` to `high`, both included. NaN is outside every range."""
    if not low <= value <= high:
        raise ParadeError(f"{name} is {value}; give a number from {low:,} to {high:,}.")
