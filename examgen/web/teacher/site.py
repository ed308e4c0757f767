"""Puts the teacher's pages together."""

from flask import Flask

from examgen.web.teacher import access, classroom, history, review, student


def install(app: Flask, secret: str) -> None:
    access.install(app, secret, classroom.pages, history.pages, student.pages, review.pages)
