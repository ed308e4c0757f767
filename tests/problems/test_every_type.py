"""The short sweep: every built-in type, and every value of each of its options."""

import pytest

from examgen import problems
from examgen.api.drafting import verify
from examgen.errors import ExamgenError
from examgen.exam.exam import exam_of


def settings():
    for name in problems.built_in():
        options = problems.load(name).options
        for option, field in options.model_fields.items():
            for value in options.choices(option):
                if value != field.default:
                    yield pytest.param(name, {option: value}, id=f"{name}/{option}={value}")


@pytest.mark.parametrize("name", problems.built_in())
def test_default_variants_are_sound_and_fairly_marked(name):
    result = verify(name, 40)
    assert result.faults == []
    assert len(result.named_mistakes) >= 2


@pytest.mark.parametrize(("name", "options"), list(settings()))
def test_each_option(name, options):
    assert verify(name, 4, options).faults == []


@pytest.mark.parametrize(
    ("name", "option", "task", "other"),
    [
        ("gradient", {"objective": "ridge"}, "least-squares", "unit"),
        ("kernel-svm", {"kernel": "gaussian"}, "kernel", "dual"),
        ("model-size", {"cell": "gru"}, "rnn", "cnn"),
    ],
)
def test_an_option_of_one_task_chooses_it_and_is_refused_with_another(name, option, task, other):
    assert exam_of(name, option).problems[0].options.task == task
    with pytest.raises(ExamgenError, match=f"is an option of the task '{task}', not of '{other}'"):
        exam_of(name, option | {"task": other})
