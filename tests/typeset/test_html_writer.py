import shutil

import pytest
from playwright.sync_api import sync_playwright

from examgen.figures import Tree
from examgen.text import protect
from examgen.typeset.html_writer import html_page, to_html
from examgen.typeset.markdown import parse
from examgen.typeset.model import Document


def test_users_text_is_escaped_in_prose_math_and_figures():
    tag = "<script>"
    html = to_html(parse(f"{tag} $\\text{{{protect(tag)}}}$\n\n![](tree)", lambda name: Tree(tag)))
    assert tag not in html and html.count("&lt;script&gt;") == 3


@pytest.mark.browser
def test_equals_signs_line_up_and_a_phone_does_not_scroll_sideways(sampler):
    aligned = parse(r"$$\begin{aligned} a + b + c &= 1 \\ d &= 12345 + 6 \end{aligned}$$")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 380, "height": 700})
        page.set_content(html_page(Document([*aligned, *sampler])))
        signs = page.locator("math").first.locator("mo", has_text="=").all()
        first, second = (sign.bounding_box()["x"] for sign in signs)
        assert first == pytest.approx(second, abs=0.5)
        assert page.evaluate("document.documentElement.scrollWidth") == 380
        browser.close()
