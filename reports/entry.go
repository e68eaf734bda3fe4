package reports

import (
	"cmp"
	"slices"
	"strings"

	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// An Entry is a run or a comparison of any kind.
type Entry struct {
	Record
	Title    string
	Kind     string
	Of       string // the network of a run, or the operands of a comparison
	Label    string
	Headline string
	Stale    bool // what it read has since changed, as the caveats say
	Replaced bool // and a newer run has taken its place
	Warnings []string
	// Result fills a section with the result. It is nil if there is none.
	Result func(*document.Section) error

	distinction string // see toldApart
}

// Selection writes the report of some runs and comparisons, which cover the log up to head.
func Selection(entries []Entry, head string) (*document.Section, error) {
	if len(entries) == 1 {
		doc := document.New(entries[0].Title)
		return doc, entries[0].write(doc, head)
	}
	entries = toldApart(entries)
	var networks []string
	for _, e := range entries {
		for _, data := range e.Data {
			if !slices.Contains(networks, data.Network) {
				networks = append(networks, data.Network)
			}
		}
	}
	doc := document.New("Report on " + prose.Series(networks, 4))
	doc.Contents(seq.Map(entries, func(e Entry) document.Span { return document.Link(e.heading(), e.ID) })...)
	for _, e := range entries {
		if err := e.write(doc.KeyedSection(e.ID, e.heading()), ""); err != nil {
			return nil, err
		}
	}
	doc.References()
	auditStatement(doc.Section("Audit"), head)
	return doc, nil
}

// ComparisonTitle heads the comparison of the named runs or partitions.
func ComparisonTitle(names []string) string { return "Comparison of " + prose.Series(names, 3) }

// heading adds the label or the id to the title, which other entries may share.
func (e Entry) heading() string { return e.Title + e.distinction + " (" + cmp.Or(e.Label, e.ID) + ")" }

// write puts the warnings, notes and provenance around the result. If head is given, the entry is the whole document:
// it has the references, and its provenance ends by naming the head.
func (e Entry) write(s *document.Section, head string) error {
	e.retraction(s)
	for _, caveat := range e.Caveats {
		s.Warning(caveat + ".")
	}
	if err := e.Result(s); err != nil {
		return err
	}
	s.EndMethods("The analysis used blockfit " + e.Blockfit + ".")
	for _, warning := range e.Warnings {
		s.Warning(strings.TrimSuffix(warning, ".") + ".")
	}
	e.remarks(s)
	if head != "" {
		s.References()
	}
	s = s.Section("Provenance")
	e.provenance(s)
	if head != "" {
		auditStatement(s, head)
	}
	return nil
}
