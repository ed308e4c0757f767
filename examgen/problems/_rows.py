"""Givens that are a fixed count of numbers."""

from typing import Annotated

from pydantic import Field

from examgen.authoring import Exact

Pair = Annotated[list[Exact], Field(min_length=2, max_length=2)]
Triple = Annotated[list[Exact], Field(min_length=3, max_length=3)]
