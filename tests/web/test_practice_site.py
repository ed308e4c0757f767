import re

import pytest

import examgen
from examgen import problems
from examgen.answers import show
from examgen.scores import score_text
from examgen.web.app import practice_app

PROBLEM = "/practice/linear-regression/easy/7"


@pytest.fixture
def client():
    return practice_app().test_client()


def right_answers():
    ((problem, variant),) = examgen.practice("linear-regression", 1, seed=7, difficulty="easy").drawn
    return {part.id: show(variant.keys[part.name].value) for part in problem.parts}


def test_answers_are_marked_at_once(client):
    assert client.post(f"{PROBLEM}/mark", data=right_answers()).json["solved"]
    marked = client.post(f"{PROBLEM}/mark", data=right_answers() | {"1c": "123456", "1f": ""}).json
    assert not marked["solved"]
    assert [marked["marks"][part]["verdict"] for part in ("1a", "1c", "1f")] == ["right", "wrong", "blank"]


def test_a_slip_costs_its_own_points_and_its_cell_is_marked(client):
    chosen = examgen.practice("linear-regression", 1, seed=7, difficulty="easy")
    ((problem, variant),) = chosen.drawn
    (a, b), (c, d) = variant.keys[problem.parts[0].name].value
    marked = client.post(
        f"{PROBLEM}/mark", data=right_answers() | {"1a": [a, b, c, d + 1], "1c": (a * (d + 1) - b * c)}
    ).json
    assert marked["marks"]["1a"]["wrong"] == [3]
    assert marked["marks"]["1c"]["verdict"] == "follow-through"
    lost = problem.parts[0].points / 4
    assert lost % 1 and f">{score_text(3 * lost)} of " in marked["marks"]["1a"]["why"]
    assert marked["summary"].startswith(f"{score_text(10 - lost)} of 10 points. Followed through")
    assert marked["summary"].endswith("(c).")


@pytest.mark.parametrize("name", problems.built_in())
def test_a_first_hint_gives_nothing_away_and_feedback_names_only_what_the_page_shows(client, name):
    address = f"/practice/{name}/standard/1"
    ((problem, variant),) = examgen.practice(name, 1, seed=1, difficulty="standard").drawn
    parts = [part for part in problem.on(variant).parts if not part.kind.by_hand]
    for part in (part for part in parts if part.kind.picked):
        first = client.get(f"{address}/hint/{part.id}").json
        assert first["left"] and "Answer" not in first["html"]
    marks = client.post(f"{address}/mark", data={part.id: "7" for part in parts[1:]}).json["marks"]
    said = re.sub("<.*?>", " ", " ".join(mark["why"] for mark in marks.values()))
    assert not re.search(r"\b1[a-z]\b|the paper|teacher", said)


def test_a_greek_variable_comes_with_how_to_type_it(client):
    page = client.get("/practice/lagrange-dual/easy/1").text
    assert "Type <code>lambda</code> for λ." in page


def test_a_wrong_address_leads_back_to_the_topics(client):
    assert '<a href="/">' in client.get("/no/such/page").text


def test_hints_come_one_step_at_a_time_and_end_with_the_answer(client):
    first = client.get(f"{PROBLEM}/hint/1a?step=0").json
    assert first["left"] > 1
    assert "Answer" not in first["html"]
    assert "Answer" in client.get(f"{PROBLEM}/hint/1a?step={first['left']}").json["html"]
    assert client.get(f"{PROBLEM}/hint/1a?step={first['left'] + 1}").status_code == 404
    assert "<figure" in client.get(f"{PROBLEM}/solution").json["html"]


def test_the_language_changes_the_words_and_not_the_numbers(client):
    assert "线性回归" in client.get("/", headers={"Accept-Language": "zh-CN,zh;q=0.9"}).text
    assert (
        client.post(f"{PROBLEM}/mark?language=zh", data=right_answers())
        .json["summary"]
        .endswith("全部正确。")
    )


@pytest.mark.parametrize("path", ["own.py/easy/1", "fixed/easy/1", "svm/trivial/1", "svm/easy/1?language=xx"])
def test_only_listed_topics_levels_and_languages_are_served(client, path):
    assert client.get(f"/practice/{path}").status_code == 404


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_front_page_offers_every_type(language):
    page = practice_app().test_client().get(f"/?language={language}").text
    assert all(f'value="{name}"' in page for name in problems.built_in())


def test_the_site_offers_just_the_chosen_types_and_they_may_be_ones_own(tmp_path):
    examgen.new_type("own", tmp_path)
    client = practice_app(types=[str(tmp_path / "own.py"), "svm"]).test_client()
    assert client.get("/").text.count('name="topic"') == 2
    page = client.get("/practice?topic=own.py", follow_redirects=True)
    assert "Compute the mean" in page.text
    assert tmp_path.name not in page.text
    assert (
        client.post(f"{page.request.path}/mark", data={"1a": "0"}).json["marks"]["1a"]["verdict"] == "wrong"
    )
    assert client.get(PROBLEM).status_code == 404
    (tmp_path / "own.py").rename(tmp_path / "lone.py")
    with pytest.raises(examgen.ExamgenError, match=r"lone\.md is missing"):
        practice_app(types=[str(tmp_path / "lone.py")])
