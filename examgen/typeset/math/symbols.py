"""Every LaTeX symbol that a formula may use, as the character it stands for and the role it plays."""

from typing import Literal, TypeAlias

Role: TypeAlias = Literal[
    "letter", "number", "plain", "binary", "relation", "open", "close", "comma", "large"
]

# Where several commands give one character, the first is the one that LaTeX is given.
_COMMANDS: dict[Role, str] = {
    "letter": """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι
        kappa κ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ
        varphi φ chi χ psi ψ omega ω""",
    "plain": """Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω ell ℓ hbar ℏ
        partial ∂ nabla ∇ infty ∞ forall ∀ exists ∃ nexists ∄ neg ¬ lnot ¬ varnothing ∅ emptyset ∅ top ⊤
        intercal ⊤ bot ⊥ angle ∠ triangle △ square □ Box □ blacksquare ■ checkmark ✓ prime ′ aleph ℵ Re ℜ Im ℑ
        ldots … dots … dotsc … cdots ⋯ dotsb ⋯ vdots ⋮ ddots ⋱ vert | Vert ‖ | ‖ dagger † bigstar ★
        complement ∁ imath ı jmath ȷ wp ℘ ddagger ‡ lozenge ◊ clubsuit ♣ diamondsuit ♢ heartsuit ♡
        spadesuit ♠ sharp ♯ flat ♭ natural ♮ surd √ blacktriangle ▲ triangledown ▽ bigtriangledown ▽
        blacktriangledown ▼ bigtriangleup △ Diamond ◊ bigcirc ◯ hslash ℏ hdots … dotso … dotsm ⋯ dotsi ⋯
        mathellipsis … varkappa ϰ S § pounds £ backslash \\ % % $ $ # # & & _ _""",
    "binary": """times × cdot ⋅ div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ bullet ∙ odot ⊙ oplus ⊕ ominus ⊖ otimes ⊗
        oslash ⊘ circledast ⊛ cup ∪ cap ∩ setminus ∖ wedge ∧ land ∧ vee ∨ lor ∨ diamond ⋄
        sqcup ⊔ sqcap ⊓ uplus ⊎ amalg ⨿ triangleleft ◁ triangleright ▷ boxplus ⊞ boxtimes ⊠ ltimes ⋉ rtimes ⋊
        centerdot ⋅ cdotp ⋅ smallsetminus ∖""",
    "relation": """le ≤ leq ≤ ge ≥ geq ≥ leqslant ⩽ geqslant ⩾ ne ≠ neq ≠ lt < gt > approx ≈ sim ∼ simeq ≃
        cong ≅ equiv ≡ propto ∝ ll ≪ gg ≫ prec ≺ succ ≻ preceq ⪯ succeq ⪰ in ∈ notin ∉ ni ∋ subset ⊂ supset ⊃
        subseteq ⊆ supseteq ⊇ subsetneq ⊊ mid ∣ nmid ∤ parallel ∥ perp ⟂ triangleq ≜ doteq ≐ nleq ≰ ngeq ≱
        nless ≮ ngtr ≯ lesssim ≲ gtrsim ≳ models ⊨ vdash ⊢ therefore ∴ because ∵ to → rightarrow →
        leftarrow ← gets ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ longrightarrow ⟶
        longleftarrow ⟵ longleftrightarrow ⟷ Longrightarrow ⟹ implies ⟹ Longleftarrow ⟸ impliedby ⟸
        Longleftrightarrow ⟺ iff ⟺ mapsto ↦ uparrow ↑ downarrow ↓ nearrow ↗ searrow ↘
        nwarrow ↖ swarrow ↙ Uparrow ⇑ Downarrow ⇓ updownarrow ↕ longmapsto ⟼ hookrightarrow ↪ rightsquigarrow ⇝
        leadsto ⇝ rightleftharpoons ⇌ rightleftarrows ⇄ nrightarrow ↛ nRightarrow ⇏ nLeftrightarrow ⇎ leqq ≦
        geqq ≧ asymp ≍ approxeq ≊ thickapprox ≈ thicksim ∼ backsim ∽ nsim ≁ ncong ≇ nsubseteq ⊈ nsupseteq ⊉
        supsetneq ⊋ sqsubseteq ⊑ preccurlyeq ≼ succcurlyeq ≽ gtrless ≷ lessgtr ≶ lll ⋘ ggg ⋙ vDash ⊨ dashv ⊣
        nparallel ∦ bowtie ⋈ varpropto ∝ owns ∋""",
    "open": "{ { lbrace { lbrack [ langle ⟨ lfloor ⌊ lceil ⌈ lvert | lVert ‖",
    "close": "} } rbrace } rbrack ] rangle ⟩ rfloor ⌋ rceil ⌉ rvert | rVert ‖",
    "comma": "colon :",
    "large": """sum ∑ prod ∏ int ∫ iint ∬ iiint ∭ oint ∮ bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀ bigoplus ⨁
        bigotimes ⨂ bigodot ⨀ bigsqcup ⨆ biguplus ⨄ coprod ∐""",
}
_TYPED: dict[Role, str] = {
    "plain": "|‖",
    "binary": "+−",
    "relation": "=:",
    "open": "([",
    "close": ")]!?",
    "comma": ",;",
}

SYMBOLS: dict[str, tuple[str, Role]] = {
    "\\" + name: (character, role)
    for role, pairs in _COMMANDS.items()
    for name, character in zip(pairs.split()[::2], pairs.split()[1::2], strict=True)
}
COMMAND_OF = {
    character: command for command, (character, _) in reversed(SYMBOLS.items()) if not character.isascii()
} | {"−": "-"}
ROLE_OF = dict(SYMBOLS.values()) | {mark: role for role, marks in _TYPED.items() for mark in marks}
RESPELLED = {"-": "−", "*": "∗", "·": "⋅", "µ": "μ", "∆": "Δ", "–": "−"}
NEGATED = {"=": "≠", "∈": "∉", "≤": "≰", "≥": "≱", "<": "≮", ">": "≯", "∣": "∤", "∼": "≁", "⊆": "⊈"}
DELIMITERS = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉/")

_FUNCTIONS = (
    "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg arg dim ker deg hom"
)
_WITH_LIMITS = "min max lim inf sup det gcd Pr argmin argmax"
FUNCTIONS = {"\\" + name: name in _WITH_LIMITS.split() for name in f"{_FUNCTIONS} {_WITH_LIMITS}".split()}
"""Whether each takes its subscript underneath."""

GAPS = {
    r"\,": 0.17,
    r"\:": 0.22,
    r"\>": 0.22,
    r"\;": 0.28,
    r"\!": -0.17,
    "\\ ": 0.33,
    "\\\n": 0.33,
    "\\\t": 0.33,
    "~": 0.33,
    r"\enspace": 0.5,
    r"\quad": 1.0,
    r"\qquad": 2.0,
}
