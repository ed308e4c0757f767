"""The teacher's link, as folders are added, reordered and dropped."""

from pathlib import Path

import pytest
from werkzeug.test import Client

from examgen.web.server import Server
from tests.web.sites import ESSAY, teacher_link


@pytest.fixture(autouse=True)
def weeks(school):
    for week in "abc":
        school.start(ESSAY, ids=["s1"], folder=week)


def served(folders, *secrets):
    """Give the secret that the server names, and whether each of these signs in."""
    with Server(list(folders), port=0) as server:
        client = Client(server._server.application)
        opens = [
            client.get(f"/teacher/key/{secret}", environ_base={"REMOTE_ADDR": "127.0.0.1"}).status_code == 303
            for secret in secrets
        ]
        assert {teacher_link(folder) for folder in folders} == {server.teacher_link}
        return server.teacher_link[-32:], opens


def test_it_lasts_in_any_order_and_without_the_first_folder():
    first, _ = served("ab")
    for folders in ("ba", "b", "cb", "c"):
        assert served(folders, first, "0" * 32) == (first, [True, False])


def test_folders_that_were_served_apart_keep_both_links_once_they_have_met():
    one, _ = served("a")
    other, opens = served("b", one)
    assert opens == [False]
    for folders in ("ba", "a", "b"):
        assert served(folders, one, other)[1] == [True, True]


def test_deleting_any_one_file_withdraws_it_and_no_folder_brings_it_back():
    old, _ = served("abc")
    Path("b/teacher-link.txt").unlink()
    new, opens = served("ab", old)
    assert opens == [False]
    for folders in ("ca", "c"):
        assert served(folders, old, new) == (new, [False, True])
