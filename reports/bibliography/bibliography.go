// Package bibliography has the works that reports cite. A sentence cites one by its authors and year, as in "Holm (1979)" or
// "(Aronow et al., 2015)", and [Cited] finds it there.
package bibliography

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"blockfit/reports/internal/seq"
)

// A Work is an article in a journal or, if it has no volume, in proceedings.
type Work struct {
	Authors              string // as BibTeX has them: "Wang, Y. J. and Wong, G. Y."
	Year                 int
	Title                string
	Venue, Volume, Pages string
	DOI                  string // may be empty
}

// Cited returns the works that a text cites, ordered by their authors.
func Cited(text string) []Work {
	return seq.Filter(works, func(w Work) bool {
		return strings.Contains(text, fmt.Sprintf("%s (%d)", w.names(), w.Year)) ||
			strings.Contains(text, fmt.Sprintf("%s, %d", w.names(), w.Year))
	})
}

func (w Work) authors() []string { return strings.Split(w.Authors, " and ") }

func surname(author string) string {
	name, _, _ := strings.Cut(author, ",")
	return name
}

// names are the authors as a citation has them.
func (w Work) names() string {
	surnames := seq.Map(w.authors(), surname)
	if len(surnames) > 2 {
		return surnames[0] + " et al."
	}
	return strings.Join(surnames, " and ")
}

// Reference spells the work for a list, in the parts before and after its venue, which is set in italics.
func (w Work) Reference() (before, after string) {
	authors := w.authors()
	names := authors[len(authors)-1]
	if len(authors) > 1 {
		names = strings.Join(authors[:len(authors)-1], ", ") + " and " + names
	}
	after = strings.TrimSuffix(" "+w.Volume, " ") + ", " + w.Pages + "."
	if w.DOI != "" {
		after += " doi:" + w.DOI
	}
	return fmt.Sprintf("%s (%d). %s. ", names, w.Year, w.Title), after
}

// key is the first author in plain letters, and the year.
func (w Work) key() string {
	name := norm.NFD.String(strings.ToLower(surname(w.Authors)))
	return fmt.Sprint(regexp.MustCompile(`[^a-z]`).ReplaceAllString(name, ""), w.Year)
}

// BibTeX spells the works as the entries of a .bib file, in ASCII.
func BibTeX(cited []Work) string {
	ascii := strings.NewReplacer("–", "--", "à", "{\\`a}")
	return strings.Join(seq.Map(cited, func(w Work) string {
		kind, venue := "article", "journal"
		if w.Volume == "" {
			kind, venue = "inproceedings", "booktitle"
		}
		entry := fmt.Sprintf("@%s{%s,\n", kind, w.key())
		for _, field := range [][2]string{
			{"author", w.Authors}, {"title", "{" + w.Title + "}"}, {venue, w.Venue}, {"year", fmt.Sprint(w.Year)},
			{"volume", w.Volume}, {"pages", w.Pages}, {"doi", w.DOI},
		} {
			if field[1] != "" {
				entry += fmt.Sprintf("  %s = {%s},\n", field[0], ascii.Replace(field[1]))
			}
		}
		return entry + "}\n"
	}), "\n")
}
