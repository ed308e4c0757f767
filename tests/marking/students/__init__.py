"""Students who work from a variant's givens alone, by the routes that textbooks teach.

They import nothing from examgen or the solvers, so that they cannot share a fault with the marker.
Each is a function of the givens, a calculator `k` that rounds what is written down, and the name of a route.
It returns its answers by the name of the part.
"""

from tests.marking.students import algebra, bayes, networks, points, trees
from tests.marking.students.calculator import STUDENTS

__all__ = ["STUDENTS", "algebra", "bayes", "networks", "points", "trees"]
