"""Makes PDFs with the TeX on this machine. Starting TeX is slow, so one run sets many documents."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pikepdf
import pylatex

from examgen.errors import ExamgenError
from examgen.text import restore
from examgen.typeset import fonts
from examgen.typeset.latex_text import BEYOND_PDFLATEX
from examgen.typeset.latex_writer import LatexWriter
from examgen.typeset.model import Document

TIME_LIMIT = 600
_MACROS = files("examgen.templates").joinpath("pages/preamble.tex").read_text(encoding="utf-8")
_OTHER_SCRIPT = re.compile(r"\\other\{([^{}]*)\}")
_CHINESE = re.compile(r"\\zh\{([^{}]*)\}")
_FALLBACK_FONTS = ("Noto Serif", "Times New Roman", "DejaVu Serif", "Noto Sans", "DejaVu Sans", "Arial")


def require_tex(program: str = "pdflatex") -> str:
    if found := shutil.which(program):
        return found
    raise ExamgenError(
        f"The LaTeX engine needs {program}, which is not installed. Install TeX Live (on Debian or Ubuntu: "
        "apt install texlive-latex-recommended texlive-xetex lmodern), MacTeX or MiKTeX, "
        "or use the default engine, which needs nothing."
    )


def typeset(documents: Sequence[Document]) -> list[tuple[bytes, str]]:
    """Give each document's PDF and LaTeX source. They share the first one's paper size, font and preamble."""
    if documents[0].font:
        fonts.extra_families(documents[0].font)  # refuses one that is not installed, as the other engine does
    writers = [LatexWriter(document) for document in documents]
    bodies = [writer.body() for writer in writers]
    images = {name: content for writer in writers for name, content in writer.images.items()}
    done = {}
    # One student's name must not change another's engine, nor their large print another's page.
    runs: defaultdict[tuple[bool, float], list[int]] = defaultdict(list)
    for at, (document, body) in enumerate(zip(documents, bodies, strict=True)):
        runs[_needs_xetex(document, body), document.zoom].append(at)
    for (unicode, _), chosen in runs.items():
        first = documents[chosen[0]]
        joined = r"\CompressQuickly" if first.preamble else r"\CompressQuickly\SkipPageHooks"
        joined += "".join(f"\\HoldFooters\n{bodies[at]}\\ReleaseFooters\n" for at in chosen)
        program = "xelatex" if unicode else "pdflatex"
        content, counts = _run(_source(first, joined), images, program, first.preamble_folder)
        with pikepdf.open(BytesIO(content)) as whole:
            pages = iter(list(whole.pages))
            for at, count in zip(chosen, counts, strict=True):
                pdf = _assembled(
                    whole, list(islice(pages, count)), list(islice(pages, count)), documents[at].title
                )
                done[at] = pdf, _source(documents[at], bodies[at], count)
    return [done[at] for at in range(len(documents))]


def _needs_xetex(document: Document, body: str) -> bool:
    return bool(
        BEYOND_PDFLATEX.search(body) or re.search("fontspec|xeCJK|ctex|unicode-math", document.preamble)
    )


def _streams(page: pikepdf.Page) -> list[pikepdf.Object]:
    return list(page.Contents) if isinstance(page.Contents, pikepdf.Array) else [page.Contents]


def _assembled(
    whole: pikepdf.Pdf, pages: list[pikepdf.Page], footers: list[pikepdf.Page], title: str
) -> bytes:
    part, saved = pikepdf.new(), BytesIO()
    save, restore_state = whole.make_stream(b"q\n"), whole.make_stream(b"\nQ\n")
    for page, footer in zip(pages, footers, strict=True):
        # One run gives a font the same name on every page, so the footer's drawing can simply follow the page's.
        page.Contents = pikepdf.Array([save, *_streams(page), restore_state, *_streams(footer)])
        for kind, resources in footer.resources.items():
            if isinstance(resources, pikepdf.Dictionary):
                page.resources[kind] = pikepdf.Dictionary({**page.resources.get(kind, {}), **resources})
    part.pages.extend(pages)
    part.docinfo["/Title"] = restore(title)
    part.save(saved, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return saved.getvalue()


@cache
def _family_for(text: str, preferred: tuple[str, ...]) -> str:
    installed = {family.casefold(): family for family in fonts.system_families()}
    for name in [*map(str.casefold, preferred), *installed]:
        if name in installed and fonts.covers(text, [installed[name]]):
            return installed[name]
    fonts.require_glyphs(text, "")
    raise fonts.no_font(text[0])


def _source(document: Document, body: str, pages: int = 0) -> str:
    width, height, inner, outer, top, bottom = document.geometry
    geometry = f"paperwidth={width}mm,paperheight={height}mm,inner={inner}mm,outer={outer}mm,top={top}mm"
    # An enlarged footer would touch the corner marks.
    footer = 10 if document.zoom == 1 else 7.5 / document.zoom
    geometry += f",bottom={bottom}mm,headsep={7 / document.zoom:.3g}mm,footskip={footer:.3g}mm"
    unicode = _needs_xetex(document, body)
    tex = pylatex.Document(
        document_options=["twoside"] if document.binding else None,
        fontenc=None if unicode else "T1",
        inputenc=None,
        lmodern=True,
        textcomp=False,
        page_numbers=False,
    )
    tex.packages.append(pylatex.Package("geometry", options=pylatex.NoEscape(geometry)))
    for package in ["amsmath", "amssymb", "array", "graphicx", "color"]:
        tex.packages.append(pylatex.Package(package))
    preamble = [_MACROS]
    if pages:
        preamble.append(
            rf"\renewcommand\PageTotal{{\ifnum\PreviousTotalPages>0 \PreviousTotalPages\else {pages}\fi}}"
        )
    if unicode:
        preamble += _chinese_font(document, body)
        preferred = (document.font, *_FALLBACK_FONTS)
        body = _OTHER_SCRIPT.sub(
            lambda run: rf"\InFont{{{_family_for(run[1], preferred)}}}{{{run[1]}}}", body
        )
    tex.preamble.append(pylatex.NoEscape("\n".join([*preamble, document.preamble, ""])))
    tex.append(pylatex.NoEscape(body))
    source: str = tex.dumps()
    return f"% !TeX program = {'xelatex' if unicode else 'pdflatex'}\n{source}\n"


def _chinese_font(document: Document, body: str) -> list[str]:
    if not (runs := _CHINESE.findall(body)):
        return []
    family = _family_for(runs[0][0], (document.font, *fonts.extra_families("")))
    lines = [rf"\newcommand\ChineseFont{{{family}}}"]
    if document.language.startswith("zh"):
        lines.append(r"\linespread{1.15}\renewcommand\arraystretch{0.9}")
    return lines


def _run(source: str, images: dict[str, bytes], program: str, own: Path | None) -> tuple[bytes, list[int]]:
    """Run TeX, and give the PDF and how many pages each document took."""
    command = [
        require_tex(program),
        "-no-shell-escape",
        "-interaction=batchmode",
        "-halt-on-error",
        "exam.tex",
    ]
    # The trailing separator keeps TeX's own folders.
    inputs = os.pathsep.join([".", str(own or "."), os.environ.get("TEXINPUTS", "")])
    with TemporaryDirectory(prefix="examgen-") as name:
        folder = Path(name)
        for file, content in (images | {"exam.tex": source.encode()}).items():
            (folder / file).write_bytes(content)
        try:
            result = subprocess.run(
                command,
                cwd=folder,
                env=os.environ | {"TEXINPUTS": inputs, "max_print_line": "1000"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            raise ExamgenError(
                f"{program} did not finish in {TIME_LIMIT} seconds. Check the preamble."
            ) from None
        written = folder / "exam.log"
        log = (written.read_bytes() if written.exists() else result.stderr).decode(errors="replace")
        if missing := re.search(r"^Missing character: There is no (\S)", log, re.MULTILINE):
            raise fonts.no_font(missing[1])
        if result.returncode or not (folder / "exam.pdf").exists():
            error = re.search(r"^! .*?(?:^l\.\d+[^\n]*|\n\n)", log, re.MULTILINE | re.DOTALL)
            detail = error[0] if error else result.stderr.decode(errors="replace") or log[-500:]
            raise ExamgenError(f"{program} failed: {' '.join(detail.split())[:500]}")
        counts = re.findall(r"^examgen pages: (\d+)", log, re.MULTILINE)
        return (folder / "exam.pdf").read_bytes(), list(map(int, counts))
