"""The manual's rules for which answers count, written as plainly as possible and with none of examgen's code.

A seat is (student, sitting). Cells are texts by part, and an empty cell is left out. A part's key is its points.
"""

from itertools import count

POINTS = {"1": 2, "2": 3, "3": 5}


class Refused(Exception):
    pass


class Term:
    def __init__(self, students, rule):
        self.rule = rule
        self.seats = {(student, 1) for student in students}
        self.files, self.scans, self.saves = {}, {}, {}
        self.readings, self.overrides, self.released = [], {}, {}
        self.dropped, self.override_ids = set(), {}

    def load(self, name, rows, replaces):
        rows = {seat: cells for seat, cells in rows.items() if seat in self.seats}
        before = self.files.get(name, {})
        others = {
            other: held for other, held in self.files.items() if other != name and other not in replaces
        }
        if not set(replaces) <= {other for other, held in self.files.items() if held}:
            raise Refused
        # A row that gives way to the student's resit is kept, under a name of its own.
        resat = {(student, 1) for student, sitting in rows.keys() - before.keys() if sitting == 2}
        kept = {}
        for seat, cells in before.items():
            cleared = {part: text for part, text in cells.items() if part not in rows.get(seat, {})}
            if 2 * len(cleared) > len(cells) and seat in resat:
                kept[seat] = cleared
            elif 2 * len(cleared) > len(cells) and name not in replaces:
                raise Refused
        if kept:
            others[next(f"{name} ({n})" for n in count(1) if not others.get(f"{name} ({n})"))] = kept
        known = before or {s: c for other in replaces for s, c in self.files[other].items()}
        for seat, cells in rows.items():
            rivals = [held.get(seat, {}) for held in (*others.values(), self.saves)]
            changed = {part: text for part, text in cells.items() if known.get(seat, {}).get(part) != text}
            if any(rival.get(part, text) != text for rival in rivals for part, text in changed.items()):
                raise Refused
        self.files = others | {name: rows}

    def paper(self, seat):
        texts = {}
        for held in (*self.files.values(), self.scans):
            for part, text in held.get(seat, {}).items():
                texts.setdefault(part, set()).add(text)
        return {part: " | ".join(sorted(given)) for part, given in texts.items()}

    def attempts(self, seat):
        """Those that may count."""
        paper, online = self.paper(seat), self.saves.get(seat, {})
        if not (paper and online):
            return [paper or online] if paper or online else []
        return {"latest": [paper | online], "first": [online | paper], "best": [paper, paper | online]}[
            self.rule
        ]

    def read(self, seat, cells):
        corrections = [
            (part, text)
            for own, part, over, text in self.readings
            if own == seat and cells.get(part, "") == over
        ]
        return cells | dict(corrections)

    def candidates(self, seat):
        return self.released.get(seat, self.attempts(seat))

    def points(self, seat, cells):
        answers, total = self.read(seat, cells), 0
        for part in POINTS.keys() - self.dropped:
            text = answers.get(part, "")
            points, given_for = self.overrides.get((seat, part), (None, None))
            belongs_elsewhere = any(
                self.read(seat, other).get(part, "") == given_for for other in self.candidates(seat)
            )
            if points is not None and (given_for == text or not belongs_elsewhere):
                total += points
            elif text == str(POINTS[part]):
                total += POINTS[part]
        return total

    def counting(self, seat):
        return max(self.candidates(seat), key=lambda cells: self.points(seat, cells), default=None)

    def shown(self, seat, part):
        return self.read(seat, self.counting(seat)).get(part, "")

    def score(self, seat):
        return None if self.counting(seat) is None else self.points(seat, self.counting(seat))

    def release(self, regrade):
        # A resit that no one has sat yet stays open.
        held = {1} | {seat[1] for seat in self.seats if self.attempts(seat)}
        for seat in self.seats:
            if (regrade or not self.released.get(seat)) and (seat[1] in held or seat in self.released):
                self.released[seat] = self.attempts(seat)

    def erase(self, student):
        self.seats = {seat for seat in self.seats if seat[0] != student}
        self.files = {
            name: {s: c for s, c in rows.items() if s in self.seats} for name, rows in self.files.items()
        }

    def final_scores(self):
        scores = {
            student: [self.score(seat) for seat in self.seats if seat[0] == student]
            for student, _ in self.seats
        }
        return {
            student: max((score for score in own if score is not None), default=None)
            for student, own in scores.items()
        }
