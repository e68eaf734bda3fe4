package blockmodel

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/change"
	"blockfit/analysis/blockmodel/internal/pairs"
)

// A ChangeTest says whether fits of one model differ, apart from the activity of their blocks and nodes.
type ChangeTest struct {
	PValue   analysis.Float `json:"p_value"`            // of any change; it does not exist if there was no test
	Untested Obstacle       `json:"untested,omitempty"` // why not
	Changed  []Pair         `json:"changed"`
	Pairs    []PairChange   `json:"pairs"` // of Blocks, if those interact
	Terms    []TermChange   `json:"terms"` // the coefficients that mean the same in every fit, and are finite
	// Cohesion is a shift that is common to all pairs within blocks, but for any whose own change is clearer.
	Cohesion *Shift `json:"cohesion,omitempty"`
	// Bursty says that some fit is; see [Result.Bursty].
	Bursty bool `json:"bursty,omitempty"`
	// Crowded says that so many pairs have changed that each is measured against others that have too.
	Crowded bool `json:"crowded,omitempty"`

	Shape    Shape    `json:"shape,omitempty"`
	Blocks   []string `json:"blocks"`   // the labels of those that are in two or more fits
	Sequence bool     `json:"sequence"` // whether the names of the fits put them in an order of time
	// Nodes counts those in any fit, and PairedNodes those in more than one.
	Nodes       int    `json:"nodes"`
	PairedNodes int    `json:"paired_nodes"`
	Errors      Errors `json:"errors,omitempty"`
	Cluster     string `json:"cluster,omitempty"`
}

// Differ reports whether the test found any change.
func (t *ChangeTest) Differ() bool { return t.PValue <= change.Significance }

// An Obstacle is a reason not to test for change.
type Obstacle string

// The obstacles.
const (
	OtherShapes   Obstacle = "shapes differ"
	OtherModels   Obstacle = "models differ"   // in family, effects or terms
	OtherClusters Obstacle = "clusters differ" // so the fits disagree on what is independent
	SameData      Obstacle = "same data"       // the fits are specifications of one network
	FoundBlocks   Obstacle = "found blocks"    // in the edges of only some of the fits
	FewBlocks     Obstacle = "too few shared blocks"
)

// An Interval is an estimate with its standard error and its 95% interval.
type Interval struct {
	Estimate analysis.Float `json:"estimate"`
	SE       analysis.Float `json:"se"`
	Low      analysis.Float `json:"low"`
	High     analysis.Float `json:"high"`
}

// A Shift is the fits from First to Last, by their places, less the others. With two fits that is the second less the first. With
// more it is the clearest of all such differences, which tends to overstate it.
type Shift struct {
	Interval
	PAdjusted float64 `json:"p_adjusted"`
	Changed   bool    `json:"changed"`
	First     int     `json:"first"`
	Last      int     `json:"last"`
	// Between bounds First with 95% confidence, for a change that lasts to the end of a sequence.
	Between []int `json:"between,omitempty"`
	// Periods has the estimate in each fit, for a term and for a pair that changed. Its errors serve to compare the fits: they
	// leave out what the same nodes bring to all.
	Periods []Interval `json:"periods,omitempty"`
}

// A PairChange is the change of a pair's phi, less what the pairs that have not changed show of the activity of its blocks. It
// has no estimate if the pair is needed to measure those activities, or if fewer than two fits have it.
type PairChange struct {
	R string `json:"r"`
	S string `json:"s"`
	Shift
	// Rate is the observed mean of the pair's dyads in the fits from First to Last, and OtherRate that in the others.
	Rate      analysis.Float `json:"rate"`
	OtherRate analysis.Float `json:"other_rate"`
	// RestRate and OtherRestRate are the same for the dyads that join its blocks to the other shared blocks, if there are any.
	RestRate      analysis.Float `json:"rest_rate"`
	OtherRestRate analysis.Float `json:"other_rest_rate"`
	// Rivals are the pairs whose change would account for the data about as well as this one's.
	Rivals []Pair `json:"rivals,omitempty"`
}

// A TermChange is the change of a coefficient, in its covariate's own unit.
type TermChange struct {
	Name string `json:"name"`
	Shift
}

func testChange(ctx context.Context, fits []Fitted, specifications bool) (*ChangeTest, error) {
	t := &ChangeTest{
		PValue: analysis.NoFloat(), Changed: []Pair{}, Pairs: []PairChange{}, Terms: []TermChange{}, Blocks: []string{},
	}
	var results []*Result
	for _, fit := range fits {
		results = append(results, fit.Result)
	}
	blocks, terms := recurringBlocks(results), sharedTerms(results)
	for _, block := range blocks {
		t.Blocks = append(t.Blocks, block.Label)
	}
	t.Shape = results[0].Shape
	_, t.Sequence = periodNames(fits)
	table := newTable(t.Shape, blocks)
	t.Untested = obstacle(fits, specifications)
	if t.Untested == "" && (!interact(blocks) && len(terms) == 0 || !hasPair(table, blocks)) {
		t.Untested = FewBlocks
	}
	if t.Untested != "" {
		return t, nil
	}
	t.Errors, t.Cluster = commonErrors(results), fits[0].Options.Cluster
	design := change.Design{Pairs: table.pairs(len(blocks)), Terms: len(terms), Sequence: t.Sequence}
	paired, err := t.pair(ctx, fits, &design)
	if err != nil {
		return nil, err
	}
	for k, r := range results {
		t.Bursty = t.Bursty || r.Bursty
		paired[k].Pair = r.placesOf(table, blocks)
		for _, name := range terms {
			paired[k].Term = append(paired[k].Term, r.termIndex(name))
		}
	}
	tested, err := change.Test(ctx, design, paired)
	if err != nil {
		return nil, err
	}
	if len(terms) == 0 && !slices.ContainsFunc(tested.Pairs, func(o change.Outcome) bool { return !math.IsNaN(o.Estimate) }) {
		t.Untested = FewBlocks
		return t, nil
	}
	t.PValue, t.Crowded = analysis.Float(tested.P), tested.Crowded
	if interact(blocks) {
		t.describePairs(tested.Pairs, table, results, paired)
	}
	for u, name := range terms {
		t.Terms = append(t.Terms, TermChange{name, newShift(tested.Terms[u])})
	}
	if tested.Cohesion != nil {
		t.Cohesion = new(newShift(*tested.Cohesion))
	}
	return t, nil
}

// recurringBlocks returns the blocks in the roles that they have in two or more results, if those are of one shape.
func recurringBlocks(results []*Result) (recurring []Block) {
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Shape != results[0].Shape }) {
		return nil
	}
	_, all := AllBlocks(results)
	for _, block := range all {
		var once, twice Role
		for _, r := range results {
			roles := rolesOf(r.BlockList, block.Label)
			once, twice = once|roles, twice|once&roles
		}
		if twice != 0 {
			recurring = append(recurring, block.inRoles(twice))
		}
	}
	return recurring
}

func hasPair(table Table, blocks []Block) bool {
	return len(blocks) > 0 && (!table.Ordered() || min(len(table.Rows), len(table.Columns)) > 0)
}

// obstacle returns what rules out a test of these fits, if anything does.
func obstacle(fits []Fitted, specifications bool) Obstacle {
	first := fits[0]
	differ := func(of func(Fitted) string) bool {
		return slices.ContainsFunc(fits, func(f Fitted) bool { return of(f) != of(first) })
	}
	model := func(f Fitted) string {
		terms := slices.Sorted(slices.Values(f.Options.Terms))
		return strings.Join(append(terms, string(f.Result.Family), string(f.Result.Effects)), "\n")
	}
	by := func(f Fitted) string { return strings.Join(f.Options.By, ",") }
	// Blocks that one search found in the edges of all the fits favour none of them.
	found := func(f Fitted) bool { return f.Result.Errors == NoErrors }
	switch {
	case differ(func(f Fitted) string { return string(f.Result.Shape) }):
		return OtherShapes
	case differ(model):
		return OtherModels
	case specifications || differ(by) && oneNetwork(fits):
		return SameData
	case slices.ContainsFunc(fits, found) && (differ(by) || differ(func(f Fitted) string { return fmt.Sprint(found(f)) })):
		return FoundBlocks
	case differ(func(f Fitted) string { return f.Options.Cluster }):
		return OtherClusters
	}
	return ""
}

// commonErrors are robust unless every fit chose otherwise. A fit from before there was a choice made none.
func commonErrors(results []*Result) Errors {
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Errors != IndependentErrors }) {
		return RobustErrors
	}
	return IndependentErrors
}

func (r *Result) termIndex(name string) int {
	return slices.IndexFunc(r.ML.Terms, func(term Term) bool { return term.Name == name })
}

// sharedTerms names the coefficients that are finite in every result. Those of a factor are left out if its levels differ, since
// the reference may.
func sharedTerms(results []*Result) (names []string) {
	siblings := func(r *Result, name string) (all []string) {
		term, _, _ := strings.Cut(name, ").")
		for _, other := range r.ML.Terms {
			if other.Name == term || strings.HasPrefix(other.Name, term+").") {
				all = append(all, other.Name)
			}
		}
		return all
	}
	for _, term := range results[0].ML.Terms {
		first := siblings(results[0], term.Name)
		unlike := func(r *Result) bool {
			return !slices.Equal(siblings(r, term.Name), first) || r.ML.Terms[r.termIndex(term.Name)].Diverges
		}
		if !slices.ContainsFunc(results, unlike) {
			names = append(names, term.Name)
		}
	}
	return names
}

// A tally is the total of some dyads, and their number.
type tally struct{ total, dyads float64 }

func (a tally) plus(times float64, b tally) tally {
	return tally{a.total + times*b.total, a.dyads + times*b.dyads}
}

func (a tally) rate() analysis.Float { return analysis.Float(max(0, a.total) / a.dyads) }

// observe returns the tally of each shared pair in a fit, and that of the rest: the other pairs of two blocks that have its row
// or its column.
func observe(r *Result, table *pairs.Table, places []int) (own, rest []tally) {
	own, rest = make([]tally, table.Len()), make([]tally, table.Len())
	byBlock := make([]tally, table.Blocks())
	for c, pair := range table.All() {
		if places[c] == pairs.None {
			continue
		}
		own[c] = tally{r.ML.Phi[places[c]].Edges, float64(r.ML.Phi[places[c]].Dyads)}
		if table.Between(c) {
			byBlock[pair.R], byBlock[pair.S] = byBlock[pair.R].plus(1, own[c]), byBlock[pair.S].plus(1, own[c])
		}
	}
	for c, pair := range table.All() {
		rest[c] = byBlock[pair.R].plus(1, byBlock[pair.S]).plus(-2*float64(analysis.OneIf(table.Between(c))), own[c])
	}
	return own, rest
}

func (t *ChangeTest) describePairs(outcomes []change.Outcome, table Table, results []*Result, fits []change.Fit) {
	labels := func(c int) Pair {
		r, s := table.At(c)
		return Pair{t.Blocks[r], t.Blocks[s]}
	}
	numbering := table.pairs(len(t.Blocks))
	own, rest := make([][2]tally, len(outcomes)), make([][2]tally, len(outcomes)) // outside the span and inside it
	for k, r := range results {
		ownNow, restNow := observe(r, &numbering, fits[k].Pair)
		for c, o := range outcomes {
			inside := analysis.OneIf(o.Holds(k))
			own[c][inside], rest[c][inside] = own[c][inside].plus(1, ownNow[c]), rest[c][inside].plus(1, restNow[c])
		}
	}
	for c, o := range outcomes {
		pair := PairChange{
			R: labels(c)[0], S: labels(c)[1], Shift: newShift(o), Rate: own[c][1].rate(), OtherRate: own[c][0].rate(),
			RestRate: rest[c][1].rate(), OtherRestRate: rest[c][0].rate(),
		}
		for _, rival := range o.Rivals {
			pair.Rivals = append(pair.Rivals, labels(rival))
		}
		if o.Changed {
			t.Changed = append(t.Changed, labels(c))
		}
		t.Pairs = append(t.Pairs, pair)
	}
}

func newShift(o change.Outcome) Shift {
	s := Shift{Interval: newInterval(o.Change), PAdjusted: o.P, Changed: o.Changed, First: o.From, Last: o.To - 1}
	if o.Changed && o.Earliest < o.Latest {
		s.Between = []int{o.Earliest, o.Latest}
	}
	for _, level := range o.Levels {
		s.Periods = append(s.Periods, newInterval(level))
	}
	return s
}

func newInterval(c change.Change) Interval {
	if math.Abs(c.Estimate) < 1e-10 { // rounding, where the data are the same
		c.Estimate = 0
	}
	if math.IsNaN(c.Estimate) || !(c.Variance.Used > 0) {
		return Interval{analysis.Float(c.Estimate), analysis.NoFloat(), analysis.NoFloat(), analysis.NoFloat()}
	}
	half := c.Variance.HalfWidth()
	return Interval{
		Estimate: analysis.Float(c.Estimate), SE: analysis.Float(math.Sqrt(c.Variance.Used)),
		Low: analysis.Float(c.Estimate - half), High: analysis.Float(c.Estimate + half),
	}
}
