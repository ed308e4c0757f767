import logging
import re

import pytest

from examgen.sections import BUILT_IN, read_sections, template_files
from examgen.web import guards
from examgen.web.server import hide_tokens
from tests.web.sites import JSON, typed_by


@pytest.fixture
def site(school, serve):
    school.start()
    return serve()


def test_every_teachers_page_needs_the_secret_and_every_form_its_token(site):
    student = site.student("s1")
    student.open()
    assert student.client.get(f"/teacher/key/{student.link[-32:]}").status_code == 404
    rules = [rule for rule in site.app.url_map.iter_rules() if rule.endpoint.startswith("teacher.")]
    assert len(rules) > 10
    for rule in rules:
        path, method = (
            rule.rule.replace("<int:number>", str(site.numbers[0])),
            "POST" if "POST" in rule.methods else "GET",
        )
        assert student.client.open(path, method=method).status_code == 403
        if method == "POST":
            assert site.teacher.post(path, data={"form_token": "stale"}).status_code == 403


def test_a_teachers_form_outlives_a_restart_and_a_cookie_does_not_outlive_signing_out(school, site, serve):
    token = re.search(r'name="form_token" value="(.+?)"', site.page(""))[1]
    name = site.app.config["SESSION_COOKIE_NAME"]

    def after_restart():
        client = serve().app.test_client()
        client.set_cookie(name, site.teacher.get_cookie(name).value)
        return client

    restarted, other = after_restart(), serve()
    restarted.post(f"{site.base}/enter", data={"form_token": token, "student": "s1", "1c": "7"})
    assert typed_by(school, "s1")["1c"] == "7"
    restarted.post("/teacher/sign-out", data={"form_token": token})
    assert site.teacher.get(site.base).status_code == after_restart().get(site.base).status_code == 403
    assert other.teacher.get(site.base).status_code == 200


def test_a_server_with_an_exam_offers_no_practice(site):
    client = site.app.test_client()
    assert client.get("/practice?topic=svm").status_code == 404
    assert client.get("/practice/svm/easy/1/solution").status_code == 404
    assert "private link" in client.get("/").text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "null", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_forms_from_other_sites_are_refused(site, headers, status):
    assert site.student("s1").save({"1c": "1"}, headers=JSON | headers).status_code == status


def test_pages_send_no_referrer_are_not_cached_and_load_nothing_from_elsewhere(site):
    student = site.student("s1")
    response = student.client.get(student.link)
    assert response.headers["Referrer-Policy"] == "no-referrer"
    assert response.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert all(address[0] in "/#" for address in re.findall(r'(?:src|href|action)="(.*?)"', response.text))


def test_a_fault_shows_and_logs_no_token_and_no_cause(site, monkeypatch, caplog):
    student = site.student("s1")
    monkeypatch.setattr("examgen.web.student.previews", lambda *_: {}["the key is 42"])
    monkeypatch.setattr(logging.getLogger("examgen.web.app"), "filters", [hide_tokens])
    response = student.client.get(student.link)
    assert response.status_code == 500
    assert "the key is" not in response.text
    assert "Exception on /s/…" in caplog.text
    assert student.link[-32:] not in caplog.text


def test_oversized_answers_are_refused_whole(school, site):
    student = site.student("s1")
    student.save({"1c": "1"})
    for length in (20_001, guards.LARGEST_REQUEST):
        assert student.save({"1c": "2", "1f": "9" * length}).status_code == 413
    assert typed_by(school, "s1")["1c"] == "1"


def test_limits_fall_on_the_sender_and_not_on_the_room(site, monkeypatch):
    busy, neighbour = site.student("s1"), site.student("s2")
    site.app.extensions["links"].most = site.app.extensions["wrong_links"].most = 3
    assert [busy.save({}).status_code for _ in range(3)] == [200, 200, 429]
    assert [busy.client.get("/s/mistyped").status_code for _ in range(4)] == [404, 404, 404, 429]
    assert neighbour.save({}).status_code == 200
    later = guards.time.monotonic() + 61
    monkeypatch.setattr(guards.time, "monotonic", lambda: later)
    assert busy.save({}).status_code == 200


def test_both_languages_have_all_the_interface_text():
    english, chinese = (
        {one.heading for path in template_files("pages/web", code) for one in read_sections(path)}
        for code in ("en", "zh")
    )
    assert english == chinese
    pages = "".join(path.read_text(encoding="utf-8") for path in (BUILT_IN / "web").rglob("*.html"))
    used = set(re.findall(r"""\bt\(["']([a-z ]+)["'][,)]""", pages))
    assert len(used) > 50
    assert used <= {heading.partition("(")[0] for heading in english}
