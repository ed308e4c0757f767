"""Classify a sample from a table of counts, with or without Laplace smoothing."""

from fractions import Fraction
from random import Random
from typing import Literal

from pydantic import Field

from examgen.authoring import Part, ProblemType, Table
from examgen.authoring.givens import check
from examgen.problems._bayes import BayesGiven, BayesOptions, add_shared_rules, counted_column
from examgen.problems._stories import CLASSES, STORIES, uneven_labels
from solvers.naive_bayes import graph, likelihoods
from solvers.values import Matrix, Number

SIZES = {"easy": (11, 2), "standard": (14, 3), "hard": (18, 4)}  # rows, attributes


class NaiveBayesOptions(BayesOptions):
    smoothing: Literal["laplace", "none", "repair"] = Field(
        "laplace",
        description="`repair` has a zero count, and asks for the scores without and with smoothing.",
    )
    smooth_prior: bool = Field(True, description="Whether smoothing applies to the priors too.")


class NaiveBayesGiven(BayesGiven):
    repair: bool = False
    """Ask for the unsmoothed scores first."""

    @check
    def _repair_is_smoothing(self) -> None:
        if self.repair and not self.smoothing:
            raise ValueError("repair needs smoothing above 0")


problem = ProblemType(NaiveBayesGiven, NaiveBayesOptions, graph)


@problem.sampler
def sample(rng: Random, options: NaiveBayesOptions) -> NaiveBayesGiven:
    story = STORIES[options.story or ""]
    count, width = SIZES[options.difficulty]
    categories = story.categories[:width]
    labels = uneven_labels(rng, count, count // 3)
    query = [rng.choice(category.values) for category in categories]
    unseen = rng.choice(categories[::2]) if options.smoothing == "repair" else None
    columns = [
        counted_column(rng, category, labels, value, zeros=int(category is unseen))
        for category, value in zip(categories, query, strict=True)
    ]
    names = [category.name for category in categories]
    smoothed = options.smoothing != "none"
    return NaiveBayesGiven(
        data=Table([*names, story.target], [list(row) for row in zip(*columns, labels, strict=True)]),
        query=Table(names, [query]),
        classes=CLASSES,
        smoothing=Fraction(int(smoothed)),
        smooth_prior=smoothed and options.smooth_prior,
        log_scores=options.log_scores,
        repair=options.smoothing == "repair",
        story=options.story or "",
    )


@problem.parts
def parts(class_names: list[str], discrete: list[str], repair: bool) -> list[Part]:
    return [
        *([Part("unsmoothed_scores", weight=1.5, columns=class_names)] if repair else []),
        Part("priors", columns=class_names),
        Part("likelihoods", weight=4.5, rows=class_names, columns=discrete),
        Part("scores", weight=2.5, columns=class_names),
        Part("posteriors", weight=1.5, columns=class_names),
        Part("label", weight=0.5, choices=class_names),
    ]


add_shared_rules(problem)


@problem.mistake("likelihoods")
def no_smoothing(unsmoothed_factors: Matrix, smoothing: Number) -> Matrix | None:
    return [row[1:] for row in unsmoothed_factors] if smoothing else None


@problem.mistake("value_counts")
def denominator_not_smoothed(value_counts: list[int], smoothing: Number) -> list[int] | None:
    return [0] * len(value_counts) if smoothing else None


@problem.mistake("value_counts")
def classes_for_values(
    value_counts: list[int], class_names: list[str], smoothing: Number
) -> list[int] | None:
    wrong = [len(class_names)] * len(value_counts)
    return wrong if smoothing and wrong != value_counts else None


@problem.mistake("likelihoods")
def divided_by_all_rows(counts: Matrix, data: Table, value_counts: list[int], smoothing: Number) -> Matrix:
    return likelihoods(counts, [len(data.rows)] * len(counts), value_counts, smoothing)
