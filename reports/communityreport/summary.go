// Package communityreport presents searches for a partition of high modularity.
package communityreport

import (
	"fmt"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

const rewiringsOption analysis.Option = "rewirings"

// Options are those of a search, with its null model as the user named it: degree, uniform or run:RUN.
type Options struct {
	community.Options
	NullName string
}

// Headline gives the number of communities and their modularity.
func Headline(r *community.Result) string {
	return fmt.Sprintf("%s, modularity %.4f", parts(r), r.Modularity)
}

// parts counts the communities, apart from the nodes that are alone. A slice of a network has many of those.
func parts(r *community.Result) string {
	shared := slices.IndexFunc(r.Communities, func(c community.Community) bool { return c.Size == 1 })
	if shared < 0 {
		return document.Count(r.Blocks, noun(r))
	}
	return document.Count(shared, noun(r)) + " and " + document.Count(r.Blocks-shared, "lone node")
}

// noun is what the parts of the partition may be called.
func noun(r *community.Result) string {
	if r.Checks != nil && !r.Checks.Groups() {
		return "block"
	}
	return "community"
}

// Summary gives the modularity, how it stands against chance, and the communities.
func Summary(o Options, r *community.Result, look reports.Look) *document.Section {
	s := document.New("")
	measure := "modularity"
	if r.TwoMode {
		measure = "two-mode modularity"
	}
	s.Textf("%s with %s %.5f (%s, resolution %g, null %s).",
		parts(r), measure, r.Modularity, o.Method, o.Resolution, o.NullName)
	standing(s, o, r, look)
	s.Table("The share of all edge weight inside each, and the share that the null model expects", communityTable(r))
	return s
}

// standing says how far a search can be trusted: against chance, against another search, and as a finding of groups.
func standing(s *document.Section, o Options, r *community.Result, look reports.Look) {
	if r.Blocks == 1 {
		return
	}
	agreement := partitionreport.Agreement(r.Checks)
	if !o.Method.Random() {
		agreement = "This method is not a random search, so repeating it says nothing of how certain the blocks are."
	}
	s.Textf("%s %s", againstChance(o.Null, r, look), agreement)
	if doubts := partitionreport.Doubts(r.Checks); doubts != "" {
		s.Textf("%s", doubts)
	}
}

// againstChance says whether the modularity is higher than chance gives, which only a p-value of at most 0.05 shows.
func againstChance(null community.Null, r *community.Result, look reports.Look) string {
	enough := rewiringsOption.Set(strconv.Itoa(community.FewestRewirings))
	b := r.Baseline
	switch {
	case b == nil:
		return look.Sprintf("The modularity was not tested against chance, and random networks can score high too; %s tests it.",
			enough)
	case len(b.Modularities) == 0:
		return fmt.Sprintf("The division is stronger than chance gives: a random network with the same degrees "+
			"has one as strong with a probability below %s.", table.Number(b.PValue))
	}
	highest := slices.Max(b.Modularities)
	found := fmt.Sprintf("in %s %s finds %.4f on average and %.4f at most (%d tried, %s)",
		null.RandomNetworks(), b.Search(), b.Mean, highest, len(b.Modularities), prose.PEquals(b.PValue))
	switch {
	case b.PValue <= community.Level:
		return "The modularity is higher than chance gives: " + found + "."
	case len(b.Modularities) < community.FewestRewirings && !r.IsMatchedBy(highest):
		return look.Sprintf("Too few random networks were searched to test the modularity at the 5%% level: %s; %s tests it.",
			found, enough)
	}
	return "The modularity cannot be told from what chance gives: " + found + "."
}

// Tables lists the tables of a search.
func Tables() []reports.Table[community.Result] {
	return []reports.Table[community.Result]{
		{Name: "blocks", Make: membershipTable}, reports.TableOf("communities", communityTable),
	}
}

func membershipTable(net *network.Network, r *community.Result) (table.Table, error) {
	return partitionreport.MembershipTable(net, partitionreport.NumberedBlocks(r.Labels)), nil
}

// communityTable describes each community.
func communityTable(r *community.Result) table.Table {
	blocks := r.Communities
	t := ShareTable(table.Column{Name: "block", Cell: func(r int) table.Value { return table.Integer(r + 1) }}, blocks)
	if r.TwoMode {
		first := func(r int) table.Value { return table.Integer(blocks[r].Size - blocks[r].SecondMode) }
		second := func(r int) table.Value { return table.Integer(blocks[r].SecondMode) }
		modes := []table.Column{{Name: "mode1", Cell: first}, {Name: "mode2", Cell: second}}
		t.Columns = slices.Insert(t.Columns, 2, modes...)
	}
	return t
}

// ShareTable has the size of each block, and the observed and the expected share of the edges inside it.
func ShareTable(names table.Column, blocks []community.Community) table.Table {
	return table.Table{Rows: len(blocks), Columns: []table.Column{
		names,
		{Name: "nodes", Cell: func(r int) table.Value { return table.Integer(blocks[r].Size) }},
		{Name: "inside", Cell: func(r int) table.Value { return table.Number(blocks[r].Inside) }},
		{Name: "expected", Cell: func(r int) table.Value { return table.Number(blocks[r].Expected) }},
	}}
}
