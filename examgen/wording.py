"""Fills templates with values. The result is Markdown with LaTeX math, in which users' text is protected.

A section `# ask theta` or `# row(values)` is a jinja2 macro, `ask_theta()` or `row(values)`. Tags are `<< value >>`,
`<% statement %>` and `<# comment #>`, since braces belong to LaTeX. `# terms` translates data, as `Sunny = 晴`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from examgen import notation
from examgen.errors import ExamgenError, blame
from examgen.sections import read_sections, template_files
from examgen.text import protect
from solvers.values import Table

_LONE_TAG = re.compile(r"^[ \t]*(<[%#](?:(?![%#]>).)*)([%#]>)[ \t]*\n", re.MULTILINE)
_HYPHEN_AS_MINUS = re.compile(r"^-(?=[\d./]+$)")
_TERMS = "__terms__"

Filled = Callable[..., Markup]
"""A wording bound to values. Call it with a section's name, and the section's arguments if it has any."""


@cache
def _macro_name(heading: str) -> str:
    return heading.replace(" ", "_").replace("-", "_")


def _as_macros(path: str) -> tuple[str, str, None]:
    """A file's jinja2 source. Line breaks move inside tags, never away, so errors name the author's line."""
    source = ""
    for heading, body in read_sections(Path(path)):
        if not heading or heading == "terms" or heading.startswith("include "):
            source += "\n" * body.count("\n")
        else:
            name, _, parameters = heading.partition("(")
            body = _LONE_TAG.sub("\\1\n\\2", body)
            source += f"<% macro {_macro_name(name)}({parameters or ')'} -%>{body}<%- endmacro %>"
    return source, path, None


@jinja2.pass_context
def _write(context: Context, value: Any) -> Markup:
    if isinstance(value, Markup):
        return value
    if isinstance(value, (str, jinja2.Undefined)):
        text = str(value)
        return Markup(protect(context.parent[_TERMS].get(text, text)))
    if isinstance(value, Table):
        numbered = (
            [str(number), *(_HYPHEN_AS_MINUS.sub("−", cell) for cell in row)]
            for number, row in enumerate(value.rows, 1)
        )
        return _table(context, [Markup("$i$"), *value.columns], numbered)
    return notation.tex(value)


@jinja2.pass_context
def _table(context: Context, header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> Markup:
    """A pipe table. Cells are text, Markdown (from a section or `|safe`), or values, which become math."""

    def line(cells: Iterable[Any]) -> str:
        written = (
            _write(context, cell) if isinstance(cell, str) else f"${notation.tex(cell)}$" for cell in cells
        )
        return f"| {' | '.join(written)} |"

    return Markup("\n".join([line(header), "|" + ":-:|" * len(header), *map(line, rows)]))


@jinja2.pass_context
def _listed(context: Context, items: Iterable[Any], separator: str = ", ") -> Markup:
    return Markup(separator.join(_write(context, item) for item in items))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        loader=jinja2.FunctionLoader(_as_macros),
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="examgen-%s.cache"),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        finalize=_write,
    )
    environment.filters |= {**notation.FILTERS, "listed": _listed, "math": as_math}
    environment.globals |= {**notation.FUNCTIONS, "table": _table}
    return environment


def as_math(value: Any) -> Markup:
    """A value, or LaTeX that is already written, between dollar signs."""
    return Markup(f"${notation.tex(value)}$")


class Wording:
    """The sections of a few template files, the first file winning."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = files
        try:
            templates = [_environment().get_template(str(path)) for path in reversed(files)]
        except jinja2.TemplateSyntaxError as error:
            raise ExamgenError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        sections = [section for path in reversed(files) for section in read_sections(path)]
        names = {_macro_name(section.heading.partition("(")[0]) for section in sections}
        # Making a file's macros costs more than running them, so they are made once and look their values up here.
        self._values: dict[str, Any] = {}
        self._filling = Lock()
        modules = [template.make_module(self._values, shared=True) for template in templates]
        self._macros = {
            name: macro for module in modules for name, macro in vars(module).items() if name in names
        }
        lines = (line for heading, body in sections if heading == "terms" for line in body.splitlines())
        pairs = (line.partition(" = ") for line in lines)
        self.terms = {word.strip(): translation.strip() for word, found, translation in pairs if found}

    def has(self, section: str) -> bool:
        return _macro_name(section) in self._macros

    def term(self, word: str) -> str:
        return self.terms.get(word, word)

    def fill(self, values: Mapping[str, Any]) -> Filled:
        return partial(self._render, {**_environment().globals, **values, **self._macros, _TERMS: self.terms})

    def __call__(self, section: str, /, **values: Any) -> Markup:
        """One section, filled with these values."""
        return self.fill(values)(section)

    def _render(self, values: dict[str, Any], section: str, /, *arguments: Any) -> Markup:
        if not self.has(section):
            raise ExamgenError(f"{self.files[0]}: the section '# {section}' is missing.")
        try:
            with self._filling:
                self._values.update(values)
                try:
                    return Markup(self._macros[_macro_name(section)](*arguments))
                except Exception:
                    _environment().handle_exception()  # rewrites the traceback in terms of template lines
                finally:
                    self._values.clear()
        except Exception as error:
            raise blame(error, self.files) from error


@cache
def page(name: str, language: str, own: Path | None = None) -> Wording:
    """The text of templates/pages/<name>. `own` is the teacher's folder of templates."""
    return Wording(template_files(f"pages/{name}", language, own))
