"""Times this examgen against another installed one, on the same exam and the same answers."""

import secrets
import shutil

from benchmarks.measuring import EXAMGEN, Class, report


def compare(folder, other, students):
    """The two take turns at each job, so that a change in the machine's load touches both."""

    def classes(size):
        seed = secrets.token_hex(8)
        return [Class(folder, size, program=program, seed=seed) for program in (other, EXAMGEN)]

    def say(work, theirs, ours, goal):
        detail = f"{ours.wall:.1f} s and {ours.cpu:.1f} s of CPU, against {theirs.wall:.1f} s and {theirs.cpu:.1f} s"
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

    groups = classes(5 * students)
    say(f"`generate --no-pdf` for {5 * students}", *(group.generate("--no-pdf") for group in groups), "")
    for group in groups:
        group.sit()
    costs = (group.run("grade", "out", "sheet.csv", "--no-pdf") for group in groups)
    say(f"`grade --no-pdf` for {5 * students}", *costs, "1×")
