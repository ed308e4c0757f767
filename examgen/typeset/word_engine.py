"""Makes Word files with the pandoc on this machine, in a department's template or in a plain one."""

import hashlib
import json
import re
import shutil
import subprocess
from functools import cache
from html import escape
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from examgen.errors import ExamgenError
from examgen.text import restore
from examgen.typeset import model
from examgen.typeset.model import Document, Text
from examgen.typeset.word_writer import twips, word_blocks

TIME_LIMIT = 300
OLDEST_PANDOC = (2, 17)
LARGEST_TEMPLATE = 50_000_000
_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_STYLES, _BODY = "word/styles.xml", "word/document.xml"
_INSTALL = (
    "Install it: `apt install pandoc` on Debian or Ubuntu, `brew install pandoc` on macOS, "
    "`winget install JohnMacFarlane.Pandoc` on Windows, or see pandoc.org/installing.html."
)

Parts = dict[str, bytes]
"""The files within a Word file."""


def _pandoc(*options: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
    program = shutil.which("pandoc")
    if not program:
        raise ExamgenError(f"Word files are made with pandoc, which is not installed. {_INSTALL}")
    try:
        run = subprocess.run(
            [program, *options], input=given.encode(), capture_output=True, timeout=TIME_LIMIT
        )
    except subprocess.TimeoutExpired:
        raise ExamgenError(f"pandoc did not finish in {TIME_LIMIT} seconds.") from None
    if run.returncode:
        raise ExamgenError(f"pandoc failed: {_said(run)}")
    return run


def _said(run: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(run.stderr.decode(errors="replace").split())[:400]


@cache
def _tree_version() -> list[int]:
    """Ask pandoc for its version of the tree's format, which is the only one that it reads."""
    version = re.search(rb"(\d+)\.(\d+)", _pandoc("--version").stdout)
    if not version or (int(version[1]), int(version[2])) < OLDEST_PANDOC:
        raise ExamgenError("Word files need pandoc {}.{} or later. ".format(*OLDEST_PANDOC) + _INSTALL)
    return list(json.loads(_pandoc("--to=json").stdout)["pandoc-api-version"])


def to_docx(document: Document, template: Path | None = None) -> bytes:
    """Make a Word file. A template gives the styles, the page, and the header and footer."""
    version = _tree_version()
    reference = _department_reference(template) if template else _plain_reference(document)
    width = min(document.text_area[0], _line_width(reference))
    language = {"t": "MetaString", "c": {"zh": "zh-CN"}.get(document.language, document.language)}
    tree = {
        "pandoc-api-version": version,
        "meta": {"lang": language},
        "blocks": word_blocks(document.blocks, width),
    }
    with TemporaryDirectory(prefix="examgen-") as folder:
        (path := Path(folder) / "reference.docx").write_bytes(_zipped(reference))
        run = _pandoc(
            "--from=json", "--to=docx", f"--reference-doc={path}", "--output=-", given=json.dumps(tree)
        )
    if b"Could not convert TeX math" in run.stderr:  # it would stand in the file as source
        raise ExamgenError(
            f"This pandoc cannot make a Word equation of a formula; a later one may. {_said(run)}"
        )
    parts = _unzipped(run.stdout)
    return _zipped(parts | {_BODY: _mended(parts[_BODY])})


def _mended(body: bytes) -> bytes:
    """Put two sorts of equation into Word's own form. As pandoc writes them, LibreOffice misreads them."""
    root = etree.fromstring(body)
    for closing in root.findall(".//{*}endChr"):
        for separator in closing.getparent().findall("{*}sepChr"):
            closing.addprevious(separator)
    for limit in root.findall(".//{*}limLow/{*}lim"):
        if "".join(limit.itertext()) == "⏟":
            brace = limit.getparent()
            # A groupChr is a brace beneath, unless it says otherwise.
            brace.tag = brace.tag.replace("limLow", "groupChr")
            brace.remove(limit)
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8"))


def is_unedited(path: Path) -> bool:
    """Say whether examgen wrote this file and no one has saved it since."""
    try:
        with ZipFile(path) as archive:
            return archive.comment.startswith(b"examgen ") and archive.comment == _seal(
                _unzipped(path.read_bytes())
            )
    except (OSError, BadZipFile):
        return False


def _seal(parts: Parts) -> bytes:
    return b"examgen " + hashlib.sha256(b"".join(parts.values())).hexdigest().encode()


def _unzipped(content: bytes) -> Parts:
    with ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 4 * LARGEST_TEMPLATE:
            raise BadZipFile
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(parts: Parts) -> bytes:
    saved = BytesIO()
    with ZipFile(saved, "w") as archive:
        archive.comment = _seal(parts)
        for name, content in parts.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return saved.getvalue()


def _department_reference(template: Path) -> Parts:
    if template.stat().st_size > LARGEST_TEMPLATE:
        raise ExamgenError(f"{template}: larger than the limit of {LARGEST_TEMPLATE // 10**6} MB.")
    try:
        parts = _unzipped(template.read_bytes())
        _line_width(parts)
        return parts | {_STYLES: _with_our_styles(parts[_STYLES], replacing=False)}
    except (BadZipFile, KeyError, ValueError, etree.XMLSyntaxError):
        raise ExamgenError(f"{template} is not a .docx file. Open it in Word, and save it as one.") from None


def _with_our_styles(styles: bytes, replacing: bool) -> bytes:
    """Add examgen's styles. They are matched by name, since Word gives them other ids in each language."""
    theirs = etree.fromstring(styles, etree.XMLParser(resolve_entities=False))
    ours = etree.fromstring(files("examgen.templates").joinpath("pages/word/styles.xml").read_bytes())
    value, identifier = f"{{{_W}}}val", f"{{{_W}}}styleId"
    named = {name.get(value, "").lower(): name.getparent() for name in theirs.iterfind("{*}style/{*}name")}
    ids = {}
    for style in ours.findall("{*}style"):
        own = named.get(style.find("{*}name").get(value).lower())
        if own is not None and not replacing:
            ids[style.get(identifier)] = own.get(identifier)
            continue
        if own is not None:
            theirs.remove(own)
        for base in style.findall("{*}basedOn"):
            base.set(value, ids.get(base.get(value), base.get(value)))
        theirs.append(style)
    return bytes(etree.tostring(theirs, xml_declaration=True, encoding="UTF-8"))


def _line_width(parts: Parts) -> float:
    """Give the line's width in millimetres: that of one column, where a sheet is set in two."""
    body = etree.fromstring(parts[_BODY], etree.XMLParser(resolve_entities=False))

    def setting(tag: str, name: str, usual: int) -> float:
        found = body.find(f"{{*}}body/{{*}}sectPr/{{*}}{tag}")
        return float(usual if found is None else found.get(f"{{{_W}}}{name}", usual))

    columns = max(1, setting("cols", "num", 1))
    margins = setting("pgMar", "left", 1440) + setting("pgMar", "right", 1440) + setting("pgMar", "gutter", 0)
    between = (columns - 1) * setting("cols", "space", 720)
    return (setting("pgSz", "w", 11906) - margins - between) / columns * 25.4 / 1440


@cache
def _pandoc_reference() -> Parts:
    return _unzipped(_pandoc("--print-default-data-file=reference.docx").stdout)


def _plain_reference(document: Document) -> Parts:
    """Give pandoc's own template, with the exam's page, plain styles and page numbers."""
    parts, page = dict(_pandoc_reference()), document.geometry
    margins = {"top": page.top, "bottom": page.bottom, "left": page.outer, "right": page.outer}
    sides = " ".join(f'w:{side}="{twips(length)}"' for side, length in margins.items())
    parts[_STYLES] = _with_our_styles(parts[_STYLES], replacing=True)
    parts[_BODY] = f"""<w:document xmlns:w="{_W}" xmlns:r="{_R}"><w:body><w:p/><w:sectPr>
        <w:footerReference w:type="default" r:id="rIdFooter"/>
        <w:pgSz w:w="{twips(page.width)}" w:h="{twips(page.height)}"/>
        <w:pgMar {sides} w:header="680" w:footer="680" w:gutter="0"/></w:sectPr></w:body></w:document>""".encode()
    parts["word/footer1.xml"] = _footer(document.footer[1] if document.footer else []).encode()
    footer = f'<Relationship Id="rIdFooter" Type="{_R}/footer" Target="footer1.xml"/></Relationships>'
    relations = "word/_rels/document.xml.rels"
    parts[relations] = parts[relations].replace(b"</Relationships>", footer.encode())
    return parts


def _footer(text: Text) -> str:
    runs = ""
    for piece in text:
        if isinstance(piece, model.PageNumber):
            field = "NUMPAGES" if piece.total else "PAGE"
            runs += f'<w:fldSimple w:instr="{field}"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        else:
            runs += f'<w:r><w:t xml:space="preserve">{escape(restore(str(piece)))}</w:t></w:r>'
    return f'<w:ftr xmlns:w="{_W}"><w:p><w:pPr><w:jc w:val="center"/></w:pPr>{runs}</w:p></w:ftr>'
