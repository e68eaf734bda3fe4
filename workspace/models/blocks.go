package models

import (
	"context"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/blockreport"
	"blockfit/reports/document"
	"blockfit/workspace/where"
)

// Blocks is the known-block model, fitted by maximum likelihood and by the adaptive lasso.
type Blocks struct {
	Options blockmodel.Options
	Result  *blockmodel.Result
}

func (*Blocks) Kind() Kind { return Kind{Name: "blocks", Title: "Known-block model", Algorithm: 3} }

func (m *Blocks) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *Blocks) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *Blocks) Headline() string              { return blockreport.Headline(m.Result) }

func (m *Blocks) Tables() []Table {
	return append(tablesOf(m.Result, blockreport.Tables()), Table{Name: "covariance", Make: m.covarianceTable})
}

func (m *Blocks) Summary(look reports.Look) *document.Section {
	return blockreport.Summary(m.Options, m.Result, look)
}

func (m *Blocks) Report(_ context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	blockreport.Section(s, in.Network, m.Options, m.Result, look)
	return nil
}

// Resolve also selects the nodes. A fit or a replay always resolves first; whatever else needs them reads the result's
// membership.
func (m *Blocks) Resolve(ctx context.Context, in *Inputs) (err error) {
	o := &m.Options
	for k, by := range o.By {
		o.By[k] = strings.TrimSpace(by)
		if strings.EqualFold(o.By[k], "id") {
			continue // the fit explains why not
		}
		attribute, err := in.Attribute(ctx, o.By[k])
		if err != nil {
			return err
		}
		o.By[k] = attribute.Name
	}
	if o.Cluster != "" {
		attribute, err := in.Attribute(ctx, strings.TrimSpace(o.Cluster))
		if err != nil {
			return err
		}
		o.Cluster = attribute.Name
	}
	*o, err = o.Resolve(in.Network)
	if err != nil {
		return err
	}
	if _, _, err := m.data(ctx, in); err != nil || o.Where == "" {
		return err
	}
	o.Selected, err = where.Nodes(ctx, in.Network, o.Where)
	return err
}

// data returns the network with the found partitions that the options group by, and the options with the networks that
// their terms name.
func (m *Blocks) data(ctx context.Context, in *Inputs) (*network.Network, blockmodel.Options, error) {
	net, o := in.Network, m.Options
	for _, by := range append([]string{o.Cluster}, o.By...) {
		if NamesRun(by) {
			blocks, err := in.Attribute(ctx, by)
			if err != nil {
				return nil, o, err
			}
			net = net.WithAttributes(blocks)
		}
	}
	o.Seed = in.Seed
	o.Networks = map[string]*network.Network{}
	for _, name := range o.CovariateNetworks() {
		covariate, err := in.Covariate(ctx, name)
		if err != nil {
			return nil, o, err
		}
		o.Networks[name] = covariate
	}
	return net, o, nil
}

func (m *Blocks) Fit(ctx context.Context, in *Inputs) error {
	net, o, err := m.data(ctx, in)
	if err != nil {
		return err
	}
	o.FoundInSameEdges, err = in.FoundInSameEdges(ctx, o.By...)
	if err != nil {
		return err
	}
	m.Result, err = blockmodel.Fit(ctx, net, o)
	return err
}

func (m *Blocks) Partition() *network.Attribute { return blockreport.LabelledBlocks(m.Result) }

func (*Blocks) NodeArrays() []string {
	return []string{
		"membership", "roles", "left_out.*.nodes", "ml.effects", "lasso.effects",
		"ml.sender_effects", "ml.receiver_effects", "lasso.sender_effects", "lasso.receiver_effects",
	}
}

func (m *Blocks) Distribution(ctx context.Context, in *Inputs) (generative.Model, error) {
	net, o, err := m.data(ctx, in)
	if err != nil {
		return nil, err
	}
	return blockmodel.NewModel(net, o, m.Result)
}

// Refit fits those nodes of part that the run fitted, by its first criterion alone.
func (m *Blocks) Refit(ctx context.Context, in *Inputs, part *network.Network, hidden network.Holdout) (generative.Model, error) {
	net, o, err := m.data(ctx, in)
	if err != nil {
		return nil, err
	}
	o.Holdout = hidden
	o.Bootstrap = 0
	o.Criteria = o.Criteria[:1]
	o.Selected = make([]bool, part.NodeCount())
	inPart := make([]bool, net.NodeCount())
	for k, i := range network.MatchIDs(part.IDs(), net.IDs()) {
		inPart[i] = true
		o.Selected[k] = m.Result.Membership[i] >= 0
	}
	part = part.WithAttributes(net.Subset(inPart).Attributes()...)
	result, err := blockmodel.Fit(ctx, part, o)
	if err != nil {
		return nil, err
	}
	return blockmodel.NewModel(part, o, result)
}
