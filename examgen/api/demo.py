"""A whole exam, sat by simulated students."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from examgen.api.drafting import preview
from examgen.api.grading import Graded, grade
from examgen.api.setting import generate
from examgen.api.start import START
from examgen.authoring.drawing import stream
from examgen.authoring.kinds import Boxes
from examgen.errors import ExamgenError
from examgen.files import write_whole
from examgen.marking.simulation import Answers, Simulator
from examgen.progress import Progress, silent
from examgen.record import papers
from examgen.record.connection import Record
from examgen.tables.writer import write_table


def _slipping(student: Simulator) -> Answers:
    return student.slipping(student.rng.choice(student.parts)) or student.rounding()


def _mistaken(student: Simulator) -> Answers:
    sheets = filter(None, map(student.mistaken, student.problem.type.mistakes))
    return next(sheets, None) or student.rounding()


def _average(student: Simulator) -> Answers:
    blank = dict.fromkeys(student.exact(), "")
    habit = student.rng.choice((_slipping, _mistaken, Simulator.rounding, Simulator.exact, lambda _: blank))
    return habit(student)


COPIES, ABSENT, HEDGES = "copies from s01", "is absent", "hedges one answer"
HABITS: dict[str, Callable[[Simulator], Answers]] = {
    "works exactly": Simulator.exact,
    "rounds every step": Simulator.rounding,
    "slips once in each problem": _slipping,
    "makes known mistakes": _mistaken,
    "knows some topics": _average,
    "knows other topics": _average,
    HEDGES: Simulator.rounding,
    "guesses": lambda student: student.guessing(lambda: Fraction(student.rng.randint(2, 99), 10)),
    COPIES: Simulator.exact,
    ABSENT: Simulator.exact,
}
HABIT_OF = {f"s{number:02}": habit for number, habit in enumerate(HABITS, 1)}
SAMPLES = {"en": "demo.toml", "zh": "demo.zh.toml"}
COMPACT = "compact-a3"
"""The stem of a second exam file, which prints the same exam on the least paper, and of its preview."""


def demo(folder: Path | str = "out/demo", *, language: str = "en", progress: Progress = silent) -> Graded:
    """Generate the sample exam in `folder`, have a sample class answer it, and grade them."""
    folder = Path(folder)
    exam_file, roster, sheet = folder / "exam.toml", folder / "roster.csv", folder / "sample-answers.csv"
    if language not in SAMPLES:
        raise ExamgenError(f"There is no demo in the language {language!r}. Use {' or '.join(SAMPLES)}.")
    sample = (START / SAMPLES[language]).read_bytes()
    is_earlier_demo = exam_file.is_file() and exam_file.read_bytes() == sample
    if folder.is_dir() and any(folder.iterdir()) and not is_earlier_demo:
        raise ExamgenError(f"{folder} holds other files. Name an empty or new folder for the demo.")
    write_whole(exam_file, sample)
    write_table(roster, [("id", "name"), *((id, f"Sample Student {id[1:]}") for id in HABIT_OF)])
    generate(exam_file, roster, folder, progress=progress)
    write_whole(folder / f"{COMPACT}.toml", b'layout = "compact"\npaper = "a3"\n' + sample)
    preview(folder / f"{COMPACT}.toml", folder / f"{COMPACT}.pdf")
    with Record(folder) as record:
        sheets = _sit(record)
        parts = list(record.exam.parts)
    write_table(sheet, [("student", *parts), *((id, *map(typed.get, parts)) for id, typed in sheets.items())])
    return grade(folder, [sheet], progress=progress)


def _sit(record: Record) -> dict[str, Answers]:
    sheets: dict[str, Answers] = {}
    codes = {head.owner: code for code, head in papers.issued(record).items()}
    for id, habit in HABIT_OF.items():
        if habit == ABSENT:
            continue
        sheet = sheets[id] = {}
        variants = papers.variants(record, codes["s01" if habit == COPIES else id])
        for problem, variant in zip(record.exam.problems, variants, strict=True):
            sheet |= HABITS[habit](
                Simulator(problem.on(variant), variant, stream("demo", id, problem.number))
            )
        if habit == HEDGES:
            *_, last = (part for part in record.exam.parts.values() if part.kind.boxes is Boxes.NUMBER)
            sheet[last.id] += " or 0"
    return sheets
