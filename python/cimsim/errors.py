"""What the package raises and warns with."""


class Error(Exception):
    """The program failed; the message is its own."""


class InputError(Error, ValueError):
    """An option or a file is wrong: exit status 2."""


class UnmappableError(Error):
    """The network cannot be mapped on this chip: exit status 3."""


class CrashError(Error):
    """A signal ended the program, as when the system runs out of memory."""


class ProgramNotFoundError(Error):
    """There is no program to run."""


class CimsimWarning(UserWarning):
    """The program warned of something that bears on its figures."""
