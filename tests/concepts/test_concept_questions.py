"""Concept questions in exams and in practice."""

import re
from collections import Counter
from pathlib import Path

import pytest

import examgen
from examgen.api.drafting import verify
from examgen.concepts import claims
from examgen.concepts.claims import claims_on, topic_names
from examgen.exam.exam import exam_of
from examgen.exam.issuing import first_draws
from examgen.record import papers
from examgen.record.connection import Record

STATED = {
    claim.statement(holds, language): (claim, holds)
    for claim in claims_on()
    for holds in (True, False)
    for language in ("en", "zh")
}


def table(**options):
    return '[[problem]]\ntype = "concepts"\n' + "".join(
        f"{name} = {value}\n" for name, value in options.items()
    )


def stated(variant):
    return [STATED[text] for text in variant.given["choices"] or [variant.given["text"]]]


def families(variants):
    return [claim.family for variant in variants for claim, _ in stated(variant)]


def issued(keys):
    with Record("out") as record:
        return {student: papers.variants(record, row["paper"]) for student, row in keys.items()}


def answers_from_the_wording(variants):
    """Answer as a student who knows every claim, and sees only the paper."""
    row = {}
    for number, variant in enumerate(variants, 1):
        truths, stem = [holds for _, holds in stated(variant)], variant.given["text"]
        sought = not re.search(r"\*\*(false|错误)\*\*", stem)
        letters = "".join(letter for letter, holds in zip("ABCD", truths, strict=False) if holds == sought)
        row[str(number)] = letters if len(truths) > 1 else str(truths[0])
    return row


@pytest.mark.parametrize("top", ["", 'language = "zh"\nshuffle = true', "versions = 2\nshuffle = true"])
def test_knowing_the_claims_earns_full_marks(school, top):
    keys = school.start(table(count=12, points=2), top)
    rows = [{"student": id} | answers_from_the_wording(variants) for id, variants in issued(keys).items()]
    assert set(school.scores(rows).values()) == {24}


def test_the_sweep_is_clean():
    result = verify("concepts", 20, {"count": 6})
    assert result.faults == []
    assert max(result.scores.values()) < 0.5


def test_forms_and_topics_are_shared_evenly():
    exam = exam_of("concepts", {"count": 6, "topics": ["svm", "ensembles", "cnn"]}, seed="any")
    variants = first_draws(exam, ("student", "s1", 1))
    assert [v.given["form"] for v in variants] == ["true-false"] * 2 + ["choice"] * 2 + ["select-all"] * 2
    assert Counter(stated(v)[0][0].topic for v in variants) == {"svm": 2, "ensembles": 2, "cnn": 2}


@pytest.mark.parametrize("level", ["easy", "standard", "hard"])
def test_claims_of_the_level_come_first(level):
    exam = exam_of("concepts", {"count": 10, "forms": "true-false", "difficulty": level}, seed="any")
    assert {stated(v)[0][0].level for v in first_draws(exam, ("student", "s1", 1))} == {level}


def test_no_letter_or_truth_is_favoured_and_neighbours_differ():
    exam = exam_of("concepts", {"count": 3}, seed="any")
    drawn = [first_draws(exam, ("student", str(id), 1)) for id in range(400)]
    for number, expected in enumerate([[0.5], [0.25] * 4, [0.5] * 4]):
        truths = [[holds for _, holds in stated(variants[number])] for variants in drawn]
        shares = [min(sum(column), 400 - sum(column)) / 400 for column in zip(*truths, strict=True)]
        assert shares == pytest.approx(expected, abs=0.07)


def test_tables_with_overlapping_topics_can_use_every_family_once(school):
    """The first table must leave the second all of its topic."""
    svm, both = (len({c.family for c in claims_on(topics)}) for topics in (("svm",), ("svm", "kernels")))
    first = table(topics='["svm", "kernels"]', forms='"true-false"', count=both - svm)
    keys = school.start(first + table(topics='"svm"', forms='"true-false"', count=svm))
    for variants in issued(keys).values():
        assert len(set(families(variants))) == both
    school.exam(first + table(topics='"svm"', forms='"true-false"', count=svm + 1))
    message = " ".join(school.refusal("preview exam.toml").split())
    assert f"the bank has {len(claims_on(('svm',)))}, of which one paper can hold {svm}" in message


@pytest.mark.parametrize("topic", topic_names())
def test_every_topic_can_fill_a_choice_question(topic):
    (variant,) = first_draws(exam_of("concepts", {"topics": topic, "forms": "choice"}), ("preview",))
    assert claims.topic(topic).title("en") in variant.given["text"]


def test_a_resit_asks_other_claims(school):
    first = issued(school.start(table(count=6), ids=["s1"]))["s1"]
    second = issued(school.resit(["s1"]))["s1"]
    assert not set(families(first)) & set(families(second))


def test_a_resit_draws_the_rest_of_a_pool_too(school):
    questions = (f'[[problem]]\ntext = "Write {n}."\nanswer = {n}\n' for n in range(8))
    Path("bank.toml").write_text("".join(questions))
    first = school.start('[[problem]]\ntype = "pool"\nfrom = "bank.toml"\ndraw = 4\n')
    second = school.resit(first)
    for id in first:
        assert len({keys[id][number] for keys in (first, second) for number in "1234"}) == 8


def test_an_issued_exam_outlives_a_changed_bank(school, monkeypatch):
    keys = school.start(table(count=6), ids=["s1"])
    before = issued(keys)["s1"]
    monkeypatch.setattr(
        claims, "_FORK", re.compile(r"\[\[(?=.+?//(.+?)\]\])(.+?)//.+?\]\]")
    )  # swaps every pair
    assert not STATED[claims_on()[0].statement(True, "en")][1]
    school.roster(["s1", "late"])
    school.generate()
    after = issued(school.keys())
    assert [v.given for v in after["s1"]] == [v.given for v in before]
    assert families(after["late"]) == families(before)
    rows = [{"student": id} | answers_from_the_wording(variants) for id, variants in after.items()]
    assert school.scores(rows) == {"s1": 6, "late": 6}


def test_a_variant_can_be_dropped_and_has_its_own_statistics(school):
    keys = school.start(table(forms='"true-false"'), ids=[f"s{n}" for n in range(8)])
    holds = {id: stated(variants[0])[0][1] for id, variants in issued(keys).items()}
    assert school.scores([{"student": id, "1": "true"} for id in keys]) == holds
    report = re.sub(r"(<[^>]*>|\s)+", " ", Path("out/results/report.html").read_text(encoding="utf-8"))
    assert re.search(r"1\.1 .*? 100%.*? 1\.2 .*? 0%", report)
    school.run('drop out 1.2 --credit --reason "not taught"')
    assert set(school.scores().values()) == {1}


def test_its_number_credits_every_variant_of_a_question(school):
    keys = school.start(table(forms='"choice"', count=2), ids=[f"s{n}" for n in range(8)])
    school.grade([{"student": id, "1": "", "2": row["2"]} for id, row in keys.items()])
    assert "1.1 to 1.4" in school.run('drop out 1 --credit --reason "not taught"').output
    assert set(school.scores().values()) == {2}


def test_an_lms_cannot_draw_two_claims_of_a_family(school):
    school.start(table(count=6, topics='["svm", "kernels", "duality"]'), ids=["s1"])
    for system, file in ("moodle", "bank.xml"), ("qti", "bank.zip"):
        assert "20 questions" in school.run(f"export out --to {system} -o {file}").output
    with Record("out") as record:
        held = [set(families(problem.bank_variants)) for problem in record.exam.problems]
    assert sum(map(len, held)) == len(set().union(*held)) == 18
    assert Path("bank.xml").read_text(encoding="utf-8").count("This is true.") >= 10


def test_practice_gives_the_reason():
    chosen = examgen.practice("concepts:svm,kernels", 3, seed=1)
    variants = [variant for _, variant in chosen.drawn]
    assert {claim.topic for v in variants for claim, _ in stated(v)} <= {"svm", "kernels"}
    assert {mark.verdict for mark in chosen.mark(answers_from_the_wording(variants))} == {"right"}
    for problem, variant in chosen.drawn:
        working = chosen.exam.narrate(problem, variant).working("key")
        assert all(claim.reason("en") in working for claim, _ in stated(variant))


@pytest.mark.parametrize("top", ["", 'language = "zh"\nshuffle = true'])
def test_a_personal_set_has_no_claim_of_the_exam_or_its_resit(school, top):
    keys = school.start(table(count=6, topics='["svm", "kernels", "duality", "pca", "neural-networks"]'), top)
    school.grade([row | dict.fromkeys("12345", "") for row in keys.values()])
    sets = examgen.personal_practice("out", pdf=False).sets
    sat = issued(keys)["s1"] + issued(school.resit(["s1"]))["s1"]
    assert sets.keys() == keys.keys()
    for drawn in sets.values():
        practised = families(variant for _, variant in drawn)
        assert len(set(practised)) == len(practised) >= 2
        assert not set(practised) & set(families(sat))


def test_a_personal_set_leaves_out_a_question_whose_topic_has_no_other_claims(school):
    keys = school.start(
        table(topics='"knn"', forms='"choice"') + table(topics='"svm"', forms='"true-false"', count=2)
    )
    school.grade([keys["s1"] | {"1": "", "2": ""}])
    assert [problem.number for problem, _ in examgen.personal_practice("out", pdf=False).sets["s1"]] == [2]


def test_a_booklet_with_the_seed_of_an_exam_has_other_claims(school):
    school.roster(["s1"])
    Path("exam.toml").write_text('seed = "7"\n' + table(difficulty='"standard"') * 3)
    school.generate()
    booklet = examgen.practice("concepts", 3, seed=7, difficulty="standard")
    assert set(families(issued(school.keys())["s1"])) != set(
        families(variant for _, variant in booklet.drawn)
    )


@pytest.mark.parametrize("word", ["lasso", "forest", "dropout", "pseudoinverse", "sound design"])
def test_about_keeps_to_the_claims_with_its_words(word):
    (variant,) = first_draws(exam_of("concepts", {"about": word, "forms": "select-all"}), ("preview",))
    assert all(word in choice.casefold() for choice in variant.given["choices"])


def test_without_leaves_claims_out():
    options = {"topics": "svm", "forms": "true-false", "count": 4, "without": "HARD-margin"}
    variants = first_draws(exam_of("concepts", options), ("preview",))
    assert not any("hard-margin" in variant.given["text"] for variant in variants)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": '["svms"]'}, "no topic 'svms'. Did you mean 'svm'?"),
        ({"forms": '"essay"'}, "not 'essay'"),
        ({"count": 0}, "count: should be greater than or equal to 1"),
        ({"topic": '"svm"'}, "Did you mean 'topics'?"),
        ({"without": '"astrology"'}, "no claim has the words 'astrology'"),
        ({"about": '"astrology"'}, "about: no claim has the words 'astrology'"),
        ({"about": '"DBSCAN"', "forms": '"choice"'}, "about 'DBSCAN' need 4 claims, but the bank has 2"),
        ({"partial": 2}, "from 0 to below 1"),
        ({"parts": '["key"]'}, "takes no `parts`"),
    ],
)
def test_a_faulty_table_is_named(school, options, message):
    school.exam(table(**options))
    refusal = " ".join(school.refusal("preview exam.toml").split())
    assert "exam.toml, problem 1" in refusal
    assert message in refusal
