"""Times this examgen against another installed one, on the same exam and the same answers."""

import secrets
import shutil

from benchmarks.measuring import EXAMGEN, Class, report

GRADING_TURNS = 3


def compare(folder, other, students, graded):
    """The two take turns at each job, so that a change in the machine's load touches both."""

    def classes(size):
        seed = secrets.token_hex(8)
        return [Class(folder, size, program=program, seed=seed) for program in (other, EXAMGEN)]

    def say(work, theirs, ours, goal):
        detail = ", against ".join(
            f"{cost.wall:.1f} s, {cost.cpu:.1f} s of CPU and {cost.megabytes:.0f} MB"
            for cost in (ours, theirs)
        )
        report(work, f"{theirs.wall / ours.wall:.2f}× as fast", goal, detail)

    groups = classes(students)
    theirs, ours = (group.generate() for group in groups)
    say(f"Papers and solutions for {students}", theirs, ours, "2×")
    detail = f"after {ours.print_file:.1f} s, against {theirs.print_file:.1f} s"
    report("Their `print.pdf`", f"{theirs.print_file / ours.print_file:.2f}× sooner", "4×", detail)

    for group in groups:
        group.sit()
        group.run("grade", "out", "sheet.csv", "--no-pdf")
    say(f"Feedback for {students}", *(group.run("grade", "out") for group in groups), "2.5×")
    for group in groups:
        shutil.rmtree(group.folder)

    for size in graded:
        groups = classes(size)
        say(f"`generate --no-pdf` for {size}", *(group.generate("--no-pdf") for group in groups), "")
        for group in groups:
            group.sit()
        turns = [[_grade_a_copy(group) for group in groups] for _ in range(GRADING_TURNS)]
        for theirs, ours in turns:
            say(f"`grade --no-pdf` for {size}", theirs, ours, "1×")
        for group in groups:
            shutil.rmtree(group.folder)


def _grade_a_copy(group):
    """Each turn must find the sheet new to the record."""
    copy = shutil.copytree(group.out, group.folder / "copy")
    cost = group.run("grade", copy, "sheet.csv", "--no-pdf")
    shutil.rmtree(copy)
    return cost
