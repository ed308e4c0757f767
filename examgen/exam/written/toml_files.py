"""Reads an exam file's TOML, and names the cause of the usual slips in typing it."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from typing import Any

from examgen.errors import ExamgenError

LONGEST_PATH = 300
# tomllib's memory grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    r"""^[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){50}""", re.MULTILINE
)
_PLACE = re.compile(r"\(at line (\d+), column (\d+)\)")
_STRING_OR_COMMENT = re.compile(
    r"""#.*|'{3}[\s\S]*?'{3,5}|'[^'\n]*'|(?P<escaping>"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*")"""
)
_ESCAPE = re.compile(r"\\\\|\\[bfnrt][A-Za-z]*")
_WINDOWS_PATH = re.compile(r'"(?:[A-Za-z]:|\.\.?)\\|^"[^"$\n]*\\[^"$\n]*\.[A-Za-z]{2,4}"$')
_MATH = re.compile(r"\$\$[^$]+\$\$|\$[^\s$][^$]*(?<!\s)\$")
# A tab or a line break before a word may be meant, so these two count only where they spell a command.
_T_OR_N_COMMAND = re.compile(
    r"\\(text[a-z]*|theta|tau|times|tanh?|to|top|tilde|tfrac|tag|tt|triangle[a-z]*|therefore|tbinom|thinspace"
    r"|nabla|neq?|neg|nu|not|notin|ni|n[lg]eq|nmid|norm|newcommand|newline|nolimits|nonumber|noindent)"
)
_CURLY_QUOTES = "“”„‟‘’‚‛«»「」『』＂＇″"
_CLOSED_BY_CURLY = re.compile(rf"""^[^=\n]*+= *+["'][^"'\n]*([{_CURLY_QUOTES}])\s*?$""", re.MULTILINE)
_PLAIN_SIGNS = {"【": "[", "】": "]", "。": ".", "、": ",", "−": "-", "–": "-", "—": "-", "\u200b": ""}
_SINGLE_QUOTES = (
    "Put the text in single quotes ('…', or '''…''' for several lines), where a backslash is plain"
)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", text)
    if deep := _DEEP_KEY.search(text):
        raise ExamgenError(f"{name}: the key {deep[0][:20]}… is nested more than 50 deep.")
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ExamgenError(_explained(str(error), text, name)) from None
    for position, cause in _swallowed_backslashes(text):
        line = text.count("\n", 0, position) + 1
        raise ExamgenError(f"{name}, line {line}: {cause}")
    return values


def _explained(error: str, text: str, name: str) -> str:
    if place := _PLACE.search(error):
        number, column = int(place[1]), int(place[2])
        if cause := _cause(error, text.split("\n")[number - 1], column - 1):
            return f"{name}, line {number}: {cause}"
    elif unclosed := _CLOSED_BY_CURLY.search(text):
        number = text.count("\n", 0, unclosed.start()) + 1
        return f"{name}, line {number}: {_curly_advice(unclosed[1])}"
    return f"{name}: not valid TOML: {error}."


def _cause(error: str, line: str, column: int) -> str:
    if line.startswith("```"):
        return "``` is the edge of a code block, copied along with the exam. Delete such lines."
    if "\\" in line and re.search("escape|hex value", error, re.IGNORECASE):
        quoted = re.search('".*"', line[:LONGEST_PATH])
        if quoted and _WINDOWS_PATH.search(quoted[0]):
            return _path_advice(quoted[0])
        return f"between double quotes, a backslash starts an escape. {_SINGLE_QUOTES}."
    # A string that opens with a straight quote and closes with a curly one fails at the line's end.
    unclosed = "Illegal character '\\" in error or re.search('Found invalid character|Expected "\'"', error)
    suspects = (
        [sign for sign in line[::-1] if sign in _CURLY_QUOTES] if unclosed else line[column : column + 1]
    )
    for sign in suspects:
        if sign in _CURLY_QUOTES:
            return _curly_advice(sign)
        plain = _PLAIN_SIGNS.get(sign, unicodedata.normalize("NFKC", sign))
        if plain != sign and plain.isascii():
            what = "a full-width character" if unicodedata.east_asian_width(sign) in "FW" else "a look-alike"
            mend = f"Type {plain!r} in its place, with the keyboard set to English" if plain else "Delete it"
            return f"{sign!r} ({unicodedata.name(sign).lower()}) in column {column + 1} is {what}. {mend}."
    return _quoting_slip(error, line[:column], line[column:])


def _quoting_slip(error: str, before: str, after: str) -> str:
    if "Invalid value" in error and (word := re.match(r"[^\W\d][^,\]#]{0,40}", after)):
        bare = word[0].strip()
        if bare.lower() in ("true", "false"):
            return f"write {bare.lower()} in small letters."
        return f'a text needs quotation marks, as in "{bare}".'
    ends_early = before.rstrip().endswith(("'", '"')) and re.match(r"[^'\"].*['\"]|['\"]\W*$", after)
    if ends_early and re.match("Expected newline|Unclosed array", error):
        return (
            f"the {before.rstrip()[-1]} in column {len(before.rstrip())} ends the text too early. "
            "Put the text between three single quotes ('''…'''), which can hold both kinds."
        )
    return ""


def _swallowed_backslashes(text: str) -> Iterator[tuple[int, str]]:
    r"""Find where valid TOML turns `\frac` or `C:\temp` into a control character and the rest of the word."""
    for string in _STRING_OR_COMMENT.finditer(text):
        if not string["escaping"]:
            continue
        is_path = _WINDOWS_PATH.search(string[0][:LONGEST_PATH])
        in_math = {
            e.start() for math in _MATH.finditer(string[0]) for e in _ESCAPE.finditer(string[0], *math.span())
        }
        for escape in _ESCAPE.finditer(string[0]):
            if escape[0] == "\\\\":
                continue
            position = string.start() + escape.start()
            if is_path:
                yield position, _path_advice(string[0])
            elif _is_command(escape[0], escape.start() in in_math):
                cause = (
                    f"between double quotes, the {escape[0][:2]} of {escape[0][:30]} is a control character."
                )
                yield position, f"{cause} {_SINGLE_QUOTES}."


def _is_command(escape: str, in_math: bool) -> bool:
    letter, rest = escape[1], escape[2:]
    if letter in "bf" or (letter == "r" and rest):
        return True
    if _T_OR_N_COMMAND.fullmatch(escape):
        return in_math or len(rest) > 3  # outside a formula, \ne may begin the line "e) ..."
    return letter == "t" and bool(rest) and in_math


def _curly_advice(sign: str) -> str:
    return f"{sign} is a curly quotation mark. Type a straight one (\" or ') at both ends of the text."


def _path_advice(quoted: str) -> str:
    path = quoted.strip('"')[:100]
    return f"between double quotes, the backslashes of a Windows path are escapes. Write '{path}' in single quotes."
