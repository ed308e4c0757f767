"""Stories for the classifiers. Each mirrors its two classes, so that Yes and No are equally likely answers."""

from random import Random
from typing import Literal, NamedTuple

StoryName = Literal["weather", "watermelon", "loan"]
CLASSES = ["Yes", "No"]
_LEANINGS = {2: (0, 0, 1), 3: (0, 0, 0, 1, 1, 2)}


class Category(NamedTuple):
    name: str
    values: tuple[str, ...]
    """From the one that speaks most for Yes to the one that speaks most for No."""

    def draw(self, rng: Random, label: str) -> str:
        rank = rng.choice(_LEANINGS[len(self.values)])
        return self.values[rank if label == CLASSES[0] else -1 - rank]


class Measurement(NamedTuple):
    """Counted in units of its last decimal place."""

    name: str
    typical: tuple[int, int]
    """For Yes and for No."""
    spread: int
    places: int = 0

    def draw(self, rng: Random, label: str) -> int:
        reach = 2 * self.spread
        return self.typical[CLASSES.index(label)] + round(rng.triangular(-reach, reach))

    def text(self, units: int) -> str:
        return f"{units / 10**self.places:.{self.places}f}"


class Story(NamedTuple):
    categories: list[Category]
    measurements: list[Measurement]
    target: str


STORIES = {
    "weather": Story(
        [
            Category("Outlook", ("Overcast", "Sunny", "Rainy")),
            Category("Wind", ("Weak", "Strong")),
            Category("Temperature", ("Mild", "Cool", "Hot")),
            Category("Humidity", ("Normal", "High")),
        ],
        [Measurement("Pollution (AQI)", (55, 75), 15), Measurement("Visibility (km)", (95, 70), 20, 1)],
        "Play",
    ),
    "watermelon": Story(
        [
            Category("Texture", ("Clear", "Faint", "Blurry")),
            Category("Touch", ("Hard", "Soft")),
            Category("Stem", ("Curled", "Bent", "Straight")),
            Category("Colour", ("Dark", "Pale")),
        ],
        [Measurement("Density", (62, 48), 12, 2), Measurement("Sugar", (30, 21), 7, 2)],
        "Ripe",
    ),
    "loan": Story(
        [
            Category("Credit", ("Good", "Fair", "Poor")),
            Category("Home", ("Owned", "Rented")),
            Category("Job", ("Permanent", "Temporary", "Casual")),
            Category("Savings", ("Large", "Small")),
        ],
        [Measurement("Income (k€)", (54, 41), 10), Measurement("Debt (k€)", (60, 85), 20, 1)],
        "Approved",
    ),
}


def uneven_labels(rng: Random, count: int, fewest: int) -> list[str]:
    """In random order, with at least `fewest` of each class and never as many of one as of the other."""
    first = rng.choice([size for size in range(fewest, count - fewest + 1) if 2 * size != count])
    return rng.sample(CLASSES, count, counts=[first, count - first])
