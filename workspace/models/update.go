package models

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/terms"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/updatereport"
	"blockfit/workspace/where"
)

// UpdateKind is the name of the kind of an [Update].
const UpdateKind = "update"

// The codes of an update's warnings.
const (
	NotUpdated    analysis.Code = "not_updated"    // a step could not be taken again
	MethodRevised analysis.Code = "method_revised" // a replaced run was computed by an earlier method
)

// UpdateOptions name the runs that an update replaced.
type UpdateOptions struct {
	Replacements []Replacement `json:"replacements"`
}

// A Replacement is the ids of a run and of the one that took its place.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Update compares each run that was out of date with the run that replaced it.
type Update struct {
	Options UpdateOptions
	Result  *updatereport.Result
	Remarks analysis.Warnings // on steps that could not be taken again, and on methods that have changed
}

func (*Update) Kind() Kind {
	return Kind{Name: UpdateKind, Title: "What an update changed", Comparison: true, Algorithm: 2}
}

func (*Update) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change:    "a pair of blocks is named as its run's report names it, and what changed in the data is named too",
		Alters:    []string{"runs[].gained", "runs[].lost", "runs[].numbers[].name", "runs[].causes"},
	}}
}

func (m *Update) Stored() (options, result any)        { return &m.Options, &m.Result }
func (m *Update) Warnings() analysis.Warnings          { return m.Remarks }
func (m *Update) Headline() string                     { return updatereport.Headline(m.Result) }
func (m *Update) Tables() []Table                      { return tablesOf(m.Result, updatereport.Tables()) }
func (*Update) Resolve(context.Context, *Inputs) error { return nil }

func (m *Update) Summary(look reports.Look) *document.Section {
	return updatereport.Summary(m.Result, look)
}

func (m *Update) Report(_ context.Context, _ *Inputs, s *document.Section, look reports.Look) error {
	updatereport.Section(s, m.Result, look)
	return nil
}

func (m *Update) Fit(ctx context.Context, in *Inputs) error {
	result := &updatereport.Result{}
	for _, ids := range m.Options.Replacements {
		// Not through in.Run, which would keep the networks of every run in memory.
		var runs [2]*Run
		for k, id := range []string{ids.Old, ids.New} {
			record, err := in.source.Run(ctx, id)
			if err != nil {
				return err
			}
			runs[k], err = in.source.Read(ctx, record)
			if err != nil {
				return err
			}
		}
		result.Runs = append(result.Runs, revise(runs[0], runs[1]))
	}
	m.Result = result
	return nil
}

func revise(old, now *Run) updatereport.Revision {
	before, after := keyResultsOf(old), keyResultsOf(now)
	revision := updatereport.Revision{
		Name: cmp.Or(now.Record.Label, now.Record.ID), Kind: now.Record.Model, Old: old.Record.ID, New: now.Record.ID,
		Tested: before.tested && after.tested, Gained: []string{}, Lost: []string{}, Agreement: agreement(old, now),
		Causes: causes(old, now),
	}
	if revision.Tested {
		revision.Gained = without(after.findings, before.findings)
		revision.Lost = without(before.findings, after.findings)
		revision.Kept = len(after.findings) - len(revision.Gained)
	}
	for _, name := range slices.Concat(before.names, without(after.names, before.names)) {
		revision.Numbers = append(revision.Numbers,
			updatereport.Number{Name: name, Before: before.at(name), After: after.at(name)})
	}
	return revision
}

// causes names what differs between the networks of two fits, as far as they read it.
func causes(old, now *Run) (all []string) {
	before, after := old.Inputs.Network, now.Inputs.Network
	if before == nil || after == nil {
		return nil
	}
	if old.Inputs.Version.Hash != now.Inputs.Version.Hash {
		all = append(all, "the nodes or edges")
	}
	reader, _ := now.Model.(AttributeReader)
	for _, attribute := range after.Attributes() {
		earlier, err := before.Attribute(attribute.Name)
		if err != nil || reader == nil || !reader.Reads(attribute.Name) {
			continue
		}
		changed := 0
		for node, then := range network.MatchIDs(after.IDs(), before.IDs()) {
			changed += analysis.OneIf(then >= 0 && earlier.Value(then) != attribute.Value(node))
		}
		if changed > 0 {
			all = append(all, "the "+attribute.Name+" of "+document.Count(changed, "node"))
		}
	}
	return all
}

// without returns the items that are not among the others.
func without(items, others []string) []string {
	present := map[string]bool{}
	for _, other := range others {
		present[other] = true
	}
	return slices.DeleteFunc(append([]string{}, items...), func(item string) bool { return present[item] })
}

// agreement returns the adjusted mutual information of the blocks that two searches found, on the nodes that they share.
func agreement(old, now *Run) analysis.Float {
	if _, searched := now.Model.(Searcher); !searched {
		return analysis.NoFloat()
	}
	before, errBefore := old.PartitionOn(now.Inputs.Network)
	after, errAfter := now.Partition()
	if errBefore != nil || errAfter != nil || partition.Cross(before.Codes, after.Codes).Nodes == 0 {
		return analysis.NoFloat() // a map, or no node in common
	}
	return analysis.Float(partition.Compare(before.Codes, after.Codes).AMI)
}

func (m *Blocks) Reads(attribute string) bool {
	names := slices.Concat(m.Options.By, []string{m.Options.Cluster}, where.Reads(m.Options.Where, []string{attribute}))
	parsed, _ := terms.ParseAll(m.Options.Terms) // resolved terms parse
	for _, term := range parsed {
		if term.Kind.ReadsAttribute() {
			names = append(names, term.Argument)
		}
	}
	return among(names, attribute)
}

func (m *Assortativity) Reads(attribute string) bool { return among(m.Options.By, attribute) }
func (m *Gof) Reads(attribute string) bool           { return among(m.Options.By, attribute) }

// among ignores letter case, as the look-up of an attribute does.
func among(names []string, attribute string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, attribute) })
}
