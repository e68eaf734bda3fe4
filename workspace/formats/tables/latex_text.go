package tables

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"blockfit/analysis"
	"blockfit/workspace/formats/text"
)

var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`, `<`, `\textless{}`, `>`, `\textgreater{}`,
	`|`, `\textbar{}`, `"`, `\texttt{"}`, `&`, `\&`, `%`, `\%`, `$`, `\$`, `#`, `\#`, `_`, `\_`, `{`, `\{`, `}`, `\}`,
	`[`, `{[}`, `*`, `{*}`, // which \\ would take as its argument
	`--`, `-{}-{}`, "`", `\textasciigrave{}`, "\n", " ", "\r", " ")

// latexMath has the Greek letters and the common signs, which LaTeX sets only as mathematics.
var latexMath = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\epsilon`, 'ζ': `\zeta`,
	'η': `\eta`, 'θ': `\theta`, 'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`,
	'ν': `\nu`, 'ξ': `\xi`, 'ο': `o`, 'π': `\pi`, 'ρ': `\rho`, 'ς': `\varsigma`,
	'σ': `\sigma`, 'τ': `\tau`, 'υ': `\upsilon`, 'φ': `\phi`, 'χ': `\chi`, 'ψ': `\psi`,
	'ω': `\omega`, 'Α': `\mathrm{A}`, 'Β': `\mathrm{B}`, 'Γ': `\Gamma`, 'Δ': `\Delta`, 'Ε': `\mathrm{E}`,
	'Ζ': `\mathrm{Z}`, 'Η': `\mathrm{H}`, 'Θ': `\Theta`, 'Ι': `\mathrm{I}`, 'Κ': `\mathrm{K}`, 'Λ': `\Lambda`,
	'Μ': `\mathrm{M}`, 'Ν': `\mathrm{N}`, 'Ξ': `\Xi`, 'Ο': `\mathrm{O}`, 'Π': `\Pi`, 'Ρ': `\mathrm{P}`,
	'Σ': `\Sigma`, 'Τ': `\mathrm{T}`, 'Υ': `\Upsilon`, 'Φ': `\Phi`, 'Χ': `\mathrm{X}`, 'Ψ': `\Psi`,
	'Ω': `\Omega`, 'ϑ': `\vartheta`, 'ϕ': `\phi`, 'ϵ': `\epsilon`, 'ϖ': `\varpi`, 'ϱ': `\varrho`,
	'≤': `\leq`, '≥': `\geq`, '≠': `\neq`, '≈': `\approx`, '∞': `\infty`, '∈': `\in`,
	'∑': `\Sigma`, '√': `\surd`, '∂': `\partial`, '↔': `\leftrightarrow`, '⇒': `\Rightarrow`, '∩': `\cap`,
	'∪': `\cup`, '−': `-`, '∼': `\sim`,
}

// latexAccents are those that Greek letters take.
var latexAccents = map[rune]string{'\u0301': `\acute`, '\u0308': `\ddot`}

// The characters beyond ASCII that pdfLaTeX sets, as found by compiling each. Those of latexT1 need the T1 font encoding.
const (
	latexT1           = "«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›"
	latexBeyondLatin  = "ȘșȚțǍǎǏǐǑǒǓǔḍḥḷṃṅṇṛṣṭ‐‑‒–—―‘’“”†‡•…‰€™←↑→↓"
	latexLacksInLatin = "ĦħĸĿŀŉŦŧſ" // of U+00A0 to U+017F
)

// A LaTeXSpeller writes text so that it compiles, and remembers the first that cannot.
type LaTeXSpeller struct{ unknown string }

// Spell escapes text, and sets its Greek letters and signs as mathematics.
func (speller *LaTeXSpeller) Spell(content string) string {
	var out strings.Builder
	for _, r := range latexEscapes.Replace(content) {
		isLatin := ' ' <= r && r <= '~' || 0xa0 <= r && r <= 0x17f && !strings.ContainsRune(latexLacksInLatin, r)
		switch {
		case unicode.IsControl(r):
			out.WriteByte(' ')
		case strings.ContainsRune(latexT1, r):
			out.WriteString(`{\fontencoding{T1}\selectfont ` + string(r) + `}`)
		case isLatin || strings.ContainsRune(latexBeyondLatin, r):
			out.WriteRune(r)
		case asMath(r) != "":
			out.WriteString(`\ensuremath{` + asMath(r) + `}`)
		default:
			out.WriteRune(r)
			speller.unknown = cmp.Or(speller.unknown, content)
		}
	}
	return out.String()
}

// asMath spells a Greek letter with its accents, or a sign. It returns nothing for any other character.
func asMath(r rune) string {
	if spelled, found := latexMath[r]; found {
		return spelled
	}
	parts := []rune(norm.NFD.String(string(r)))
	spelled := latexMath[parts[0]]
	for _, accent := range parts[1:] {
		if spelled == "" || latexAccents[accent] == "" {
			return ""
		}
		spelled = latexAccents[accent] + "{" + spelled + "}"
	}
	return spelled
}

// Warnings names the first text that pdfLaTeX cannot set, if there was any.
func (speller *LaTeXSpeller) Warnings() (warnings analysis.Warnings) {
	if speller.unknown != "" {
		warnings.Addf(NeedsUnicodeTeX,
			"pdfLaTeX cannot set %s; compile with XeLaTeX or LuaLaTeX, and a font that has its characters",
			text.Quote(speller.unknown))
	}
	return warnings
}
