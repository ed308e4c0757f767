"""The `examgen` command. Each module here adds its commands, and imports the API only when one of them runs."""

from importlib import import_module
from pathlib import Path

from examgen.cli.terminal import main

for _module in Path(__file__).parent.glob("[a-z]*.py"):
    import_module(f"{__name__}.{_module.stem}")

__all__ = ["main"]
