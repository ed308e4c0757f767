"""The options of a type with several tasks, some of which belong to one task alone."""

from typing import Any, ClassVar

from pydantic import model_validator

from examgen.authoring import Options


class TaskOptions(Options):
    OWNERS: ClassVar[dict[str, str]] = {}
    """The task to which each such option belongs."""

    @model_validator(mode="before")
    @classmethod
    def _options_fit_the_task(cls, values: Any) -> Any:
        """Let an option choose its task where none is named, and refuse one that would have no effect."""
        if not isinstance(values, dict):
            return values
        for name, task in cls.OWNERS.items():
            if values.get(name) is not None:
                values = {"task": task} | values
                if values["task"] != task:
                    raise ValueError(f"`{name}` is an option of the task {task!r}, not of {values['task']!r}")
        return values
