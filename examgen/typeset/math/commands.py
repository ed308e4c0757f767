"""The math commands and environments that take arguments, and the other ways in which people write them."""

from examgen.typeset.macros import Macro

FONTS = ("boldsymbol", "mathbf", "mathrm", "mathit", "mathsf", "mathtt", "mathbb", "mathcal", "mathfrak")
ACCENTS = (
    *("hat", "widehat", "bar", "tilde", "widetilde", "vec", "dot", "ddot", "overline", "underline"),
    *("check", "breve", "acute", "grave", "mathring", "overleftarrow", "overrightarrow"),
)
FRACTIONS = ("frac", "dfrac", "tfrac", "binom")
WRAPPERS = (
    *("boxed", "phantom", "vphantom", "underbrace", "overbrace", "cancel", "sqrt"),
    *("xrightarrow", "xleftarrow", "mathop", "mathrel", "mathbin"),
)
ARITY = dict.fromkeys([*FONTS, *ACCENTS, *WRAPPERS], 1) | dict.fromkeys(
    [*FRACTIONS, "overset", "underset"], 2
)
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot", "\u20d7": "vec"}
"""Accents that are typed as a character after their letter."""
INFIXES = (r"\over", r"\choose", r"\atop")


def _each_of(spellings: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in spellings.items() for name in names.split()}


SYNONYMS = _each_of(
    {
        "boldsymbol": "bm pmb symbf mathbfit",
        "mathbf": "bold",
        "mathbb": "mathbbm mathbbmss mathds Bbb mathbbold",
        "mathcal": "mathscr",
        "mathfrak": "frak",
        "mathit": "mathnormal",
        "dfrac": "cfrac",
        "binom": "dbinom tbinom",
        "overset": "stackrel",
        "check": "widecheck",
        "overline": "widebar",
        "underline": "underbar",
        "underbrace": "underbracket",
        "overbrace": "overbracket",
        "phantom": "hphantom",
        "cancel": "bcancel xcancel",
        "not": "centernot",
        "hspace": "mspace",
        "kern": "mkern hskip mskip",
        "": "ensuremath smash mathclap mathllap mathrlap mathord mathopen mathclose mathinner mathpunct lefteqn",
    }
)
SWITCHES = _each_of(
    {
        "displaystyle": "displaystyle",
        "textstyle": "textstyle scriptstyle scriptscriptstyle",
        "mathrm": "rm",
        "mathbf": "bf",
        "mathit": "it mit",
        "mathsf": "sf",
        "mathtt": "tt",
        "mathcal": "cal",
        "boldsymbol": "boldmath",
    }
)
WORDS = _each_of(
    {
        "text": "text textrm textsf texttt textnormal textup textsc textmd mbox hbox",
        "textbf": "textbf",
        "textit": "textit textsl emph",
    }
)
SIZES = {
    name + side: size
    for size, name in enumerate(["big", "Big", "bigg", "Bigg"], 1)
    for side in ("", "l", "r", "m")
}
FONT_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
IGNORED = frozenset(
    "\\" + name
    for name in f"""{FONT_SIZES} nonumber notag nolimits displaylimits allowbreak nobreak middle mathstrut strut
    qedhere relax protect xspace hfill displaybreak allowdisplaybreaks limits - /""".split()
)

FENCES = {
    "pmatrix": ("(", ")"),
    "psmallmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "bsmallmatrix": ("[", "]"),
    "Bmatrix": ("{", "}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"),
    "rcases": ("", "}"),
}
DISPLAYS = "equation displaymath align alignat flalign eqnarray gather multline"
"""The environments that open a formula by themselves."""
ENVIRONMENTS = _each_of(
    {
        "matrix": " ".join([*FENCES, "matrix smallmatrix array subarray"]),
        "aligned": "aligned align split alignat alignedat flalign eqnarray",
        "gathered": "gathered gather equation displaymath multline multlined",
        "cases": "cases dcases",
    }
)

# Each keeps its arguments in order, as `layout.converted` requires.
_REWRITTEN = {
    0: {
        "coloneqq": r"\mathrel{:=}",
        "coloneq": r"\mathrel{:=}",
        "eqqcolon": r"\mathrel{=:}",
        "vcentcolon": ":",
        "liminf": r"\operatorname*{lim inf}",
        "limsup": r"\operatorname*{lim sup}",
        "operatornamewithlimits": r"\operatorname*",
        "llbracket": r"[\![",
        "rrbracket": r"]\!]",
        "Perp": r"\mathrel{\perp\!\!\!\perp}",
        "degree": r"^\circ",
        "qed": r"\quad\square",
        "thinspace": r"\,",
        "medspace": r"\:",
        "thickspace": r"\;",
        "negthinspace": r"\!",
        "space": "~",
        "cr": r"\\",
        "newline": r"\\",
        "hdashline": r"\hline",
        "mleft": r"\left",
        "mright": r"\right",
        "omicron": "o",
        # KaTeX's own names, which are common in Markdown notes.
        **{"sdot": "⋅", "infin": "∞", "isin": "∈", "plusmn": "±", "empty": "∅", "exist": "∃", "sube": "⊆"},
        **{"rarr": "→", "larr": "←", "Rarr": "⇒", "rArr": "⇒", "Lrarr": "⇔", "lang": "⟨", "rang": "⟩"},
        **{
            f"var{name}": rf"\mathit{{\{name}}}"
            for name in ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega")
        },
    },
    1: {
        "label": "",
        "pmod": r"\ (\mathrm{mod}\ #1)",
        "fbox": r"\boxed{\text{#1}}",
        "intertext": r"\\ \text{#1} \\",
        "shortintertext": r"\\ \text{#1} \\",
        "xRightarrow": r"\overset{#1}{\Longrightarrow}",
        "xlongequal": r"\overset{#1}{=}",
    },
    2: {"nicefrac": "{#1}/{#2}", "sfrac": "{#1}/{#2}"},
}
SHORTHANDS = {
    name: Macro(body, parameters)
    for parameters, bodies in _REWRITTEN.items()
    for name, body in bodies.items()
}
SHORTHANDS |= {
    "color": Macro("", 2, ""),
    "textcolor": Macro("{#3}", 3, ""),
    "vspace": Macro("", 1, starred=True),
}
