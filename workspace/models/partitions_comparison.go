package models

import (
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/partitionreport"
)

// PartitionsComparison compares the blocks of runs and attributes, whatever their labels.
type PartitionsComparison struct {
	comparison
	Result *partition.Comparison
}

func (*PartitionsComparison) Kind() Kind {
	return Kind{Name: "partitions", Comparison: true, Algorithm: 2}
}

func (*PartitionsComparison) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change:    "between networks, a search's blocks leave out the nodes that have no edge",
		AltersIn: func(_ *Run, refit Model) []string {
			lostNodes := func(p partition.Summary) bool { return p.Isolates > 0 }
			if slices.ContainsFunc(refit.(*PartitionsComparison).Result.Partitions, lostNodes) {
				return []string{""}
			}
			return nil
		},
	}}
}

func (m *PartitionsComparison) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *PartitionsComparison) Warnings() analysis.Warnings {
	return partitionreport.Warnings(m.Result)
}
func (m *PartitionsComparison) Headline() string { return partitionreport.Headline(m.Result) }

func (m *PartitionsComparison) Tables() []Table {
	flows := func(ctx context.Context, in *Inputs) (table.Table, error) {
		partitions, _, err := m.partitions(ctx, in)
		return partitionreport.FlowTable(partitions), err
	}
	return append(tablesOf(m.Result, partitionreport.Tables()), Table{Name: "flows", Make: flows})
}

func (m *PartitionsComparison) Summary(look reports.Look) *document.Section {
	return partitionreport.Summary(m.Result, look)
}

func (m *PartitionsComparison) Report(ctx context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	partitions, series, err := m.partitions(ctx, in)
	if !series {
		partitions = nil
	}
	partitionreport.Section(s, m.Result, partitions, look)
	return err
}

func (*PartitionsComparison) Takes() string {
	return "runs that have blocks, and attributes written attr:NAME"
}
func (*PartitionsComparison) Accepts(o Operand) bool { return o.Run == nil || is[Partitioner](o) }

// Resolve checks that each attribute exists.
func (*PartitionsComparison) Resolve(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	for _, operand := range operands {
		if operand.Run == nil {
			if _, err := operand.partition(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *PartitionsComparison) Fit(ctx context.Context, in *Inputs) error {
	partitions, _, err := m.partitions(ctx, in)
	if err != nil {
		return err
	}
	m.Result, err = partition.CompareAll(ctx, partitions)
	return err
}

// partitions returns the blocks of the operands. They are a series if each is a search of a network of its own. A search knows
// nothing of a node without an edge, such as one who was away that day, and so a series leaves those out.
func (m *PartitionsComparison) partitions(ctx context.Context, in *Inputs) (named []partition.Named, series bool, err error) {
	operands, err := in.Operands(ctx)
	if err == nil {
		err = atLevels(operands, m.Options.Levels)
	}
	if err != nil {
		return nil, false, err
	}
	searched := map[string]bool{}
	for _, operand := range operands {
		if is[Searcher](operand) {
			searched[operand.Version.ID] = true
		}
	}
	series = len(searched) == len(operands)
	for _, operand := range operands {
		blocks, err := operand.partition()
		if err != nil {
			return nil, false, err
		}
		p := partition.Named{Name: operand.Name, IDs: operand.Network.IDs(), Labels: blocks.Codes}
		p.Modes = partition.ModesOf(operand.Network)
		for _, level := range blocks.Levels {
			p.Blocks = append(p.Blocks, level.String())
		}
		if series {
			p.LeaveOutIsolates(operand.Network)
		}
		named = append(named, p)
	}
	return named, series, nil
}

// partition gives each node of the operand's network its block, or none.
func (o Operand) partition() (*network.Attribute, error) {
	if o.Run == nil {
		return o.Network.Attribute(strings.TrimPrefix(o.Name, AttributePrefix))
	}
	return o.Run.Partition()
}
