"""Which commands are layout, and which are two spellings of one sign.

The reader's tables will not do. They grow with each release, and they merge signs that mean the same to a
proof but not to an author, such as ⊂ and ⊆.
"""


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_SAME = r"""
    \le \leq \leqslant \leqq ≤ ⩽ <= ;; \ge \geq \geqslant \geqq ≥ ⩾ >= ;; \ne \neq ≠ ;; < \lt ;; > \gt
    := \coloneqq \coloneq \colonequals \triangleq ≔ ≜ ;; =: \eqqcolon ;; \equiv ≡ ;; \approx ≈ ;; \sim ∼
    \in ∈ ;; \notin ∉ ;; \subset ⊂ ;; \subseteq ⊆ ;; \preceq \preccurlyeq ;; \succeq \succcurlyeq
    \to \rightarrow \longrightarrow → ;; \gets \leftarrow \longleftarrow ← ;; \mapsto \longmapsto ↦
    \implies \Rightarrow \Longrightarrow ⇒ ⟹ ;; \impliedby \Leftarrow \Longleftarrow ⇐
    \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺ ;; \wedge \land ∧ ;; \vee \lor ∨ ;; \neg \lnot ¬
    \forall ∀ ;; \exists ∃ ;; \cup ∪ ;; \cap ∩ ;; \setminus \smallsetminus \backslash
    - − ;; \pm ± ;; \cdot · ⋅ ;; \times × ;; * \ast ;; \dots \ldots \cdots \dotsc \dotsb \dotsm ... … ⋯
    \infty ∞ ;; \sum ∑ ;; \prod ∏ ;; \int ∫ ;; \partial ∂ ;; \nabla ∇ ;; \top \intercal ;; \ell ℓ ;; : \colon
    | \vert \lvert \rvert \mid ;; \| \Vert \lVert \rVert ‖ ;; \{ \lbrace ;; \} \rbrace ;; [ \lbrack
    \langle ⟨ ;; \rangle ⟩ ;; \frac \dfrac \tfrac \cfrac ;; \binom \dbinom \tbinom ;; \\ \cr \newline
    \hat \widehat ;; \bar \overline ;; \tilde \widetilde ;; \mathbf \boldsymbol \bm \pmb \bf ;; \mathcal \cal
    \mathbb \mathbbm \mathds \Bbb ;; \mathsf \sf ;; \varepsilon ε ;; \epsilon ϵ ;; \varphi φ ;; \phi ϕ
    \mathbb{R} ℝ ;; \mathbb{N} ℕ ;; \mathbb{Z} ℤ ;; \mathbb{E} 𝔼 ;; \mathbb{P} ℙ
    \text{Var} Var ;; \text{Cov} Cov ;; \text{Corr} Corr ;; \emptyset \varnothing ∅ ;; ] \rbrack
"""
_ROWS = [row.split() for line in _SAME.strip().splitlines() for row in line.split(";;")]
USUAL = {spelling: row[0] for row in _ROWS for spelling in row}

LETTERS = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
DECORATIONS = _commands("hat bar tilde vec check dot ddot mathbf mathcal mathbb mathsf mathscr mathfrak")
UPRIGHT = _commands("mathrm operatorname operatornamewithlimits mathit")
TEXTS = _commands("text textrm textnormal textup textit textbf textsf texttt textsc emph mbox hbox")
FUNCTIONS = _commands("ln log exp sin cos tan sinh cosh tanh min max sup inf lim limsup liminf det Pr dim")
BINDERS = _commands("sum prod bigcup bigcap max min sup inf lim limsup liminf")

MIRRORED = {"=": "=", r"\ne": r"\ne", r"\approx": r"\approx", r"\equiv": r"\equiv"} | {
    sign: other
    for pair in (("<", ">"), (r"\le", r"\ge"), (":=", "=:"), (r"\preceq", r"\succeq"))
    for sign, other in (pair, pair[::-1])
}
RELATIONS = frozenset(MIRRORED) | _commands(
    "sim simeq cong doteq asymp propto lesssim gtrsim ll gg prec succ in notin ni subset subseteq subsetneq "
    "supset supseteq supsetneq to gets mapsto perp nmid nleq ngeq downarrow uparrow nearrow searrow "
    "rightsquigarrow leadsto models"
)
CONNECTIVES = _commands("implies impliedby iff")
OPERATIONS = frozenset("+-/*") | _commands("cdot times pm mp cup cap setminus wedge vee circ otimes oplus")
OPENING = frozenset("([{") | _commands("{ langle lfloor lceil")
CLOSING = frozenset(")]}") | _commands("} rangle rfloor rceil")

GAPS = _commands("quad qquad hfill") | {"&"}
SIZES = _commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
# These change only the look of what follows them.
LOOKS = {"~", "$", "\\ ", "\\\n"} | _commands(
    ", ; : ! > / enspace thinspace displaystyle textstyle scriptstyle limits nolimits nonumber notag "
    "qed qedhere small footnotesize scriptsize large Large normalsize allowbreak displaybreak relax strut "
    "pause hline boxed ensuremath mathrel mathbin mathop mathord mathopen mathclose smash lefteqn mathclap "
    "mathllap mathrlap shoveleft shoveright MoveEqLeft mathnormal rm alert mathstrut"
)
# And so do these, with their first argument.
LOOKS_WITH_ARGUMENT = _commands(
    "label tag color textcolor mathcolor phantom hphantom vphantom vspace hspace mspace footnote index "
    "intertext shortintertext eqref ref cref Cref"
)
