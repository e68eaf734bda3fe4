package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// A Project is everything in a workspace that has not been retracted. Its lists run from the oldest.
type Project struct {
	Networks          []Network
	Runs, Comparisons []Entry
	Retracted         int
	Head              string // the hash of the last entry of the log
}

// A Network is a name with its versions, of which the last is the current one.
type Network struct {
	Name               string
	Nodes, Edges       int
	Directed, Weighted bool
	Attributes         []string
	Pending            []string // what an update would change in it
	Versions           []Record
}

// The most runs and comparisons that a project's document shows in full. The rest have a row in an index.
const (
	featuredRuns        = 12
	featuredComparisons = 6
)

// Document writes the report of the project.
func (p Project) Document() (*document.Section, error) {
	names := seq.Map(p.Networks, func(n Network) string { return n.Name })
	doc := document.New("Project report: " + prose.Series(names, 4))
	networks := document.Count(len(p.Networks), "network")
	runs := document.Count(len(p.Runs), "run")
	comparisons := document.Count(len(p.Comparisons), "comparison")
	text := fmt.Sprintf("The project has %s, %s and %s.", networks, runs, comparisons)
	if p.Retracted > 0 {
		text += fmt.Sprintf(" It leaves out %s.", document.Count(p.Retracted, "retracted run"))
	}
	doc.Textf("%s", text)
	p.Runs, p.Comparisons = toldApart(p.Runs), toldApart(p.Comparisons)
	inFull := featured(p.Runs, featuredRuns)
	p.networks(doc.Section("Networks"), inFull)
	if err := entries(doc, "Runs", p.Runs, inFull, runIndex); err != nil {
		return nil, err
	}
	inFull = featured(p.Comparisons, featuredComparisons)
	if err := entries(doc, "Comparisons", p.Comparisons, inFull, comparisonIndex); err != nil {
		return nil, err
	}
	doc.References()
	p.audit(doc.Section("Audit appendix"))
	return doc, nil
}

// networks lists the networks, each with its runs. Those that are shown in full are links.
func (p Project) networks(s *document.Section, inFull map[string]bool) {
	runs := map[string][]Entry{}
	for _, run := range p.Runs {
		runs[run.Of] = append(runs[run.Of], run)
	}
	key := func(n Network) string { return "network " + n.Versions[0].ID }
	columns := []string{"Network", "Nodes", "Edges", "Directed", "Weighted", "Attributes", "Runs"}
	s.Index(table.Of(p.Networks, columns, func(n Network) []table.Value {
		return []table.Value{
			table.Text(n.Name), table.Integer(n.Nodes), table.Integer(n.Edges),
			table.Boolean(n.Directed), table.Boolean(n.Weighted),
			table.Text(prose.Series(n.Attributes, prose.MostNamed)), table.Integer(len(runs[n.Name])),
		}
	}), seq.Map(p.Networks, key))
	for _, n := range p.Networks {
		section := s.KeyedSection(key(n), n.Name)
		if own := runs[n.Name]; len(own) > 0 && len(p.Networks) > 1 {
			section.Index(ownRunIndex(own), seq.Map(own, func(e Entry) string { return keyIf(inFull[e.ID], e) }))
		}
		n.history(section)
	}
}

func (n Network) history(s *document.Section) {
	current := n.Versions[len(n.Versions)-1]
	if len(n.Pending) > 0 {
		s.Warning(fmt.Sprintf("what %s is made from has changed (%s), and `blockfit update` makes it again.",
			n.Name, strings.Join(n.Pending, ", ")))
	}
	current.remarks(s)
	listed := map[Source]bool{}
	for k, v := range n.Versions {
		lead := "Version "
		if k > 0 && v.ID == current.ID {
			lead = "The current version, "
		}
		made := fmt.Sprintf(", made at %s:", spellMinute(v.Time))
		s.Paragraph(document.Plain(lead), document.Code(v.ID), document.Plain(made))
		s.Code(canvas.Printable(v.Command))
		items := [][]document.Span{{document.Plain("Hash of the nodes and edges: "), document.Code(v.Data[0].Hash)}}
		if v.ID == current.ID {
			items = append(items, seq.Map(v.Slices, Slice.spans)...)
		}
		for _, source := range v.Sources {
			if !listed[source] {
				listed[source] = true
				items = append(items, source.spans())
			}
		}
		s.Items(items...)
	}
}

// MostInFull is at most how many results the document writes out.
func (p Project) MostInFull() int {
	return min(len(p.Runs), featuredRuns) + min(len(p.Comparisons), featuredComparisons)
}

// featured picks the entries to show in full: first those with notes, then the newest of each kind on
// each network, then those with labels, and among equals the newest. The slices of one network take turns with other networks.
func featured(all []Entry, limit int) map[string]bool {
	newest := map[[2]string]string{}
	all = seq.Filter(all, func(e Entry) bool { return e.Result != nil && !e.Replaced })
	for _, e := range all {
		newest[[2]string{e.Kind, e.Of}] = e.ID
	}
	const noted, newestOfKind, labelled, other = 0, 1, 2, 3
	rank := func(e Entry) int {
		switch {
		case len(e.Notes) > 0:
			return noted
		case newest[[2]string{e.Kind, e.Of}] == e.ID:
			return newestOfKind
		case e.Label != "":
			return labelled
		}
		return other
	}
	slices.Reverse(all)
	turn, taken := map[string]int{}, map[[2]string]int{}
	for _, e := range seq.Filter(all, func(e Entry) bool { return rank(e) == newestOfKind }) {
		whole, _, _ := strings.Cut(e.Of, "/")
		turn[e.ID] = taken[[2]string{e.Kind, whole}]
		taken[[2]string{e.Kind, whole}]++
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Or(rank(a)-rank(b), turn[a.ID]-turn[b.ID]) })
	chosen := map[string]bool{}
	for _, e := range all[:min(limit, len(all))] {
		// In a large project the other entries are left out even if there is room, since they are usually a parameter sweep.
		chosen[e.ID] = len(all) <= limit || rank(e) != other
	}
	return chosen
}

// entries writes an index of runs or comparisons, and then the featured ones.
func entries(doc *document.Section, title string, all []Entry, featured map[string]bool, index func([]Entry) table.Table) error {
	if len(all) == 0 {
		return nil
	}
	s := doc.Section(title)
	keys := make([]string, len(all))
	var notes [][]document.Span
	omitted := false
	for k, e := range all {
		if !featured[e.ID] {
			omitted = omitted || e.Result != nil
			notes = append(notes, seq.Map(e.Notes, func(n Note) []document.Span { return n.spans(document.Code(e.ID)) })...)
			continue
		}
		keys[k] = e.ID
		if err := e.write(s.KeyedSection(e.ID, e.heading()), ""); err != nil {
			return err
		}
	}
	if omitted {
		s.Paragraph(document.Plain("Those whose ids are links are shown in full below; they are picked by having notes, "+
			"being the newest of their kind, or "+
			"having labels. "), document.Code("blockfit report ID"), document.Plain(" shows any other."))
	}
	s.Index(index(all), keys)
	if slices.ContainsFunc(all, func(e Entry) bool { return e.Result == nil }) {
		s.Paragraph(document.Plain("Where one has no result, "), document.Code("blockfit show ID"), document.Plain(" says why."))
	}
	if notes != nil {
		s.Textf("Notes on those that are not shown in full:")
		s.Items(notes...)
	}
	return nil
}

// standing says so if the entry no longer holds.
func (e Entry) standing() string {
	switch {
	case e.Replaced:
		return " (replaced by a newer run)"
	case e.Stale:
		return " (data since changed)"
	}
	return ""
}

func runIndex(runs []Entry) table.Table {
	return table.Of(runs, []string{"Run", "Label", "Model", "Network", "Result", "Date"}, func(e Entry) []table.Value {
		return seq.Map([]string{e.ID, e.Label, KindName(e.Kind), e.Of + e.standing(), e.Headline, spellDay(e.Time)}, table.Text)
	})
}

// ownRunIndex lists the runs of one network.
func ownRunIndex(runs []Entry) table.Table {
	return table.Of(runs, []string{"Its runs", "Model", "Result"}, func(e Entry) []table.Value {
		model := strings.TrimSuffix(e.Title, " of "+e.Of) + e.distinction + e.standing()
		return seq.Map([]string{cmp.Or(e.Label, e.ID), model, e.Headline}, table.Text)
	})
}

// keyIf returns the key of the entry's section, if it has one.
func keyIf(shown bool, e Entry) string {
	if !shown {
		return ""
	}
	return e.ID
}

func comparisonIndex(comparisons []Entry) table.Table {
	return table.Of(comparisons, []string{"Comparison", "Kind", "Of", "Date"}, func(e Entry) []table.Value {
		return seq.Map([]string{e.ID, KindName(e.Kind), e.Of + e.standing(), spellDay(e.Time)}, table.Text)
	})
}

func (p Project) audit(s *document.Section) {
	auditStatement(s, p.Head)
	var script []string
	for _, e := range slices.Concat(p.Runs, p.Comparisons) {
		if e.Result != nil {
			script = append(script, "# "+canvas.Printable(e.Command), canvas.Printable(e.recompute()))
		}
	}
	if script != nil {
		s.Textf("Each of these commands computes a result again from what the workspace stores. " +
			"The comment above it is the command that first made the result.")
		s.Code(strings.Join(script, "\n"))
	}
}
