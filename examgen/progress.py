"""How a long job reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the task's name, how many items are done, and how many there are."""


def silent(task: str, done: int, total: int) -> None:
    pass
