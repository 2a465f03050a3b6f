"""The many ways to type one sign, and what kind of sign it is."""


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _table(rows: str) -> dict[str, str]:
    """Each row gives a spelling and then its synonyms."""
    return {other: row.split()[0] for row in rows.strip().splitlines() for other in row.split()}


SYNONYMS = _table(r"""
    \le \leq \leqslant \leqq ≤ ⩽ ≦ <=
    \ge \geq \geqslant \geqq ≥ ⩾ ≧ >=
    \ne \neq ≠
    \mp ∓
    \iint ∬
    < \lt
    > \gt
    := \coloneqq \coloneq \colonequals \triangleq \doteq \defeq \Coloneqq \eqdef ≔ ≜ ≝
    =: \eqqcolon ≕
    \equiv ≡
    \approx \simeq \approxeq \cong ≈ ≃
    \lesssim ≲
    \gtrsim ≳
    \ll ≪
    \gg ≫
    \propto ∝
    \sim \thicksim ∼
    \in ∈
    \notin ∉
    \subseteq \subset \subseteqq ⊂ ⊆
    \supseteq \supset ⊃ ⊇
    \preceq \preccurlyeq ⪯ ≼
    \succeq \succcurlyeq ⪰ ≽
    \to \rightarrow \longrightarrow \rightsquigarrow \leadsto \rightrightarrows → ⟶
    \gets \leftarrow \longleftarrow ←
    \mapsto \longmapsto ↦
    \implies \Rightarrow \Longrightarrow \therefore ⇒ ⟹ ∴
    \impliedby \Leftarrow \Longleftarrow ⇐ ⟸
    \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺
    \wedge \land ∧
    \vee \lor ∨
    \neg \lnot ¬
    \forall ∀
    \exists ∃
    \cup \sqcup \uplus ∪
    \cap ∩
    \bigcup \bigvee \bigsqcup \biguplus ⋃
    \bigcap \bigwedge ⋂
    \setminus \backslash \smallsetminus ∖
    \emptyset \varnothing ∅
    - − –
    \pm ±
    \cdot \cdotp \centerdot · ⋅ ∙
    \times ×
    / \div ÷ ⁄
    * \ast \star ∗ ⋆
    \circ ∘
    \degree °
    \dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots \vdots ... … ⋯
    \infty ∞
    \sum ∑
    \prod ∏
    \int ∫
    \partial ∂
    \nabla ∇
    \top \intercal ⊤
    \perp \bot ⊥ ⟂ ⫫
    \prime ′
    \sqrt √
    : \colon \vcentcolon
    | \vert
    \| \Vert \parallel ‖ ∥
    \mid ∣
    \{ \lbrace
    \} \rbrace
    [ \lbrack \llbracket
    ] \rbrack \rrbracket
    \langle ⟨ 〈
    \rangle ⟩ 〉
    \lfloor ⌊
    \rfloor ⌋
    \lceil ⌈
    \rceil ⌉
    \mod \bmod
    \quad \qquad \hfill
    \\ \cr \newline
    \ell ℓ
    \Gamma \varGamma
    \Delta \varDelta
    \Theta \varTheta
    \Lambda \varLambda
    \Sigma \varSigma
    \Phi \varPhi
    \Psi \varPsi
    \Omega \varOmega
""")

SIDED_BARS = {
    r"\lvert": ("|", "left"),
    r"\rvert": ("|", "right"),
    r"\lVert": (r"\|", "left"),
    r"\rVert": (r"\|", "right"),
}
SIZES = {
    r"\left": "left",
    r"\mleft": "left",
    r"\right": "right",
    r"\mright": "right",
    r"\middle": "middle",
} | {
    rf"\{size}{suffix}": side
    for size in ("big", "Big", "bigg", "Bigg")
    for suffix, side in (("", ""), ("l", "left"), ("r", "right"), ("m", "middle"))
}

GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
LETTERS = GREEK | _commands("ell imath jmath hbar")

ACCENTS = _table(r"""
    \hat \widehat
    \bar \overline \widebar
    \tilde \widetilde
    \vec \overrightarrow
    \check \widecheck
    \dot
    \ddot
    \breve
    \mathring
    \underline
""")
FONTS = _table(r"""
    \mathbf \boldsymbol \bm \pmb \bold \bf \symbf \bfseries
    \mathbb \mathbbm \mathds \Bbb \mathbbold
    \mathcal \cal \mathscr
    \mathfrak \frak
    \mathsf \sf \mathtt \tt
    \mathrm \rm \mathup \sc
    \mathit \it \mathnormal
    \operatorname \operatornamewithlimits
""")
FONT_SWITCHES = _commands("bf bfseries cal sf tt rm it sc")
TEXTS = _commands(
    "text textrm textmd textnormal textup textit textbf textsf texttt textsc textsl emph mbox hbox"
)
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
BINOMIALS = _commands("binom dbinom tbinom")

THIN_SPACES = _commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
# Commands that change nothing of the meaning, each with the number of arguments that go with it.
INVISIBLE = dict.fromkeys(
    _commands(
        "! / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed "
        "small footnotesize scriptsize tiny large Large normalsize allowbreak displaybreak nobreak relax "
        "strut mathstrut negthinspace protect hline centering noindent checkmark blacksquare footnotemark "
        "square Box pause MoveEqLeft negmedspace negthickspace boldmath unskip leavevmode null smallskip"
    ),
    0,
) | {
    **dict.fromkeys(_commands("color phantom hphantom vphantom vspace mspace footnote noalign index"), 1),
    **dict.fromkeys(_commands("stepcounter refstepcounter marginpar marginnote tikzmark"), 1),
    **dict.fromkeys(_commands("addtocounter setcounter rule"), 2),
}
# The commands of beamer, which may say between < and > on which slides their argument shows.
OVERLAYS = _commands("only uncover visible onslide alert structure action")
# Commands that show their last argument, each with the number of arguments before it.
TRANSPARENT = dict.fromkeys(
    _commands(
        "boxed mathlarger mathsmaller mathrel mathbin mathord mathopen mathclose mathpunct mathinner "
        "smash lefteqn mathclap mathllap mathrlap cancel bcancel xcancel shoveleft shoveright Aboxed"
    ),
    0,
) | dict.fromkeys(_commands("textcolor mathcolor cancelto"), 1)

ALIGNMENTS = frozenset(
    {"aligned", "split", "gathered", "multlined", "array", "subarray", "alignedat", "alignat", "IEEEeqnarray"}
    | {
        "align",
        "flalign",
        "equation",
        "eqnarray",
        "gather",
        "multline",
        "displaymath",
        "math",
        "subequations",
    }
)
WITH_COLUMNS = frozenset({"array", "subarray", "alignedat", "alignat", "IEEEeqnarray"})

BUILT_IN = _commands(
    "ln log lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan "
    "min max sup inf lim limsup liminf det Pr arg deg dim gcd ker hom Re Im"
)
OPERATOR_NAMES = {name[1:]: name[1:] for name in BUILT_IN} | _table("""
    Var var
    Cov cov
    Pr Prob
    tr Tr trace Trace
    sign sgn
    argmin
    argmax
    arsinh arcsinh asinh
    arcosh arccosh acosh
    artanh arctanh atanh
    sech
    csch
    erf
    abs
    tilt
""")

# Short names that are typed as bare letters. Those in the second set are products unless a bracket follows.
BARE_NAMES = frozenset({"Reg", "MSE", "UCB", "LCB", "OPT", "ALG", "RSS", "MLE", "error"})
BARE_FUNCTIONS = frozenset({"KL", "TV", "SD", "SE", "Bin", "Ber", "Poi", "Exp", "Geo", "Vol", "Unif"})

INEQUALITIES = frozenset({"<", ">", r"\le", r"\ge"})
EXACT = INEQUALITIES | {"=", r"\ne", r"\equiv"}
DEFINING = frozenset({":=", "=:"})
ROUGH = _commands("approx lesssim gtrsim ll gg propto asymp")
LOEWNER = _commands("preceq succeq prec succ")
BELONGING = _commands("in notin sim subseteq supseteq subsetneq to gets perp")
RELATIONS = EXACT | DEFINING | ROUGH | LOEWNER | BELONGING
CONNECTIVES = {
    r"\iff": "iff",
    r"\implies": "implies",
    r"\impliedby": "impliedby",
    "'iff'": "iff",
    "'implies'": "implies",
}
INTEGRALS = _commands("int iint iiint oint")
TIMES = frozenset({r"\cdot", r"\times", "*"})
UNKNOWN_OPERATIONS = _commands("oplus otimes odot ominus oslash circ bullet triangle mod")
BINARY = TIMES | UNKNOWN_OPERATIONS | {"+", "-", "/"} | _commands("pm mp cup cap setminus wedge vee")
KNOWN_SIGNS = (
    RELATIONS
    | BINARY
    | set(SYNONYMS.values())
    | set(",;.!&?")
    | _commands(r"iiint oint angle dagger ddots # % uparrow downarrow")
) - {r"\sqrt"}

KNOWN_COMMANDS = KNOWN_SIGNS | _commands("over choose end")

# A script on any other sign would be lost, so it is an error.
SCRIPTABLE = (
    RELATIONS
    | set(")]|!")
    | _commands(
        "} | rangle rfloor rceil sum prod int iint iiint oint bigcup bigcap cup cap vee wedge nabla partial "
        "forall exists"
    )
)

# The phrases that give prose its logic. Whatever comes between them is kept as it is.
PHRASES = {
    "for all": r"for (?:all|every|any|each)",
    "at least": r"(?:larger|greater|bigger) than or equal to",
    "at most": r"(?:less|smaller) than or equal to",
    "for some": r"for some",
    "exists": r"there (?:exists?|is|are)",
    "iff": r"if and only if|iff|equivalently",
    "surely": r"a\.\s?s\b\.?|almost surely|(?:with probability|w\.p\.) (?:1|one)(?![\w./-])",
    "with probability": r"with (?:high )?prob(?:ability|\.)|w\.\s?(?:h\.)?p\b\.?",
    "such that": r"such that|s\.\s?t\b\.?|subject to",
    "implies": r"implies(?: that)?|so that|hence|thus|therefore|then",
    "otherwise": r"otherwise|else(?:where)?|o\.w\.|o/w",
    "if": r"if|whenever|when|provided(?: that)?|as long as|assuming",
    "where": r"where|since|because|recall that|using",
    "for": r"for",
    "and": r"and",
    "or": r"or",
    "eventually as": r"eventually as",
    "as": r"as",
}
