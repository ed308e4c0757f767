"""The short sweep: every built-in type, and every value of each of its options."""

import pytest

from examgen import problems
from examgen.api.drafting import verify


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
