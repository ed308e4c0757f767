"""Times each sort of exam for a small class and for one ten times its size."""

import shutil
import sys

from PIL import Image

from benchmarks.measuring import EXAMS, Class, measure, report

FORMULAS = """
[[problem]]
type = "gradient"
[[problem]]
type = "calculated"
text = 'Let $f(x) = << a >> x^<< n >> + << b >> e^{-x}$.'
variables = ["x"]
draw = { a = "2..40", b = "2..40", n = "2..4" }
steps = { slope = "a*n*x^(n - 1) - b*exp(-x)" }
ask = { slope = "Find the derivative of $f$." }
"""
POOL = 'shuffle = true\n[[problem]]\ntype = "pool"\nfrom = "bank.gift"\ndraw = 20\n'
BANK = "".join(f"What is {n} plus 1? {{={n + 1} ~{n} ~{n + 2} ~{n + 3}}}\n\n" for n in range(300))
PICTURES = "".join(
    f'[[problem]]\ntype = "fixed"\ntext = "Count the dots. ![]({name})"\nanswer = "3"\n'
    for name in ("photo.jpg", "drawing.png")
)
THROUGH_THE_API = """import examgen
examgen.generate("exam.toml", "roster.csv", "api")
examgen.grade("api", ["sheet.csv"])"""


def features(folder, students):
    final = (EXAMS / "final-in-every-form.toml").read_text(encoding="utf-8")
    for name, exam in {"Formulas": FORMULAS, "A pool": POOL, "Pictures": PICTURES, "A final": final}.items():
        few, many = (_costs(folder, exam, size, exam is final) for size in (students, 10 * students))
        for work, cost in many.items():
            detail = f"{cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB"
            ratio = f"{cost.wall / few[work].wall:.1f}× {students}"
            report(f"{name}, {10 * students} students: {work}", ratio, "≤ 10×", detail)


def _costs(folder, exam, students, in_every_way):
    group = Class(folder, students, exam=exam)
    (group.folder / "bank.gift").write_text(BANK, encoding="utf-8")
    Image.effect_noise((400, 300), 40).resize((1600, 1200)).convert("RGB").save(group.folder / "photo.jpg")
    Image.effect_mandelbrot((1200, 900), (-2, -1, 1, 1), 60).save(group.folder / "drawing.png")
    costs = {"generate": group.generate()}
    group.sit()
    costs["grade"] = group.run("grade", "out", "sheet.csv", "--no-pdf")
    costs["feedback"] = group.run("grade", "out")
    if in_every_way:
        chosen = [f"--student=s{number:05}" for number in range(max(1, students // 10))]
        costs["Word, for a tenth"] = group.run("export", "out", "--to", "docx", "-o", "word", *chosen)
        costs["all through the API"] = measure(sys.executable, "-c", THROUGH_THE_API, cwd=group.folder)
    shutil.rmtree(group.folder)
    return costs
