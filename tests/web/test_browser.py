"""Chromium, against the real command."""

import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

import examgen
from examgen.answers import show
from tests.web.screens import faults_of
from tests.web.sites import MIXED, SVM, mailed_links, running, scanned, teacher_link, typed_by

pytestmark = pytest.mark.browser


def assert_usable(page):
    assert faults_of(page) == []


def type_in(page, key):
    for entry in re.findall(r"[^\[\], ]+", key):
        page.keyboard.type(entry)
        page.keyboard.press("Enter")


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_practising(page):
    with running() as server:
        page.goto(server.url)
        assert_usable(page)
        page.get_by_label("Easy").check()
        page.keyboard.press("Enter")
        page.reload()
        expect(page.get_by_label("Easy")).to_be_checked()
        page.get_by_role("button", name="Linear regression").click()
        seed = re.search(r"/easy/(\d+)", page.url)[1]
        ((problem, variant),) = examgen.practice("linear-regression", 1, seed=seed, difficulty="easy").drawn
        assert_usable(page)

        page.get_by_label("Answer to 1c").fill("0,5")
        expect(page.locator("#read-1c")).to_have_text("Read as 0.5")
        page.keyboard.press("Enter")
        expect(page.locator("#part-1c .verdict")).to_contain_text("Wrong")
        for steps in (1, 2):
            page.locator("#part-1a [data-hint]").click()
            expect(page.locator("#part-1a .hints > div")).to_have_count(steps)
        page.get_by_role("link", name="中文").click()
        expect(page.locator("#read-1c")).to_have_text("识别为 0.5")
        page.go_back()
        expect(page.locator("#part-1c .verdict")).to_contain_text("错误")
        expect(page.locator("#part-1a .hints > div")).to_have_count(2)
        page.get_by_role("link", name="English").click()
        expect(page.locator("#next")).to_have_text("Your weakest topic so far: Linear regression")
        expect(page.locator("#part-1c .verdict")).to_contain_text("Wrong")

        page.route("**/mark*", lambda route: route.abort())
        page.get_by_label("Check 1c").click()
        expect(page.locator("#failure")).to_be_in_viewport()
        expect(page.get_by_label("Answer to 1c")).to_be_in_viewport()
        held = []
        page.route("**/mark*", lambda route: held.append(route))
        with page.expect_request("**/mark*"):
            page.get_by_label("Check 1c").click()
        page.get_by_label("1a, row 1, column 1").fill("1")
        expect(page.locator("#read-1a")).not_to_be_empty()
        held.pop().continue_()
        expect(page.locator("#failure")).to_be_empty()
        expect(page.locator("#part-1c .verdict")).to_be_empty()
        page.unroute_all()

        page.get_by_label("1a, row 1, column 1").fill("")
        page.get_by_label("Answer to 1c").fill("")
        for part in problem.parts:
            page.locator(f'[name="{part.id}"]').first.focus()
            type_in(page, show(variant.keys[part.name].value))
        expect(page.locator("#summary")).to_have_text("10 of 10 points. Every part is right.")
        page.get_by_label("1a, row 2, column 1").fill("12345")
        page.get_by_label("Check 1a").click()
        expect(page.locator("#part-1a [aria-invalid]")).to_have_value("12345")
        page.get_by_role("button", name="Show the solution").click()
        expect(page.locator("#solution figure:visible")).to_be_visible()
        assert_usable(page)

        page.get_by_role("link", name="Another one").click()
        expect(page.get_by_label("Answer to 1c")).to_have_value("")
        page.get_by_role("link", name="Topics").click()
        expect(page.locator("[value=linear-regression]")).to_contain_text("1 of 1 solved, 0 without help")


def test_sitting_an_exam_by_keyboard_through_a_reload_and_a_killed_server(page, school):
    keys = school.start(MIXED + SVM, "duration = 60")["s1"]
    saved = page.locator(".saving.saved")
    with running("out") as server:
        page.goto(mailed_links()["s1"])
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        press(page, "Enter")
        expect(page.get_by_role("timer")).to_contain_text(re.compile("59:|1:00:00"))
        assert_usable(page)
        page.get_by_label("1a, row 1, column 1").focus()
        for part in ("1a", "1b", "1c"):
            type_in(page, keys[part])
        page.locator('[name="2"][value="A"]').press("Space")
        expect(page.locator("#read-1c")).to_have_text(f"Read as {keys['1c']}")
        expect(saved).to_be_visible()
        page.reload()
        expect(page.get_by_label("Answer to 1c")).to_have_value(keys["1c"])

    page.get_by_label("1d, row 1, column 1").focus()
    type_in(page, keys["1d"])
    expect(page.locator(".saving.offline")).to_be_visible()
    with running("out", port=server.port):
        expect(saved).to_be_visible()

        page.route("**/save", lambda route: route.abort())
        page.get_by_label("Answer to 3").fill("Typed while offline.")
        page.locator('[name="4c"][value="2"]').check()
        expect(page.locator(".saving.offline")).to_be_visible()
        page.reload()
        expect(page.get_by_label("Answer to 3")).to_have_value("Typed while offline.")
        page.unroute("**/save")

        page.get_by_role("button", name="Check and hand in").press("Enter")
        page.get_by_role("button", name="Hand in", exact=True).press("Enter")
        expect(page.get_by_text("Your answers are handed in")).to_be_visible()
        expect(page.get_by_label("Answer to 1c")).to_be_disabled()
    typed = typed_by(school, "s1")
    assert (typed["3"], typed["4c"]) == ("Typed while offline.", "{2}")
    assert school.scores()["s1"] == 8


def test_a_change_that_comes_too_late_is_shown_as_not_saved(page, school):
    school.start()
    with running("out"):
        page.goto(mailed_links()["s1"])
        page.get_by_label("Answer to 1c").fill("12")
        expect(page.locator("#read-1c")).to_have_text("Read as 12")
        school.exam(top="[online]\ncloses = 2020-01-01")
        school.generate()
        page.get_by_label("Answer to 1c").fill("34")
        expect(page.get_by_role("alert")).to_contain_text("1c: 34")
        expect(page.get_by_label("Answer to 1c")).to_have_value("12")


def test_reviewing_entering_and_releasing(page, school):
    keys = school.start(MIXED)
    crop = BytesIO()
    Image.new("RGB", (600, 120), "white").save(crop, "JPEG")
    scanned(keys["s1"], {"1c": f"?? {keys['s1']['1c']}"}, {"1c": crop.getvalue()})
    scanned(keys["s2"], {"1c": "?? 1"}, {"1c": crop.getvalue()})
    with running("out"):
        page.goto(teacher_link())
        assert teacher_link()[-32:] not in page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.get_by_role("link", name="Marking").click()
        page.get_by_role("link", name="Go on marking").click()
        page.wait_for_load_state()
        assert page.locator(".beside img").evaluate("image => image.naturalWidth") == 600
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        press(page, "a")
        page.keyboard.press("e")
        page.keyboard.type(keys["s2"]["1c"])
        press(page, "Enter")
        page.keyboard.type("s3")
        press(page, "Enter")
        press(page, "f")
        expect(page.get_by_text("Nothing awaits review")).to_be_visible()

        page.get_by_role("link", name="Enter answers").click()
        page.get_by_label("Student's id").fill("s3")
        press(page, "Enter")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for part in ("1a", "1b", "1c", "1d", "1e", "1f", "2"):
            page.keyboard.insert_text(keys["s3"][part])
            page.keyboard.press("Enter")
        expect(page.get_by_text("Sample s3: 12 of 16")).to_be_visible()

        page.get_by_role("link", name="Release").click()
        page.get_by_label("Release all the same").check()  # no one has marked the typed paper's essay
        page.get_by_role("button", name="Release the marks").click()
        expect(page.get_by_text("Papers released: 3")).to_be_visible()
        page.goto(mailed_links()["s1"])
        expect(page.locator(".score")).to_have_text("15 out of 16")
        assert_usable(page)
    assert school.scores() == {"s1": 15, "s2": 16, "s3": 12}


def test_a_typed_formula_is_shown_back_as_mathematics(page, school):
    ridge = 'variables = ["X: matrix n x d", "y: vector n", "lambda"]\nanswer = "(X^T X + lambda I)^-1 X^T y"'
    school.start(
        f'[[problem]]\ntype = "fixed"\ntext = "Give the ridge solution."\n{ridge}\n', "duration = 60"
    )
    with running("out"):
        page.goto(mailed_links()["s1"])
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        press(page, "Enter")
        page.get_by_text("How to type a formula").click()
        page.get_by_label("Answer to 1").fill("<b>x</b>")
        expect(page.locator("#read-1.unreadable")).to_be_visible()
        page.get_by_label("Answer to 1").fill("X'(XX'/n + lambda/n I)^-1 y/n")
        expect(page.locator("#read-1 math mfrac")).to_have_count(3)
        expect(page.locator(".saving.saved")).to_be_visible()
        page.reload()
        expect(page.locator("#read-1 math")).to_contain_text(re.compile("λ|𝜆"))
        assert_usable(page)
