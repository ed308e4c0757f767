"""Concept questions in the browser and on the practice site."""

import examgen
from examgen.web.app import practice_app


def test_each_student_s_ticks_are_marked_by_their_own_paper(school, serve):
    school.start('[[problem]]\ntype = "concepts"\ncount = 6\n', "shuffle = true", ("s1", "s2"))
    served = serve()
    for paper in school.json("keys out"):
        browser = served.student(paper["student"])
        assert "This is" not in browser.open()
        parts = [problem["parts"][0] for problem in paper["problems"]]
        browser.save(
            {p["id"]: ["", *p["key"].split(", ")] if p["kind"] == "selection" else p["key"] for p in parts}
        )
    assert set(school.scores().values()) == {6}


def test_the_practice_site_marks_a_claim_and_gives_its_reason():
    client = practice_app(types=["concepts:svm"]).test_client()
    assert "Concept questions: support vector machines" in client.get("/").text
    for seed in range(4):
        ((_, variant),) = examgen.practice("concepts:svm", 1, seed=seed, difficulty="easy").drawn
        address = f"/practice/concepts:svm/easy/{seed}"
        assert "This is" not in client.get(address).text
        assert client.post(f"{address}/mark", data={"1": variant.keys["key"].text.split(", ")}).json["solved"]
        assert "This is" in client.get(f"{address}/solution").json["html"]
