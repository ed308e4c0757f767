"""Behind nginx with the manual's own configuration, and in Firefox."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPSConnection
from pathlib import Path
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.web.firefox import firefox
from tests.web.screens import LAYOUT_FAULTS, faults_of
from tests.web.sites import MIXED, mailed_links, running, teacher_link, typed_by

pytestmark = pytest.mark.browser
MANUAL = Path(__file__).parents[2] / "docs/server.md"
BRACKET_AND_MATRIX = """() => {
  const matrix = document.querySelector("math mo + mrow > mtable");
  return [matrix.parentNode.previousSibling, matrix].map((one) => one.getBoundingClientRect().height);
}"""
ONE_WRONG_LINK = "from examgen.web import guards; guards.WRONG_LINKS_PER_ADDRESS = 1"


@contextmanager
def nginx(port, upstream):
    """Only the ports and the files' places differ from the manual."""
    here = Path.cwd()
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{upstream}")
    site = re.sub("/etc/ssl|/var/log/nginx", str(here), site)
    folders = "".join(
        f"{name}_temp_path {here}/{name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    Path("nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} {site} }}"
    )
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    subprocess.run(["openssl", *certificate.split(), "-keyout", "exams.key", "-out", "exams.pem"], check=True)
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    with subprocess.Popen([program, "-p", here, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def status_from(address, port, path):
    """Ask from another address of this computer's loopback."""
    trusting = ssl.create_default_context(cafile="exams.pem")
    trusting.check_hostname = False
    with closing(
        HTTPSConnection("127.0.0.1", port, source_address=(address, 0), context=trusting)
    ) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


def test_a_student_and_the_teacher_through_https_under_a_path(device, school):
    right = school.start(MIXED, ids=["s1"])["s1"]
    Image.frombytes("L", (1200, 1200), Random(0).randbytes(1200**2)).save("working.png")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    student, teacher = device(ignore_https_errors=True), device(1280, ignore_https_errors=True)
    with (
        running("out", "--url", f"https://127.0.0.1:{port}/ml", before=ONE_WRONG_LINK) as server,
        nginx(port, server.port),
    ):
        student.goto(mailed_links()["s1"])
        student.get_by_label("Answer to 1c").fill(right["1c"])
        student.get_by_role("link", name="photos of your working").click()
        student.get_by_label("Photos or a PDF").set_input_files("working.png")
        expect(student.get_by_alt_text("Page 1")).to_have_js_property("naturalWidth", 1200)
        assert faults_of(student) == []
        student.get_by_role("link", name="Back to the paper").click()
        student.get_by_role("button", name="Check and hand in").click()
        student.get_by_role("button", name="Hand in", exact=True).click()
        expect(student.get_by_text("Your answers are handed in")).to_be_visible()

        teacher.goto(teacher_link())
        teacher.get_by_role("link", name="Release").click()
        teacher.get_by_label("Release all the same").check()
        teacher.get_by_role("button", name="Release the marks").click()
        expect(teacher.get_by_text("Papers released: 1")).to_be_visible()
        student.reload()
        expect(student.locator(".score")).to_be_visible()
        assert faults_of(student) == []
        teacher.get_by_role("button", name="Sign out").click()
        expect(teacher.get_by_text("Open the private link")).to_be_visible()
        senders = ("127.0.0.1", "127.0.0.1", "127.0.0.2")
        assert [status_from(address, port, "/ml/s/mistyped") for address in senders] == [404, 429, 404]
    assert typed_by(school, "s1")["1c"] == right["1c"]


def test_an_exam_in_firefox(school):
    right = school.start('[[problem]]\ntype = "matrix-inverse"\n' + MIXED, "duration = 60", ids=["s1"])["s1"]
    with running("out"), firefox() as browser:
        browser.do("Navigate", url=mailed_links()["s1"])
        browser.click("button.primary")
        browser.type('[name="2c"]', right["2c"])
        browser.type("textarea", "Too flexible.")
        browser.find("#read-2c.read")
        assert browser.evaluate(LAYOUT_FAULTS) == []
        bracket, matrix = browser.evaluate(BRACKET_AND_MATRIX)
        assert bracket > 0.8 * matrix > 30
        browser.click("[name=check]")
        browser.click('[action$="hand-in"] button')
        browser.find("fieldset:disabled")
    typed = typed_by(school, "s1")
    assert (typed["2c"], typed["4"]) == (right["2c"], "Too flexible.")
