"""Parsing a formula into a tree, and refusing notation that has two readings."""

from examgen.answers.formulas import building
from examgen.answers.formulas.atoms import OPEN
from examgen.answers.formulas.building import E, combined
from examgen.answers.formulas.names import SEVERAL_ARGUMENTS
from examgen.answers.formulas.pieces import KEYWORD
from examgen.answers.formulas.reach import Factor, Joint, check_reach
from examgen.answers.formulas.sums import POWER, Sums
from examgen.answers.reading import MAX_OPERATIONS, Doubt
from solvers.formulas.tree import FUNCTIONS, Node, named, node, number

_TRANSPOSE = r"\^ ?[{(] ?[Tt] ?[})]|\^ ?[Tt](?!an|r\()|\.T|\.?'"


class Parser(Sums):
    def whole(self) -> Node:
        tree = building.listed(self.rows())
        if tree.operation == "indicator" and not self.text.endswith((")", "]", "}")):
            raise Doubt("hedge")  # a bound, where a value was asked for
        return self._finished(tree)

    def relations(self) -> list[Node]:
        """An equation or inequality, or each of a chain."""
        return [self._finished(relation) for relation in self.comparisons()]

    def _finished(self, tree: Node) -> Node:
        self.expect("$")
        level = [tree]
        for _ in range(MAX_OPERATIONS):
            level = [operand for part in level for operand in part.operands]
            if not level or len(level) > MAX_OPERATIONS**2:
                break
        if level:
            raise Doubt("too-deep")
        return tree

    def sum(self) -> Node:
        tree = self.product()
        for _ in range(MAX_OPERATIONS):
            if not (sign := self.takes("[-+]")):
                return tree
            tree = node(sign[0], tree, self.product())
        raise Doubt("too-deep")

    def product(self, index: str | None = None) -> Node:
        """`index` is that of the sum or product whose term this is. Another over the same index ends it."""
        last = self.signed()
        tree, division = last.tree, None
        for _ in range(MAX_OPERATIONS):
            before, spaced = self.at, self.is_spaced
            sign = self.takes(r"\.?[*/⁄]|⊙")
            if (not sign and not self._factor_follows()) or (index is not None and self.repeats(index)):
                self.at = before
                return tree
            may_be_remark = not sign and self.sees(r"\(")
            factor = self.signed()
            if may_be_remark and factor.tree.operation == "indicator":
                raise Doubt("pieces")  # 2x (x > 0) states a domain to some, and is a product to others
            joint = Joint(sign[0][-1].replace("⁄", "/") if sign else "", spaced)
            check_reach(last, division, joint, factor, self._is_array(factor.tree))
            operation = {"/": "/", "⊙": "entrywise"}.get(joint.sign, "*")
            if joint.sign == "*" and self._is_array(tree) and self._is_array(factor.tree):
                operation = "entrywise" if sign and sign[0] == ".*" else "dot"
            is_plain = not self._is_array(tree) and not self._is_array(factor.tree)
            tree = (combined if is_plain else node)(operation, tree, factor.tree)
            last, division = factor, joint if joint.sign == "/" else None
        raise Doubt("too-deep")

    def _is_array(self, tree: Node) -> bool:
        """Whether it may be a vector or matrix, going by its variables."""
        if not self.lexicon.has_arrays or tree.operation in ("entry", "norm", "norm1", "abs", "det", "trace"):
            return False
        if tree.operation == "cases":
            return any(map(self._is_array, tree.operands[::2]))
        known = {"variable": self.lexicon.variables, "member": self.lexicon.families}.get(tree.operation, {})
        if tree.value in known:
            return bool(known[tree.value].shape)
        return tree == Node("constant", value="I") or any(map(self._is_array, tree.operands))

    def _factor_follows(self) -> bool:
        if self.has_conditions and self.sees(KEYWORD):
            return False
        bar = self.sees("[|‖]")
        return bar[0] not in self.bars if bar else bool(self.sees(r"[^\W_]|[(\[{∑∏√∛]|\.\d"))

    def signed(self) -> Factor:
        if not (sign := self.takes("[-+]")):
            return self.power()
        with self.deeper():
            factor = self.signed()
        return (
            factor._replace(tree=combined("negative", factor.tree), is_signed=True)
            if sign[0] == "-"
            else factor
        )

    def power(self, is_exponent: bool = False) -> Factor:
        factor = self.atom()
        for _ in range(MAX_OPERATIONS):
            tree = factor.tree
            may_turn = not is_exponent and (self._is_array(tree) or tree.operation == "array")
            if may_turn and (self.takes(_TRANSPOSE) or self._takes_plain_t()):
                factor = factor._replace(tree=combined("transpose", tree))
            elif may_turn and self.takes(r"\^[{(]?-T(?:(?<=[{(]-T)[})])?"):
                factor = factor._replace(tree=node("transpose", node("^", tree, number(-1))))
            elif factor.form == "group" and self.takes_touching(r"_\+|_\{\+\}"):
                factor = factor._replace(tree=node("relu", tree))
            elif not is_exponent and self.takes("!"):
                factor = factor._replace(tree=node("factorial", tree))
            elif not (is_exponent and self.lexicon.has_arrays and self.sees(_TRANSPOSE)) and self.takes(
                POWER
            ):
                if factor.form == "bare":
                    raise Doubt("brackets")
                exponent = self._exponent()
                raised = node("exp", exponent.tree) if tree == E else node("^", tree, exponent.tree)
                factor = factor._replace(tree=raised, exponent=exponent)
            else:
                return factor
        raise Doubt("too-deep")

    def _takes_plain_t(self) -> bool:
        """XTX, with the T not raised."""
        return bool(self.word() is None and self.takes_touching("T"))

    def _exponent(self) -> Factor:
        with self.deeper():
            if sign := self.takes("[-+]"):
                inner = self._exponent()
                return (
                    inner._replace(tree=node("negative", inner.tree), is_signed=True)
                    if sign[0] == "-"
                    else inner
                )
            return self.power(is_exponent=True)

    def atom(self) -> Factor:
        if tree := self.indicator():
            return Factor(tree, "call")
        if tree := self.number():
            return Factor(tree, "number")
        if self.sees(OPEN):
            return Factor(self.group(), "group")
        if bar := self.takes("[|‖]"):
            return Factor(self.between_bars(bar[0]), "group")
        word = self.word()
        if word is None:
            raise Doubt("words" if self.sees(r"[^\W\d_]") else "syntax")
        self.at = word.end
        match word.role:
            case "variable" | "family":
                return Factor(self.variable(word.meaning), "name")
            case "index":
                return Factor(named(word.meaning), "name")
            case "constant":
                return Factor(Node("constant", value=word.meaning), "name")
            case "mean":
                index = word.meaning.indices[0]
                member = Node("member", (named(index.letter),), word.meaning.name)
                return Factor(building.mean(index.letter, member, index), "name")
            case "delta":
                indices = self.subscript(2) or self.bracketed(True, in_subscript=True)[0]
                return Factor(building.called("delta", indices), "name")
        with self.deeper():
            return self.repeated(word.meaning) if word.role == "repeated" else self._function(word.meaning)

    # Functions

    def _function(self, name: str) -> Factor:
        if name == "frac" or (name == "binomial" and self.sees(r"\{[^,]*?\} ?\{")):
            top, bottom = self._argument_in_latex(), self._argument_in_latex()
            return Factor(node("/" if name == "frac" else name, top, bottom), "call")
        if name == "root":
            degree = self.group()
            return Factor(node("^", self.group(), node("/", building.ONE, degree)), "call")
        base = self._argument_in_latex() if name == "log" and self.takes_touching("_") else None
        power = (
            self._argument_in_latex()
            if name in (*FUNCTIONS, "log", "sech", "sec") and self.takes(r"\^")
            else None
        )
        if power and power.operation != "number":
            raise Doubt("brackets")  # sin^-1 is an inverse function to some, and a reciprocal to others
        is_bare = not self.sees(OPEN)
        if is_bare:
            arguments = [self._bare_argument(name)]
        else:
            arguments = [item for row in self.bracketed(name in SEVERAL_ARGUMENTS) for item in row]
        if name in ("log", "lg"):
            tree = building.logarithm(base or self._base(name, arguments), arguments[0])
        elif name == "mean":
            letter = self.loose_index(arguments[0])
            tree = building.mean(letter, arguments[0], self.range_in(letter, arguments[0]))
        else:
            tree = building.called(name, arguments)
        is_open = is_bare and self.text[self.at - 1] not in ")]}|‖"
        return Factor(node("^", tree, power) if power else tree, "bare" if is_open else "call")

    def _argument_in_latex(self) -> Node:
        """A group, one digit or one name."""
        if digit := self.takes("[0-9]"):
            return number(int(digit[0]))
        return self.atom().tree

    def _base(self, name: str, arguments: list[Node]) -> Node:
        if len(arguments) == 2 and arguments[1].operation == "number" != arguments[0].operation:
            return arguments[1]
        if name == "lg" or self.question.log_base is None or len(arguments) > 1:
            raise Doubt("log-base")
        return E if self.question.log_base == "e" else number(self.question.log_base)

    def _bare_argument(self, name: str) -> Node:
        """`ln 2πσ^2` takes all that touches. A root takes one thing, as it is drawn over one thing."""
        if name in ("sqrt", "cbrt"):
            return self.atom().tree
        first = self.power()
        tree = first.tree
        while first.form in ("name", "number") and not self.is_spaced and (word := self.word()):
            if word.role not in ("variable", "family", "constant"):
                break
            tree = node("*", tree, self.power().tree)
        return tree
