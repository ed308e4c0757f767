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


def install(app: Flask, secret: str) -> None:
    modules = classroom, doubts, gradebook, history, relooks, review, rubric, student, team
    access.install(app, secret, *(module.pages for module in modules))
