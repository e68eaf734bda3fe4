// Package gof checks a fitted model by comparing the network with networks drawn from the fit: Hunter, Goodreau and
// Handcock, J. Am. Stat. Assoc. 103, 248 (2008), doi:10.1198/016214507000000446.
//
// # Terms
//
//   - A draw is a network simulated from the fit.
//   - A [Statistic] is a distribution, such as that of the degrees, or the counts of edges between blocks.
//   - An [Envelope] is the range of a number over the draws.
//   - The discrepancy of a network is its squared distance from the average of all the networks. The p-value comes from
//     the rank of the observed network's discrepancy.
//   - A control is a draw to which the model is fitted again. It shows how much discrepancy fitting alone causes.
package gof

import (
	"cmp"
	"context"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

// The range of [Options.Draws]. With fewer draws no p-value could reach [Level].
const (
	MinDraws = 19
	MaxDraws = 10_000
)

// MaxRefits is the most that [Options.Refits] may be.
const MaxRefits = 100

// A model fails on a statistic if the p-value is at most Level and, where it was refitted, the misfit is
// more than Margin times what fitting alone makes.
const (
	Level  = 0.05
	Margin = 2
)

// The options that messages name.
const (
	optionDraws  analysis.Option = "draws"
	optionRefits analysis.Option = "refits"
)

// BlocksPooled is the code of the warning that the smallest blocks were counted as one.
const BlocksPooled analysis.Code = "blocks_pooled"

// Options control a check.
type Options struct {
	Draws int    `json:"draws"` // 0 means 100, or 20 above a million edges
	Seed  uint64 `json:"-"`
	// Groups are the blocks between which edges are counted, on the nodes of the model's observed
	// network. Without them, that statistic is left out.
	Groups *network.Attribute `json:"-"`
	// GroupsFound says that the groups were found by a search of the same edges. The search chose them for their counts,
	// which are then described but not tested.
	GroupsFound bool `json:"-"`
	// Refit fits the model to a network drawn from it. Without it, the misfit that comes of fitting is
	// not allowed for, and a correct model with many parameters will fail.
	Refit func(context.Context, *network.Network) (generative.Model, error) `json:"-"`
	// Refits is how often to do so. Nil means 4, or 1 above 50,000 edges.
	Refits *int `json:"refits"`
}

// Resolve checks the options and fills in the defaults for a network.
func (o Options) Resolve(net *network.Network) (Options, error) {
	if o.Draws == 0 && net.EdgeCount() > 1_000_000 {
		o.Draws = 20
	}
	if o.Refits == nil && net.EdgeCount() > 50_000 {
		o.Refits = new(1)
	}
	o.Draws = cmp.Or(o.Draws, 100)
	o.Refits = cmp.Or(o.Refits, new(4))
	switch {
	case *o.Refits < 0 || *o.Refits > MaxRefits:
		return o, analysis.InputErrorf("%s must be from 0 to %d, not %d", optionRefits, MaxRefits, *o.Refits)
	case net.EdgeCount() == 0:
		return o, analysis.InputErrorf("the network has no edges, so there is no fit to check")
	case o.Draws < MinDraws || o.Draws > MaxDraws:
		return o, analysis.InputErrorf("%s must be from %d to %d, not %d", optionDraws, MinDraws, MaxDraws, o.Draws)
	}
	return o, nil
}

// A Result compares the network with the draws.
type Result struct {
	Draws      int         `json:"draws"`
	Refits     int         `json:"refits"`
	Nodes      int         `json:"nodes"`
	Unobserved int         `json:"unobserved,omitempty"` // the pairs that the draws leave out, as the network does
	Edges      Envelope    `json:"edges"`
	Statistics []Statistic `json:"statistics"`
	// Sources is the number of nodes from which distances were measured, and EdgeShare the share of edges
	// whose shared partners were counted. Both cover everything unless the network is large.
	Sources   int               `json:"sources"`
	EdgeShare float64           `json:"edge_share"`
	Unit      float64           `json:"unit,omitzero"` // the weight of one count in the draws, unless that is 1
	Warnings  analysis.Warnings `json:"-"`
}

// A Statistic is a distribution, or the table of block-pair counts, against its simulated envelope.
type Statistic struct {
	Name Name  `json:"name"`
	Bins []Bin `json:"bins"`
	// Mean and SD describe a distribution's values; those of distances leave out unreachable pairs.
	Mean *Envelope `json:"mean,omitempty"`
	SD   *Envelope `json:"sd,omitempty"`
	// PValue is the share of networks, the observed one included, at least as far from the average of
	// them all as the observed one is. Block pairs have none under [Options.GroupsFound].
	PValue analysis.Float `json:"p_value"`
	// Excess is the misfit as a multiple of the misfit that fitting alone makes, if there were refits.
	Excess analysis.Float `json:"excess"`
	Fails  bool           `json:"fails"`

	leeway leeway
}

// Differs reports whether the network stands out from the draws, even if the fitting alone explains that.
func (s Statistic) Differs() bool { return s.PValue <= Level }

// A Name identifies a statistic.
type Name string

// The statistics. In a directed network, paths follow the arcs, and the partners of the arc from i to j
// are the nodes k with arcs from i to k and from k to j. With two modes no edge has shared partners, so each edge
// counts those that its node of the first mode has, besides the other end, with a random node that is tied to that end too.
const (
	Degree         Name = "degree"
	OutDegree      Name = "out_degree"
	InDegree       Name = "in_degree"
	FirstDegree    Name = "degree_mode1"
	SecondDegree   Name = "degree_mode2"
	SharedPartners Name = "shared_partners"
	Distance       Name = "distance"
	Weight         Name = "weight"
	BlockPairs     Name = "block_pairs"
	Reciprocity    Name = "reciprocity" // 1 for an arc that is returned, and 0 for one whose opposite is an observed non-edge
)

// A Bin is the share of a distribution in a range of values, or the count of one block pair.
type Bin struct {
	Label string `json:"label"`
	Envelope
}

// Check draws networks from the model and compares them with the one that it was fitted to.
func Check(ctx context.Context, model generative.Model, options Options) (*Result, error) {
	observed := model.Observed()
	options, err := options.Resolve(observed)
	if err != nil {
		return nil, err
	}
	plan := newPlan(observed, options)
	plan.unit, err = generative.UnitOf(model)
	if err != nil {
		return nil, err
	}
	progress := analysis.ProgressOf(ctx)
	progress.Begin("goodness of fit", options.Draws+controlWork**options.Refits*analysis.OneIf(options.Refit != nil))
	progress.Advise("fewer %s or %s would shorten it", optionDraws, optionRefits)
	drawing, finish := analysis.Part(ctx, options.Draws)
	measured, err := plan.measureAll(drawing, model, options.Draws)
	finish()
	if err != nil {
		return nil, err
	}
	result := &Result{
		Draws: options.Draws, Nodes: observed.NodeCount(), Sources: len(plan.sources), EdgeShare: plan.edgeShare,
		Unobserved: observed.Dyads().UnobservedCount(),
		Edges:      envelopeOf(measured, func(t measurements) float64 { return float64(t.edges) }),
		Statistics: plan.compare(measured, nil),
	}
	if plan.unit != 1 {
		result.Unit = plan.unit
	}
	if options.Refit != nil && slices.ContainsFunc(result.Statistics, Statistic.Differs) {
		var controls []control
		controls, result.Warnings, err = plan.controls(ctx, model, options)
		if err != nil {
			return nil, err
		}
		result.Refits = len(controls)
		result.Statistics = plan.compare(measured, controls)
	}
	if plan.groups != nil && plan.groups.pooled > 0 {
		result.Warnings.Addf(BlocksPooled, "the %d smallest blocks are counted as one", plan.groups.pooled)
	}
	return result, nil
}

func (p *plan) compare(measured []measurements, controls []control) (statistics []Statistic) {
	for _, name := range []Name{Degree, OutDegree, InDegree, FirstDegree, SecondDegree, SharedPartners, Distance, Weight} {
		if _, ok := measured[0].histograms[name]; ok {
			statistics = append(statistics, p.compareDistributions(name, measured, controls))
		}
	}
	if p.groups != nil {
		pairs := comparison{BlockPairs, p.groups.pairLabels(), func(t measurements) []float64 { return t.blockPairs }, p.pearson}
		s := pairs.compare(measured, controls)
		if p.groupsFound {
			s = Statistic{Name: s.Name, Bins: s.Bins, PValue: analysis.NoFloat(), Excess: analysis.NoFloat()}
		}
		statistics = append(statistics, s)
	}
	if _, ok := measured[0].histograms[Reciprocity]; ok {
		statistics = append(statistics, p.compareDistributions(Reciprocity, measured, controls))
	}
	return statistics
}

// measureAll measures the observed network and then each draw.
func (p *plan) measureAll(ctx context.Context, model generative.Model, draws int) ([]measurements, error) {
	const edgesInMemory = 25_000_000
	progress := analysis.ProgressOf(ctx)
	progress.Begin("simulating networks", draws+1)
	measured := make([]measurements, draws+1)
	errs := make([]error, draws+1)
	atOnce := max(1, edgesInMemory/(model.Observed().NodeCount()+model.Observed().EdgeCount()))
	for first := 0; first <= draws; first += atOnce {
		analysis.Parallel(min(atOnce, draws+1-first), func(offset int) {
			k := first + offset
			net := model.Observed()
			random := analysis.Random(p.seed, uint64(k)+1)
			errs[k] = ctx.Err()
			if k > 0 && errs[k] == nil {
				net, errs[k] = model.Draw(analysis.WithProgress(ctx, nil), random)
			}
			if errs[k] == nil {
				measured[k] = p.measure(ctx, net, random)
				progress.Add(1)
			}
		})
		if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
			return nil, err
		}
	}
	return measured, nil
}

// Statistic returns the statistic of that name, or nil.
func (r *Result) Statistic(name Name) *Statistic {
	if k := slices.IndexFunc(r.Statistics, func(s Statistic) bool { return s.Name == name }); k >= 0 {
		return &r.Statistics[k]
	}
	return nil
}
