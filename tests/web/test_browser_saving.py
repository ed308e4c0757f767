"""Two devices, two tabs, a lost connection and the teacher's changes, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import examgen
from tests.school import REGRESSION
from tests.web.sites import ESSAY, SVM, mailed_links, running, teacher_link, typed_by

pytestmark = pytest.mark.browser


def cut_off(page):
    page.context.route("**/save", lambda route: route.abort())


def catch_up(page):
    """Spare the test the wait for the page's next request."""
    page.context.unroute("**/save")
    page.evaluate("dispatchEvent(new Event('online'))")


def expect_saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def test_two_devices_and_two_tabs_lose_nothing(device, school):
    school.start(REGRESSION + SVM + ESSAY, ids=["s1"])
    laptop, phone = device(1280), device()
    with running("out") as server:
        link = mailed_links()["s1"]
        for page, cell, tick, essay in (
            (phone, "column 2", "3", "From the phone "),
            (laptop, "column 1", "1", "From the laptop"),
        ):
            page.goto(link)
            if page is phone:
                cut_off(phone)
            page.get_by_label(f"1a, row 1, {cell}").fill(tick)
            page.locator(f'[name="2c"][value="{tick}"]').check()
            page.get_by_label("Answer to 3").fill(essay)
        expect_saved(laptop)
        phone.get_by_role("button", name="Check and hand in").click()
        expect(phone.locator("#failure")).to_contain_text(re.compile("cannot be reached.*cannot go on yet"))
        catch_up(phone)
        expect_saved(phone)
        catch_up(laptop)
        for page in (laptop, phone):
            expect(page.locator("#read-1a")).to_have_text("Read as [[1, 3], [□, □]]")
            expect(page.locator('[name="2c"]:checked')).to_have_count(2)
            expect(page.locator(".conflict .typed")).to_have_text(["From the laptop", "From the phone"])
        expect(phone.get_by_role("link", name="Two devices differ")).to_be_in_viewport()
        phone.get_by_role("button", name="Keep both").click()
        expect_saved(phone)
        catch_up(laptop)
        expect(laptop.get_by_label("Answer to 3")).to_have_value("From the laptop\n\nFrom the phone ")
        expect(laptop.locator(".conflict")).to_have_count(0)

        cut_off(phone)
        phone.get_by_label("Answer to 3").press_sequentially("and more")
        phone.reload()
        tab = phone.context.new_page()
        tab.goto(link)
        server.kill()
        tab.get_by_label("Answer to 1c").fill("42")
        tab.close()
        expect(phone.get_by_label("Answer to 1c")).to_have_value("42")
        expect(phone.locator("#saving")).to_contain_text("Not saved")
    with running("out", port=server.port):
        catch_up(phone)
        expect_saved(phone)
    typed = typed_by(school, "s1")
    assert (typed["1c"], typed["2c"]) == ("42", "{1, 3}")
    assert typed["3"] == "From the laptop\n\nFrom the phone and more"


def test_the_page_follows_the_clock_the_teacher_and_the_release(device, school):
    school.start(top="duration = 1", ids=["s1"])
    page, teacher = device(), device(1280)
    box = page.get_by_label("Answer to 1c")
    with running("out") as server:
        page.clock.install()
        page.goto(mailed_links()["s1"])
        page.get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Check and hand in").click()
        expect(page.get_by_text("This is what the server holds")).to_be_visible()
        expect(page.get_by_role("timer")).to_be_visible()
        page.get_by_role("button", name="Hand in", exact=True).click()
        expect(box).to_be_disabled()

        teacher.goto(teacher_link())
        teacher.get_by_role("link", name="Sample s1").click()
        teacher.get_by_label("Extra minutes").fill("20")
        teacher.get_by_role("button", name="Reopen").click()
        expect(teacher.get_by_role("button", name="Reopen")).to_have_count(0)
        page.clock.fast_forward(10_000)
        expect(box).to_be_enabled()
        expect(page.get_by_role("timer")).to_contain_text(re.compile("^(20|19):"))

        renewed = examgen.links("out", url=server.url, renew=["s1"])["s1"]
        box.fill("12")
        expect(page.locator("#failure")).to_contain_text("Ask your teacher for a new one")
        page.goto(renewed)
        expect(page.locator("#read-1c")).to_have_text("Read as 12")

        cut_off(page)
        box.fill("34")
        page.clock.fast_forward("21:00")
        expect(box).to_be_disabled()
        expect(page.get_by_role("alert")).to_contain_text("1c: 34")
        school.run("release out --cut-off")
        catch_up(page)
        expect(page.locator(".score")).to_be_visible()
        expect(page.get_by_role("alert")).to_contain_text("1c: 34")


def test_what_is_typed_during_a_slow_save_follows_it(page, school):
    school.start(ids=["s1"])
    held = []
    with running("out"):
        page.goto(mailed_links()["s1"])
        page.route("**/save", lambda route: held.append(route), times=1)
        with page.expect_request("**/save"):
            page.get_by_label("Answer to 1c").fill("1")
        page.get_by_label("Answer to 1c").fill("12")
        page.wait_for_timeout(600)  # the next save falls due meanwhile
        held.pop().continue_()
        expect(page.locator("#read-1c")).to_have_text("Read as 12")
        expect_saved(page)
