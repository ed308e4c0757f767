"""Puts the teacher's pages together."""

from flask import Flask

from examgen.web.teacher import (
    access,
    classroom,
    doubts,
    gradebook,
    history,
    relooks,
    review,
    rubric,
    student,
    team,
)
from examgen.web.teacher_link import TeacherKey


def install(app: Flask, key: TeacherKey) -> None:
    modules = classroom, doubts, gradebook, history, relooks, review, rubric, student, team
    access.install(app, key, *(module.pages for module in modules))
