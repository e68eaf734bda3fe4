package models

import (
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/centrality"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/nodesreport"
)

// NodesOptions say how to measure the nodes.
type NodesOptions struct {
	By      []string `json:"by"`      // the attributes that make the blocks; may be empty
	Sources *int     `json:"sources"` // nil leaves it to the size of the network
}

// Nodes measures the degree, the betweenness and the roles of each node.
type Nodes struct {
	Options NodesOptions
	Result  *centrality.Measures
}

func (*Nodes) Kind() Kind {
	return Kind{Name: "nodes", Title: "Nodes", Algorithm: 2, Descriptive: true}
}

func (*Nodes) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change:    "a seed samples other nodes, and betweenness is exact if few enough nodes lie outside trees",
		AltersIn: func(old *Run, _ Model) []string {
			if old.Model.(*Nodes).Result.BetweennessSE == nil {
				return nil
			}
			return []string{"betweenness", "betweenness_se", "warnings"}
		},
	}}
}

func (m *Nodes) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *Nodes) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *Nodes) Headline() string              { return nodesreport.Headline(m.Result) }
func (m *Nodes) Tables() []Table               { return tablesOf(m.Result, nodesreport.Tables()) }
func (m *Nodes) Reads(attribute string) bool   { return among(m.Options.By, attribute) }

func (m *Nodes) Summary(look reports.Look) *document.Section {
	return nodesreport.Summary(m.Result, look)
}

func (m *Nodes) Report(_ context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	nodesreport.Section(s, in.Network, m.Result, look)
	return nil
}

func (*Nodes) NodeArrays() []string {
	return []string{
		"degree", "strength", "out_degree", "out_strength", "in_strength", "betweenness", "betweenness_se",
		"roles.block", "roles.participation", "roles.within_z", "roles.brokerage",
	}
}

func (m *Nodes) Resolve(ctx context.Context, in *Inputs) error {
	if m.Options.Sources == nil {
		m.Options.Sources = new(centrality.DefaultSources(in.Network))
	}
	if _, err := m.blocks(ctx, in); err != nil {
		return err
	}
	return centrality.CheckSources(*m.Options.Sources)
}

// blocks crosses the attributes, if there are any.
func (m *Nodes) blocks(ctx context.Context, in *Inputs) (*network.Attribute, error) {
	attributes, err := in.resolveAttributes(ctx, m.Options.By)
	if err != nil || len(attributes) == 0 {
		return nil, err
	}
	return network.Groups(attributes, false)
}

func (m *Nodes) Fit(ctx context.Context, in *Inputs) error {
	blocks, err := m.blocks(ctx, in)
	if err != nil {
		return err
	}
	options := centrality.Options{By: blocks, Sources: *m.Options.Sources, Seed: in.Seed}
	m.Result, err = centrality.Measure(ctx, in.Network, options)
	if err == nil && blocks != nil && slices.Contains(blocks.Codes, network.Missing) {
		m.Result.Warnings.Addf(analysis.NodesLeftOut, "participation, z and brokerage leave out the nodes that lack %s, "+
			"and their edges", strings.Join(m.Options.By, " or "))
	}
	return err
}
