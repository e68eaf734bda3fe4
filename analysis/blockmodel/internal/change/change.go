package change

import (
	"cmp"
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/dyadic"
)

// Significance is the chance of reporting a change where there is none.
const Significance = 0.05

// A Design says what the fits share.
type Design struct {
	Pairs    pairs.Table // of the shared blocks
	Terms    int
	Nodes    int   // in any fit
	Stratum  []int // of each unit that the jackknife deletes
	Sequence bool  // the fits follow each other in time
}

// A Change is how a pair or a term differs between the periods of a span and the others.
type Change struct {
	Span
	Estimate float64 // NaN for a pair that the baseline passes through, or that one side lacks
	Variance dyadic.Variance
	P        float64

	// gain is the chi-square that it would have if all dyads of all periods were independent: how much of the variation between
	// the periods it accounts for.
	gain      float64
	chiSquare float64
}

// An Outcome is the test of a pair or a term. Its Change is the clearest of its contrasts, with P adjusted for all of them and,
// by Holm's method, for all pairs and terms.
type Outcome struct {
	Change
	Changed bool
	// Earliest and Latest bound the period at which a step may have come, if the span is one.
	Earliest, Latest int
	Rivals           []int // the pairs whose change would account for the same data
	// Levels has the estimate in each period. Its variance is what the period adds to that of a difference.
	Levels []Change

	contrast int // the place of the clearest
}

func (o *Outcome) changed() bool { return o != nil && o.Changed }

// A Result is the test of change.
type Result struct {
	P            float64 // of any change
	Pairs, Terms []Outcome
	// Cohesion is a shift that is common to the pairs within groups, to first order, but for any that stand out more clearly
	// by themselves. It is nil where there is no such test.
	Cohesion *Outcome
	// Crowded says that more pairs stand out than can be set apart, so that the baseline has changed too.
	Crowded bool
}

// A study is the periods and their contrasts.
type study struct {
	Design
	periods   []*period
	contrasts []*contrast
	within    []int       // the pairs within groups
	meanPhi   []float64   // over the periods, centred on the shared blocks
	meanSlope [][]float64 // of the levels on each term
	sharing   []float64   // the mean of the cells'
	fewest    []float64   // likewise
	strata    [][]int     // the units of each; nil if the dyads are taken as independent
	moves     [][]move    // by unit, summed over the periods
}

// Test compares two or more fits of one model.
func Test(ctx context.Context, d Design, fits []Fit) (*Result, error) {
	analysis.ProgressOf(ctx).Begin("test of change", 2*len(fits)) // each fit is reduced to a period, and tested
	s, err := newStudy(ctx, d, fits)
	if err != nil {
		return nil, err
	}
	none := make([]bool, s.Pairs.Len())
	eta, err := s.fitSteady(ctx, none)
	if err != nil {
		return nil, err
	}
	s.sumSides(eta)
	s.measurePersistence(ctx)
	r, err := s.testWithout(ctx, none, eta)
	if err != nil || r.P > Significance || !s.interacts() {
		return r, err
	}
	return r, s.newSearch().locate(ctx, r, eta)
}

// testWithout tests every pair and term against baselines that leave some pairs out. The sides must be those of eta.
func (s *study) testWithout(ctx context.Context, apart []bool, eta [][]float64) (*Result, error) {
	if err := s.fitBaselines(apart); err != nil {
		return nil, err
	}
	analysis.ProgressOf(ctx).Expect(len(s.periods)) // there may be a second test and a third
	measuring, finish := analysis.Part(ctx, len(s.periods))
	s.measureVariances(measuring)
	finish()
	r := s.test()
	s.describeLevels(r, eta)
	return r, ctx.Err()
}

func newStudy(ctx context.Context, d Design, fits []Fit) (*study, error) {
	s, errs := &study{Design: d, periods: make([]*period, len(fits))}, make([]error, len(fits))
	analysis.Parallel(len(fits), func(t int) {
		ctx, finish := analysis.Part(ctx, 1)
		defer finish()
		s.periods[t], errs[t] = newPeriod(ctx, &d, fits[t])
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	count := s.Pairs.Len()
	for _, span := range spans(len(fits), d.Sequence) {
		k := &contrast{Span: span, in: make([]side, count), out: make([]side, count), difference: make([]float64, count)}
		s.contrasts = append(s.contrasts, k)
	}
	for c := range count {
		if !s.Pairs.Between(c) {
			s.within = append(s.within, c)
		}
	}
	s.meanPhi = s.meanOverPeriods(func(p *period, c int) float64 { return p.cells[c].phi })
	s.Pairs.Residuals(s.meanPhi, s.meanPhi, s.Pairs.MainEffects(s.meanPhi))
	s.sharing = s.meanOverPeriods(func(p *period, c int) float64 { return p.cells[c].sharing })
	s.fewest = s.meanOverPeriods(func(p *period, c int) float64 { return p.cells[c].fewest })
	for u := range s.Terms {
		s.meanSlope = append(s.meanSlope, s.meanOverPeriods(func(p *period, c int) float64 { return p.terms[u].slope[c] }))
	}
	if fits[0].Assume.Robust {
		s.strata, s.moves = make([][]int, slices.Max(d.Stratum)+1), make([][]move, len(d.Stratum))
		for unit, stratum := range d.Stratum {
			s.strata[stratum] = append(s.strata[stratum], unit)
			for _, p := range s.periods {
				s.moves[unit] = addMoves(s.moves[unit], p.moves[unit])
			}
		}
	}
	return s, nil
}

// share is a period's weight in the mean of a pair: its edges, if it has the pair.
func (p *period) share(c int) float64 {
	return float64(p.At.Model.Network.EdgeCount() * analysis.OneIf(p.cells[c].dyads > 0))
}

// meanOverPeriods is 0 for a pair that no period has.
func (s *study) meanOverPeriods(value func(p *period, c int) float64) []float64 {
	mean := make([]float64, s.Pairs.Len())
	for c := range mean {
		total := 0.0
		for _, p := range s.periods {
			mean[c] += p.share(c) * value(p, c)
			total += p.share(c)
		}
		mean[c] /= max(total, 1)
	}
	return mean
}

func (s *study) interacts() bool { return s.Pairs.Free() > 0 }

func (s *study) hasCohesion() bool { return len(s.within) > 2 && s.Pairs.Free() > 1 }

// pairFamily is the number of tests that the pairs count for. With one free interaction, they all test the same thing.
func (s *study) pairFamily() float64 {
	if s.Pairs.Free() == 1 {
		return 1
	}
	return float64(s.Pairs.Len())
}

func (s *study) fitBaselines(apart []bool) error {
	for _, k := range s.contrasts {
		if err := s.fitBaseline(k, apart); err != nil {
			return err
		}
	}
	return nil
}

// test tests every pair and term against the present baselines. The p-value of any change is the least adjusted one.
func (s *study) test() *Result {
	count := s.Pairs.Len()
	withCohesion := slices.ContainsFunc(s.contrasts, func(k *contrast) bool { return k.cohesion != nil })
	all := make([]Outcome, count+s.Terms)
	analysis.Parallel(len(all), func(e int) {
		if e < count {
			all[e] = s.clearest(func(k *contrast) Change { return s.pairChange(k, e) })
		} else {
			all[e] = s.clearest(func(k *contrast) Change { return s.termChange(k, e-count) })
		}
	})
	if withCohesion {
		all = append(all, s.clearest(s.cohesionChange))
	}
	s.adjust(all)
	r := &Result{P: 1, Pairs: all[:count], Terms: all[count : count+s.Terms]}
	for _, o := range all {
		r.P = min(r.P, o.P)
	}
	if withCohesion {
		r.Cohesion = &all[len(all)-1]
	}
	return r
}

// adjust applies Holm's correction, in which pairs that all test the same thing count once.
func (s *study) adjust(all []Outcome) {
	merged := 0 // the pairs that count with the next
	if s.interacts() {
		merged = s.Pairs.Len() - int(s.pairFamily())
	} else {
		all = all[s.Pairs.Len():]
	}
	p := slices.Repeat([]float64{1}, len(all)-merged)
	for e, o := range all {
		p[max(0, e-merged)] = min(p[max(0, e-merged)], o.P)
	}
	adjusted := analysis.Holm(p)
	for e := range all {
		if all[e].P < 1 {
			all[e].P = adjusted[max(0, e-merged)]
		}
		all[e].Changed = all[e].P <= Significance
	}
}

// clearest returns the change with the largest gain, which is the least-squares choice of a span, among those whose interval
// excludes zero if there are any. Its p-value is the least of all, with Bonferroni's correction.
func (s *study) clearest(change func(*contrast) Change) Outcome {
	var changes []Change
	var o Outcome
	least := 1.0
	for at, k := range s.contrasts {
		next := change(k)
		if !analysis.Float(next.Estimate + next.Variance.Used + next.P).Exists() { // as for a pair that is complete throughout
			next = k.untested()
		}
		changes, least = append(changes, next), min(least, next.P*float64(len(s.contrasts)))
		shown, wasShown := next.P <= Significance, o.P <= Significance
		if at == 0 || math.IsNaN(o.Estimate) || shown && !wasShown || shown == wasShown && next.gain > o.gain*(1+1e-9)+1e-12 {
			o.Change, o.contrast = next, at
		}
	}
	o.P = least
	if !s.Sequence {
		return o
	}
	o.Change = s.asStep(o.Change)
	// A step may have come wherever the chi-square is this close to its largest, with 95% confidence (Siegmund, International
	// Statistical Review 56, 1988). The gains are brought to the scale of the step's own chi-square.
	const margin = 7.35
	o.Earliest, o.Latest = o.From, o.From
	for _, other := range changes {
		other = s.asStep(other)
		alike := other.To == o.To && other.Estimate*o.Estimate > 0
		if alike && o.To == len(s.periods) && other.gain*o.chiSquare > o.gain*(o.chiSquare-margin) {
			o.Earliest, o.Latest = min(o.Earliest, other.From), max(o.Latest, other.From)
		}
	}
	return o
}

// asStep turns the change of the first period into that of all the later ones.
func (s *study) asStep(c Change) Change {
	if c.From == 0 {
		c.Span, c.Estimate = Span{1, len(s.periods)}, -c.Estimate
	}
	return c
}

// describeLevels gives the periods' estimates of every term, and of the pairs that changed. Each period takes its share of the
// variance of its own contrast, so that the shares of two periods add up to the variance of their difference, as with floating
// absolute risks (Easton, Peto and Babiker, Statistics in Medicine 10, 1991).
func (s *study) describeLevels(r *Result, eta [][]float64) {
	alone := func(t int) *contrast { return s.contrasts[min(t, len(s.contrasts)-1)] }
	for u := range r.Terms {
		for t, p := range s.periods {
			_, _, own, others := s.poolTerm(Span{t, t + 1}, u)
			v := alone(t).variances[s.Pairs.Len()+u]
			v.Used *= others / (own + others)
			r.Terms[u].Levels = append(r.Terms[u].Levels, Change{Estimate: p.terms[u].estimate, Variance: v})
		}
	}
	for c := range r.Pairs {
		if !r.Pairs[c].Changed {
			continue
		}
		levels := make([]Change, len(s.periods))
		var sum, total float64
		for t, p := range s.periods {
			if p.cells[c].dyads == 0 {
				continue
			}
			k := alone(t)
			level, own := p.cells[c].side(eta[t][c]).level()
			_, in := k.in[c].level()
			_, out := k.out[c].level()
			levels[t] = Change{Estimate: level, Variance: s.pairChange(k, c).Variance}
			levels[t].Variance.Used *= own / (in + out)
			sum += p.share(c) * level
			total += p.share(c)
		}
		for t, p := range s.periods {
			levels[t].Estimate += s.meanPhi[c] - sum/total
			if _, _, identified := s.departure(alone(t), c); p.cells[c].dyads == 0 || !identified {
				levels[t] = Change{Estimate: math.NaN()}
			}
		}
		r.Pairs[c].Levels = levels
	}
}
