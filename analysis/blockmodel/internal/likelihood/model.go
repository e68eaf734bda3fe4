package likelihood

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// A Spec is a model with its data.
type Spec struct {
	Family      Family
	NodeEffects bool // and not block effects
	Network     *network.Network
	Dyads       *network.Dyads // with none held out
	Visible     *network.Dyads // those that are not held out, or nil if none is; an edge outside them is ignored
	// Likely is for held-out dyads in a model with terms; see [Point.LikelyDyads]. If it is nil, a pilot without terms finds
	// them.
	Likely     []LikelyDyad
	Block      []int32 // of each node
	Blocks     int
	Covariates *terms.Covariates
	// Roles is nil unless the dyads are ordered. Network, Block and Covariates are then those of its ends, and Dyads are still
	// those of its nodes.
	Roles *Roles
	// Unit is the size of a small count, in the unit of the weights. It scales the numerical tolerances, and is 1 for Bernoulli.
	Unit float64
	// DistinctNodes puts each node in a stratum of its own, so that the sums take no shortcut.
	DistinctNodes bool
}

// A Model is a Spec reduced to what its likelihood depends on. Only [Point.FillHidden] changes it.
type Model struct {
	Spec
	Layout

	Strata, Classes, Kinds Grouping
	FirstClass             []int // under node effects, the classes of stratum k are FirstClass[k] to FirstClass[k+1]

	Strength      []float64 // each node's total of Y
	Observed      []float64 // the sufficient statistics: the totals of Y by effect, of Y x, and of Y by pair of blocks
	PairEdges     []int     // the number of edges in each pair of blocks
	LogFactorials float64   // the sum of log Y!
	Trials        []float64 // the same totals if every Y were 1; for a pair of blocks, its number of dyads
	TermScale     []float64 // each term's SD over the dyads or, if it is binary, its own unit

	patterns [][]patternTable  // under block effects, by parallel task
	sites    *sites            // if the sums with terms can be swept
	summed   *terms.Covariates // as the sums over strata see them: without the ties of edgecov, if those are gaps
	gaps     []gap
	gapRuns  []gapRun
	actors   *actors // under mutual
	hidden   *hidden // if some dyads are held out; Strength and Observed are then estimates for all dyads
}

// A Limit names a quantity that must be bounded for a fit to be feasible.
type Limit string

// The limits.
const (
	PairTermLimit    Limit = "pairs of blocks times coefficients"
	StratumPairLimit Limit = "pairs of strata"
	CategoryLimit    Limit = "categories"
	NodeKindLimit    Limit = "kinds of node"
	AxisLimit        Limit = "directions among the node effects"
	ActorLimit       Limit = "kinds of node under mutual"
)

// A LimitError says that a model is too large. It is returned before anything large is allocated.
type LimitError struct {
	Limit       Limit
	Count, Most int
	Factors     [2]int // what Count comes from, where it is a product or a number of pairs
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the model has %d %s, and the limit is %d", e.Count, e.Limit, e.Most)
}

const maxPairTerms = 2_000_000

// NewModel reduces a Spec, in one pass over its edges and one evaluation.
func NewModel(ctx context.Context, spec Spec) (*Model, error) {
	m := &Model{Spec: spec, Layout: Layout{TermCount: len(spec.Covariates.Columns)}}
	if spec.Roles != nil {
		m.Pairs = spec.Roles.Pairs
	} else {
		m.Pairs = pairs.NewSymmetric(spec.Blocks)
	}
	if count := m.Pairs.Len() * m.TermCount; count > maxPairTerms {
		return nil, &LimitError{PairTermLimit, count, maxPairTerms, [2]int{m.Pairs.Len(), m.TermCount}}
	}
	m.summed = m.summedCovariates()
	termTotals, pairTotals := m.sumEdges()
	strength := m.Strength
	if m.HasHidden() {
		m.completeStrengths(pairTotals)
	}
	m.groupNodes()
	m.Observed = slices.Concat(make([]float64, m.EffectCount), termTotals, pairTotals)
	for i, class := range m.Classes.Of {
		m.Observed[class] += strength[i]
	}
	m.sites = m.findSites()
	var err error
	switch {
	case m.Covariates.Mutual:
		m.actors, err = m.findActors()
	case m.NodeEffects:
		err = m.checkProxyCount()
	case !m.sweepsStrata():
		m.sites = nil
		m.patterns, err = m.tabulatePatterns(ctx)
	}
	if err != nil {
		return nil, err
	}
	m.findGaps()
	m.countDyads(ctx)
	if m.HasHidden() && ctx.Err() == nil {
		m.startFilling()
	}
	return m, ctx.Err()
}

// EachEdge visits the visible edges, with their covariates and their part in the statistic of mutual.
func (m *Model) EachEdge(visit func(i, j int32, y float64, x []terms.Entry)) {
	if m.HasHidden() {
		m.eachEdgeWhere(m.isVisible, visit)
	} else {
		m.eachEdgeWhere(nil, visit)
	}
}

// eachEdgeWhere visits the edges that are chosen, or all if chosen is nil.
func (m *Model) eachEdgeWhere(chosen func(i, j int32) bool, visit func(i, j int32, y float64, x []terms.Entry)) {
	forward, row := m.Network.Forward(), m.Covariates.NewRow()
	var withMutual []terms.Entry
	for i := range int32(m.Network.NodeCount()) {
		row.Load(i, forward.Row(int(i)))
		for k, j := range row.Others {
			if chosen != nil && !chosen(i, j) {
				continue
			}
			var x []terms.Entry
			if m.TermCount > 0 {
				x = row.Entries(k)
			}
			if m.Covariates.Mutual {
				withMutual = append(append(withMutual[:0], x...), terms.Entry{Column: m.TermCount - 1, Value: m.Returned(i, j)})
				x = withMutual
			}
			visit(i, j, forward.Weight(forward.Offsets[i]+k), x)
		}
	}
}

// PairOf returns the pair of blocks that holds the dyad of i and j.
func (m *Model) PairOf(i, j int32) int { return m.Pairs.Index(int(m.Block[i]), int(m.Block[j])) }

func (m *Model) sumEdges() (termTotals, pairTotals []float64) {
	m.Strength = make([]float64, m.Network.NodeCount())
	m.PairEdges = make([]int, m.Pairs.Len())
	termTotals, pairTotals = make([]float64, m.TermCount), make([]float64, m.Pairs.Len())
	m.EachEdge(func(i, j int32, y float64, x []terms.Entry) {
		m.Strength[i] += y
		m.Strength[j] += y
		c := m.PairOf(i, j)
		pairTotals[c] += y
		m.PairEdges[c]++
		for _, e := range x {
			termTotals[e.Column] += y * e.Value
		}
		if y != 1 {
			logFactorial, _ := math.Lgamma(y + 1)
			m.LogFactorials += logFactorial
		}
	})
	return termTotals, pairTotals
}

// countDyads sets Trials and TermScale from the sums at theta = 0, where every dyad has the same mean and variance.
func (m *Model) countDyads(ctx context.Context) {
	origin := m.At(ctx, m.Vector())
	_, mean, variance := m.Family.Cumulants(1)
	m.Trials = floats.ScaleTo(m.Vector(), 1/mean, origin.Expected)
	for c, count := range m.Phi(m.Trials) {
		m.Phi(m.Trials)[c] = math.Round(count)
	}
	n := m.DyadCount()
	for t, total := range m.Terms(m.Trials) {
		scale := 1 / m.Covariates.Columns[t].Unit
		if !m.Covariates.Columns[t].Binary {
			scale = math.Sqrt(max(0, origin.GramRow(t)[t]/variance-total*total/n) / (n - 1))
		}
		m.TermScale = append(m.TermScale, scale)
	}
}

// DyadCount returns the number of dyads.
func (m *Model) DyadCount() float64 { return floats.Sum(m.Phi(m.Trials)) }

// IsEmpty reports whether a pair of blocks has no edge.
func (m *Model) IsEmpty(c int) bool { return m.Phi(m.Observed)[c] == 0 }

// IsComplete reports whether a pair of blocks has every edge that a Bernoulli model allows.
func (m *Model) IsComplete(c int) bool {
	return m.Family == Bernoulli && m.Phi(m.Observed)[c] == m.Phi(m.Trials)[c]
}

// AddResponse returns the statistics after adding X v to the response, for the dyad-by-parameter matrix X. That adds X'X v, and
// X'X is the information at theta = 0 over the variance there. Under mutual, each arc's opposite keeps its observed value.
func (m *Model) AddResponse(ctx context.Context, statistics, v []float64) []float64 {
	_, _, variance := m.Family.Cumulants(1)
	added := m.Vector()
	m.At(ctx, m.Vector()).MultiplyInformation(v, added)
	floats.AddScaledTo(added, statistics, 1/variance, added)
	if m.Covariates.Mutual {
		mutual := m.EffectCount + m.TermCount - 1
		added[mutual] = statistics[mutual]
		m.eachReturnable(func(i, j int32) { added[mutual] += m.Returned(i, j) * m.Predictor(v, i, j) })
	}
	return added
}

// EdgeStatistics returns the sufficient statistics of the edges, each multiplied by the factor of its pair of blocks. A pair's
// visible edges stand for its held-out ones too.
func (m *Model) EdgeStatistics(factor []float64) []float64 {
	if m.HasHidden() {
		factor = floats.MulTo(make([]float64, len(factor)), factor, m.hidden.scale)
	}
	statistics := m.Vector()
	m.EachEdge(func(i, j int32, y float64, x []terms.Entry) { m.addDyad(statistics, i, j, y*factor[m.PairOf(i, j)], x) })
	return statistics
}

// addDyad adds to the sufficient statistics those of a dyad with the value y and the covariates x.
func (m *Model) addDyad(statistics []float64, i, j int32, y float64, x []terms.Entry) {
	statistics[m.Classes.Of[i]] += y
	statistics[m.Classes.Of[j]] += y
	m.Phi(statistics)[m.PairOf(i, j)] += y
	for _, e := range x {
		m.Terms(statistics)[e.Column] += y * e.Value
	}
}

// Norm bounds how much adding v to the parameters changes the linear predictor of any dyad.
func (m *Model) Norm(v []float64) float64 {
	return m.maxPredictor(v) + m.Covariates.MaxPredictor(m.Terms(v))
}

// Unpenalised is the number of parameters that the lasso leaves alone: the intercept and the free effects.
func (m *Model) Unpenalised() int {
	if m.NodeEffects {
		return m.Network.NodeCount() - m.Pairs.Redundant()
	}
	return m.Blocks - m.Pairs.Redundant()
}

// Parameters is the number of free parameters.
func (m *Model) Parameters() int { return m.Unpenalised() + m.TermCount + m.Pairs.Free() }
