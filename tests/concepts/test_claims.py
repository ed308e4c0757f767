"""The bank itself: each claim against its twin, and what a student could read from the wording alone."""

import re
from importlib import import_module
from inspect import getmembers, isfunction
from pkgutil import iter_modules

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from examgen.banks.question_text import require_printable
from examgen.concepts.claims import claims_on
from tests.concepts import checks

CLAIMS = claims_on()
MODULES = [
    import_module(f"{checks.__name__}.{module.name}")
    for module in iter_modules(checks.__path__)
    if module.name != "tools"
]
CHECKS = {
    name.replace("_", "-"): check
    for module in MODULES
    for name, check in getmembers(module, isfunction)
    if check.__module__ == module.__name__ and not name.startswith("_")
}
# These say how a layer is defined, so any computation would assume them.
DEFINITIONS = ["convolution-parameters", "rnn-parameters"]
CUES = {
    "en": {
        "absolutes": r"\b(always|never|every|all|any|only|must|exactly|sure|whatever)\b",
        "always": r"\balways\b",
        "never": r"\bnever\b",
        "only": r"\bonly\b",
        "hedges": r"\b(can(?! never)|may|some|tends?|typically|need not)\b",
        "negations": r"\b(not|no|never|cannot)\b",
    },
    "zh": {
        "absolutes": r"(?<!不)一定|总|必|都|任何|任意|只|不可能|始终",
        "一定": r"(?<!不)一定",
        "不可能": r"不可能",
        "只": r"只",
        "hedges": r"(?<!不)可能|可以|通常|不一定|某些",
        "negations": r"不|无|没有",
    },
}
# A coin does this well or better on one bank in 40.
CHANCE = 0.5 + 2 * 0.5 / (2 * len(CLAIMS)) ** 0.5


def pairs(language):
    return [(claim.statement(True, language), claim.statement(False, language)) for claim in CLAIMS]


def test_each_claim_has_a_check_and_a_name_of_its_own():
    assert sorted(claim.name for claim in CLAIMS) == sorted([*CHECKS, *DEFINITIONS])
    assert len(CLAIMS) > 200


@pytest.mark.parametrize("name", CHECKS)
def test_the_claim_holds_and_its_twin_fails(name):
    claim_held, twin_held = CHECKS[name](np.random.default_rng(0))
    assert claim_held
    assert not twin_held


@pytest.mark.parametrize("language", CUES)
def test_every_statement_is_its_own_and_can_be_printed(language):
    statements = [statement for pair in pairs(language) for statement in pair]
    assert len(set(statements)) == len(statements)
    for text in statements + [claim.reasons[language] for claim in CLAIMS]:
        assert not re.search(r"\[\[|//|\n", text)
        assert text.count("$") % 2 == 0
        assert text.endswith("." if language == "en" else "。")
        require_printable({"text": text}, text)


def test_both_languages_put_the_same_formulas_and_numbers_on_the_true_side():
    def marks(claim, language):
        true, false = (
            set(re.findall(r"\$.*?\$|\d[\d.]*%?", claim.statement(t, language))) for t in (True, False)
        )
        return true - false, false - true

    for claim in CLAIMS:
        (true, false), (true_zh, false_zh) = marks(claim, "en"), marks(claim, "zh")
        assert not (true & false_zh or false & true_zh), claim.name


def guessers(language):
    """Give each rule's share of right answers, as it is meant or turned round, whichever is better."""
    texts = np.array(pairs(language))
    lengths = np.vectorize(len)(texts)
    says_true = {"long": lengths > np.median(lengths)}
    for name, cue in CUES[language].items():
        says_true[name] = np.vectorize(re.search, [bool])(cue, texts)
    says_true["hedged, not absolute"] = says_true["hedges"] | ~says_true["absolutes"]
    shares = {name: np.mean(said == [True, False]) for name, said in says_true.items()}
    return {name: max(share, 1 - share) for name, share in shares.items()}


def learner(language):
    """Give the share that a model of the wording gets right, on claims that it has not met."""
    texts = [text for pair in pairs(language) for text in pair]
    units = {"token_pattern": r"[a-z]+"} if language == "en" else {"analyzer": "char"}
    counts = CountVectorizer(ngram_range=(1, 2), min_df=3, **units).fit_transform(texts)
    truths, groups = [True, False] * len(CLAIMS), np.repeat(range(len(CLAIMS)), 2)
    return cross_val_score(
        LogisticRegression(solver="liblinear"), counts, truths, groups=groups, cv=GroupKFold(10)
    ).mean()


@pytest.mark.parametrize("language", CUES)
def test_a_test_wise_guesser_does_no_better_than_chance(language):
    shares = guessers(language) | {"learner": learner(language)}
    assert {name: share for name, share in shares.items() if share > CHANCE} == {}


@pytest.mark.parametrize("language", CUES)
def test_the_longer_of_a_pair_is_as_often_false_as_true(language):
    longer = [len(true) > len(false) for true, false in pairs(language) if len(true) != len(false)]
    assert abs(np.mean(longer) - 0.5) < 1 / len(longer) ** 0.5
