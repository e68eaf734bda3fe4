package models

import (
	"context"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/assortativityreport"
	"blockfit/reports/document"
)

// AssortativityOptions say which groups to measure.
type AssortativityOptions struct {
	By           []string `json:"by"`
	Missing      string   `json:"missing"`      // drop, block, or empty to refuse nodes without a value
	Permutations *int     `json:"permutations"` // nil leaves it to the size of the network
}

// Assortativity measures how far edges stay within the groups of some attributes.
type Assortativity struct {
	Options AssortativityOptions
	Result  *community.Mixing
}

func (*Assortativity) Kind() Kind {
	return Kind{Name: "assortativity", Title: "Assortativity", Algorithm: 3}
}

func (*Assortativity) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change:    "the coefficient has a node-robust interval, and blocks that were found in the same edges are not tested",
		AltersIn: func(_ *Run, refit Model) []string {
			if !refit.(*Assortativity).Result.Found {
				return nil
			}
			return []string{"p_value", "p_higher", "p_lower", "permuted_mean", "permutations"}
		},
	}, {
		Algorithm: 3,
		Change:    "a seed gives other permutations",
		Alters:    []string{"permuted_mean"},
	}}
}

func (m *Assortativity) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *Assortativity) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *Assortativity) Headline() string              { return assortativityreport.Headline(m.Result) }
func (m *Assortativity) Tables() []Table               { return tablesOf(m.Result, assortativityreport.Tables()) }

func (m *Assortativity) Summary(look reports.Look) *document.Section {
	return assortativityreport.Summary(m.Options.By, m.Result, look)
}

func (m *Assortativity) Report(ctx context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	found, err := in.FoundInSameEdges(ctx, m.Options.By...)
	if err != nil {
		return err
	}
	result := *m.Result
	if found { // the first algorithm tested such blocks
		result.Found, result.PValue = true, analysis.NoFloat()
	}
	assortativityreport.Section(s, in.Network, m.Options.By, &result, look)
	return nil
}

func (m *Assortativity) Resolve(ctx context.Context, in *Inputs) error {
	o := &m.Options
	if err := analysis.OneOf("treatment of missing values", o.Missing, "drop", "block"); err != nil && o.Missing != "" {
		return err
	}
	if len(o.By) == 0 {
		return analysis.InputErrorf("say which attribute makes the groups, with %s", optionBy)
	}
	if o.Permutations == nil {
		o.Permutations = new(community.DefaultPermutations(in.Network))
	}
	_, _, err := m.groups(ctx, in)
	return err
}

// groups crosses the attributes, on the nodes that have them.
func (m *Assortativity) groups(ctx context.Context, in *Inputs) (*network.Network, *network.Attribute, error) {
	o := m.Options
	attributes, err := in.resolveAttributes(ctx, o.By)
	if err != nil {
		return nil, nil, err
	}
	groups, err := network.Groups(attributes, o.Missing == "block")
	if err != nil {
		return nil, nil, err
	}
	keep := make([]bool, len(groups.Codes))
	for i, code := range groups.Codes {
		keep[i] = code != network.Missing
		if !keep[i] && o.Missing == "" {
			return nil, nil, analysis.InputErrorf(
				"some nodes, such as %q, lack %s; add %s to leave them out, or %s to give them a group of their own",
				in.Network.IDs()[i], strings.Join(o.By, " or "), optionMissing.Set("drop"), optionMissing.Set("block"))
		}
	}
	net := in.Network.WithAttributes(groups).Subset(keep)
	groups, err = net.Attribute(groups.Name)
	return net, groups, err
}

func (m *Assortativity) Fit(ctx context.Context, in *Inputs) error {
	net, groups, err := m.groups(ctx, in)
	if err != nil {
		return err
	}
	options := community.AssortativityOptions{Permutations: *m.Options.Permutations, Seed: in.Seed}
	options.Found, err = in.FoundInSameEdges(ctx, m.Options.By...)
	if err != nil {
		return err
	}
	m.Result, err = community.Assortativity(ctx, net, groups, options)
	if absent := in.Network.NodeCount() - net.NodeCount(); err == nil && absent > 0 {
		m.Result.Warnings.Addf(analysis.NodesLeftOut, "left out %d of the nodes, which lack %s, and their %d edges",
			absent, strings.Join(m.Options.By, " or "), in.Network.EdgeCount()-net.EdgeCount())
	}
	return err
}

func (m *Assortativity) Reconcile(_ context.Context, stored *Run) error {
	m.Result.Reconcile(stored.Model.(*Assortativity).Result)
	return nil
}
