"""The commands that a formula in prose may use. Each sets mathematics, and can do nothing else.

None reads or writes a file, defines anything, or makes the name of a command out of its argument.
"""

_SYMBOLS = """
acute aleph alpha amalg And angle approx Arrowvert arrowvert ast asymp backslash bar beta bigcap bigcirc
bigcup bigodot bigoplus bigotimes bigsqcup bigtriangledown bigtriangleup biguplus bigvee bigwedge bot bowtie
bracevert breve bullet cap cdot cdotp cdots check chi circ clubsuit colon cong coprod cup dag dagger dashv
ddag ddagger ddddot dddot ddot ddots Delta delta diamond diamondsuit div dot doteq dots dotsb dotsc dotsi
dotsm dotso Downarrow downarrow ell emptyset epsilon equiv eta exists flat forall frown Gamma gamma ge geq
gets gg grave hat hbar heartsuit hookleftarrow hookrightarrow idotsint iff iiiint iiint iint Im imath
impliedby implies in infty int iota jmath joinrel kappa Lambda lambda land langle lbrace lbrack lceil ldotp
ldots le Leftarrow leftarrow leftharpoondown leftharpoonup Leftrightarrow leftrightarrow leq lfloor lgroup ll
lmoustache lnot Longleftarrow longleftarrow Longleftrightarrow longleftrightarrow longmapsto Longrightarrow
longrightarrow lor lVert lvert mapsto mathdollar mathparagraph mathring mathsection mid models mp mu nabla
natural ne nearrow neg neq ni not notin nu nwarrow odot oint Omega omega ominus oplus oslash otimes owns P
parallel partial perp Phi phi Pi pi pm pounds prec preceq prime prod propto Psi psi rangle rbrace rbrack rceil
Re Relbar relbar rfloor rgroup rho Rightarrow rightarrow rightharpoondown rightharpoonup rightleftharpoons
rmoustache rVert rvert S searrow setminus sharp Sigma sigma sim simeq smallint smile spadesuit sqcap sqcup
sqsubseteq sqsupseteq star subset subseteq succ succeq sum supset supseteq surd swarrow tau Theta theta tilde
times to top triangle triangleleft triangleright Uparrow uparrow Updownarrow updownarrow uplus Upsilon upsilon
varbigtriangledown varbigtriangleup varDelta varepsilon varGamma varLambda varOmega varPhi varphi varPi varpi
varPsi varrho varSigma varsigma varTheta vartheta varUpsilon varXi vdash vdots vec vee Vert vert wedge widehat
widetilde wp wr Xi xi zeta
"""
_AMS_SYMBOLS = """
approxeq backepsilon backprime backsim backsimeq barwedge Bbbk because beth between bigstar blacklozenge
blacksquare blacktriangle blacktriangledown blacktriangleleft blacktriangleright Box boxdot boxminus boxplus
boxtimes Bumpeq bumpeq Cap centerdot checkmark circeq circlearrowleft circlearrowright circledast circledcirc
circleddash circledS complement Cup curlyeqprec curlyeqsucc curlyvee curlywedge curvearrowleft curvearrowright
daleth dashleftarrow dashrightarrow diagdown diagup Diamond digamma divideontimes Doteq doteqdot dotplus
doublebarwedge doublecap doublecup downdownarrows downharpoonleft downharpoonright eqcirc eqsim eqslantgtr
eqslantless eth fallingdotseq Finv Game geqq geqslant ggg gggtr gimel gnapprox gneq gneqq gnsim gtrapprox
gtrdot gtreqless gtreqqless gtrless gtrsim gvertneqq hslash intercal Join leadsto leftarrowtail leftleftarrows
leftrightarrows leftrightharpoons leftrightsquigarrow leftthreetimes leqq leqslant lessapprox lessdot
lesseqgtr lesseqqgtr lessgtr lesssim lhd llcorner Lleftarrow lll llless lnapprox lneq lneqq lnsim
looparrowleft looparrowright lozenge lrcorner Lsh ltimes lvertneqq measuredangle mho multimap ncong nexists
ngeq ngeqq ngeqslant ngtr nLeftarrow nleftarrow nLeftrightarrow nleftrightarrow nleq nleqq nleqslant nless
nmid nparallel nprec npreceq nRightarrow nrightarrow nshortmid nshortparallel nsim nsubseteq nsubseteqq nsucc
nsucceq nsupseteq nsupseteqq ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq nVDash nVdash
nvDash nvdash pitchfork precapprox preccurlyeq precnapprox precneqq precnsim precsim restriction rhd
rightarrowtail rightleftarrows rightrightarrows rightsquigarrow rightthreetimes risingdotseq Rrightarrow Rsh
rtimes shortmid shortparallel smallfrown smallsetminus smallsmile sphericalangle sqsubset sqsupset square
Subset subseteqq subsetneq subsetneqq succapprox succcurlyeq succnapprox succneqq succnsim succsim Supset
supseteqq supsetneq supsetneqq therefore thickapprox thicksim triangledown trianglelefteq triangleq
trianglerighteq twoheadleftarrow twoheadrightarrow ulcorner unlhd unrhd upharpoonleft upharpoonright
upuparrows urcorner varkappa varnothing varpropto varsubsetneq varsubsetneqq varsupsetneq varsupsetneqq
vartriangle vartriangleleft vartriangleright Vdash vDash veebar Vvdash
"""
_OPERATORS = """
arccos arcsin arctan arg bmod cos cosh cot coth csc deg det dim exp gcd hom inf injlim ker lg lim liminf
limsup ln log max min mod operatorname pmod pod Pr projlim sec sin sinh sup tan tanh varinjlim varliminf
varlimsup varprojlim
"""
_CONSTRUCTIONS = """
atop binom boxed brace brack cfrac choose dbinom dfrac frac genfrac over overbrace overleftarrow
overleftrightarrow overline overrightarrow overset sideset sqrt stackrel substack tbinom tfrac underbrace
underleftarrow underleftrightarrow underline underrightarrow underset xleftarrow xrightarrow left middle right
big bigl bigm bigr Big Bigl Bigm Bigr bigg biggl biggm biggr Bigg Biggl Biggm Biggr hline
"""
_STYLES = """
bf boldsymbol cal displaystyle emph ensuremath it mathbb mathbf mathcal mathfrak mathit mathnormal mathrm
mathsf mathtt mbox pmb rm scriptscriptstyle scriptstyle sf text textbf textit textnormal textrm textsc textsf
textsl textstyle texttt textup tt
"""
_SPACING = """
allowbreak displaylimits enspace hphantom hspace limits mathbin mathclose mathinner mathop mathopen mathord
mathpunct mathrel mathstrut medspace mkern mspace negmedspace negthickspace negthinspace nobreak nolimits
phantom qquad quad smash thickspace thinspace vphantom
"""
# These need a package in the lecturer's own preamble.
_OF_PACKAGES = """
bm cancel coloneq coloneqq eqqcolon llbracket mathbbm mathclap mathds mathllap mathrlap mathscr nicefrac
rrbracket sfrac
"""
# The lecturer's macros may be made of these too.
_IN_MACROS = """
color delimsize else fi hbox IfBooleanF IfBooleanT IfBooleanTF ifmmode IfNoValueF IfNoValueT IfNoValueTF
IfValueF IfValueT IfValueTF kern llap mathchoice mathpalette nonscript normalfont protect raisebox relax rlap
textcolor xspace
"""


def _commands(*lists: str) -> frozenset[str]:
    return frozenset("\\" + name for names in lists for name in names.split())


STANDARD = _commands(_SYMBOLS, _AMS_SYMBOLS, _OPERATORS, _CONSTRUCTIONS, _STYLES, _SPACING)
COMMANDS = STANDARD | _commands(_OF_PACKAGES) | {"\\" + sign for sign in "\\{}|,:;>! #$%&_/'`^\"~=."}
IN_MACROS = _commands(_IN_MACROS)
ENVIRONMENTS = frozenset(
    {f"{brackets}matrix" for brackets in ("", "p", "b", "B", "v", "V", "small")}
    | {"aligned", "alignedat", "array", "cases", "dcases", "gathered", "subarray"}
)
