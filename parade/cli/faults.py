"""The system's own errors as one line, with a cure."""

import errno

from parade.errors import is_lack_of_memory

RESUME = "Nothing is lost; the same command goes on from what it had finished."
ROOM = f"Make room. {RESUME}"
RIGHTS = "Change its permissions, or give another place."
CURES = {
    errno.ENOSPC: ROOM,
    errno.EDQUOT: ROOM,
    errno.EACCES: RIGHTS,
    errno.EPERM: RIGHTS,
    errno.EROFS: "Give another place.",
    errno.EFBIG: "Give a place that takes larger files.",
}
NO_MEMORY = "There is not enough memory. Close other programs, or ask for a smaller size or fewer --workers."


def explained(error: BaseException, out: object) -> str | None:
    """None if the fault is the program's own, and deserves its traceback."""
    if is_lack_of_memory(error):
        return NO_MEMORY
    if not isinstance(error, OSError):
        return None
    cure = CURES.get(error.errno or 0, "Check the path.")
    return f"{error.filename or out}: {error.strerror or error}. {cure}"
