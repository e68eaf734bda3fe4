package change

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
)

// A pair that has changed drags the baseline with it, so that others seem to have changed the opposite way. The cure is to set
// apart the pair that stands out most and fit again, until none stands out (Brown, Applied Statistics 23, 1974). A pair that no
// longer stands out is put back. If all groups keep more to themselves, their pairs carry the baseline along together, and so are
// set apart together.

// A search finds few pairs whose change accounts for all that the contrasts show.
type search struct {
	*study
	apart  []bool
	pinned bool // whether all the pairs within groups stay apart
	// noise is, by contrast and pair, the design effect of the first test. critical is the chi-square that was significant there.
	noise, critical [][]float64
}

func (s *study) newSearch() *search {
	f := &search{study: s, apart: make([]bool, s.Pairs.Len())}
	tail := Significance / 2 / (s.pairFamily() * float64(len(s.contrasts)))
	z := distuv.UnitNormal.Quantile(1 - tail)
	for _, k := range s.contrasts {
		var noise, critical []float64
		for _, v := range k.variances[:s.Pairs.Len()] {
			t := z + (z*z*z+z)/(4*v.DF) // Student's quantile, to first order
			noise, critical = append(noise, v.Used/v.Dyad), append(critical, t*t)
		}
		f.noise, f.critical = append(f.noise, noise), append(f.critical, critical)
	}
	return f
}

// locate replaces the pairs of the first test with those of a test in which the pairs that stand out are set apart. The first
// test stands if the second finds nothing.
func (f *search) locate(ctx context.Context, r *Result, eta [][]float64) error {
	cohesion := r.Cohesion
	clearer := func(o Outcome) bool { return o.chiSquare > cohesion.chiSquare }
	f.pinned = cohesion.changed() && !slices.ContainsFunc(r.Pairs, clearer)
	again, eta, err := f.attribute(ctx, eta)
	if err == nil && !f.pinned {
		cohesion = again.Cohesion
		if cohesion.changed() {
			f.pinned = true
			again, _, err = f.attribute(ctx, eta)
		}
	}
	if err != nil || !f.pinned && !slices.ContainsFunc(again.Pairs, func(o Outcome) bool { return o.Changed }) {
		return err
	}
	r.Pairs, r.Cohesion = again.Pairs, cohesion
	for c := range r.Pairs { // the second test is made only if the first rejects
		r.Pairs[c].P = max(r.Pairs[c].P, r.P)
	}
	if f.Pairs.Free() == 1 && slices.Contains(f.apart, true) {
		f.shareOneRatio(r.Pairs)
		return nil
	}
	for c := range r.Pairs {
		if pair := &r.Pairs[c]; pair.Changed {
			pair.Rivals = f.rivals(pair.contrast, c)
			r.Crowded = r.Crowded || !f.apart[c] && analysis.CountTrue(f.apart) == f.mostApart()
		}
	}
	return nil
}

// shareOneRatio gives every pair the outcome of the one that is apart, where there is one free interaction. The logarithm of that
// ratio has the first and the last pair above the line, and the others below it; without direction, the one other twice.
func (f *search) shareOneRatio(all []Outcome) {
	power := []float64{1, -1, -1, 1}
	if len(all) == 3 {
		power = []float64{1, -2, 1}
	}
	apart := slices.Index(f.apart, true)
	for c := range all {
		if times := power[apart] / power[c]; c != apart {
			all[c] = all[apart]
			all[c].Estimate, all[c].Variance.Used, all[c].Levels = times*all[c].Estimate, times*times*all[c].Variance.Used, nil
		}
	}
}

// attribute sets pairs apart, and returns the test and the steady model without them. A large change is not linear, so the search
// is repeated from the steady model of the last one.
func (f *search) attribute(ctx context.Context, eta [][]float64) (*Result, [][]float64, error) {
	const mostRounds = 4
	for range mostRounds {
		before := f.apart
		err := f.searchOnce(ctx)
		if err != nil {
			return nil, nil, err
		}
		if slices.Equal(before, f.apart) {
			break
		}
		eta, err = f.fitSteady(ctx, f.apart)
		if err != nil {
			return nil, nil, err
		}
		f.sumSides(eta)
	}
	r, err := f.testWithout(ctx, f.apart, eta)
	return r, eta, err
}

// mostApart leaves the baseline about half of what the pairs between groups can tell.
func (s *study) mostApart() int {
	free := s.Pairs.Free()
	return max(1, min(free, len(s.within)+min((free-len(s.within))/2, 2*s.Pairs.Blocks())))
}

func (f *search) searchOnce(ctx context.Context) error {
	f.apart = make([]bool, f.Pairs.Len())
	if err := f.fitBaselines(f.apart); err != nil {
		return err
	}
	for _, c := range f.within {
		identifies := func(k *contrast) bool {
			_, _, identified := f.departure(k, c)
			return identified
		}
		if f.pinned && slices.ContainsFunc(f.contrasts, identifies) {
			f.setApart(c, true)
		}
	}
	thresholds := f.thresholds()
	for range 4 * f.mostApart() { // the contrasts differ in their weights, so the steps could go round in a circle
		weakest, strongest, least, most := -1, -1, 1.0, 0.0
		suspect := f.suspects(thresholds)
		for c, apart := range f.apart {
			if !apart && !suspect[c] {
				continue
			}
			chiSquare, overCritical := f.evidence(c)
			if apart && overCritical < least && (!f.pinned || f.Pairs.Between(c)) {
				weakest, least = c, overCritical
			} else if !apart && overCritical > 1 && chiSquare > most {
				strongest, most = c, chiSquare
			}
		}
		switch {
		case weakest >= 0:
			f.setApart(weakest, false)
		case strongest >= 0 && analysis.CountTrue(f.apart) < f.mostApart() && ctx.Err() == nil:
			f.setApart(strongest, true)
		default:
			return ctx.Err()
		}
	}
	return nil
}

// thresholds returns, by contrast and pair, a departure that would be just short of critical if the baseline were known.
func (f *search) thresholds() [][]float64 {
	thresholds := table[float64](len(f.contrasts), f.Pairs.Len())
	for at, k := range f.contrasts {
		for c := range thresholds[at] {
			thresholds[at][c] = 0.999 * math.Sqrt(f.critical[at][c]*f.noise[at][c]*k.dyadVariance(c))
		}
	}
	return thresholds
}

// suspects marks the few pairs that might stand out, which is much quicker than finding the evidence of each. The baseline on the
// log scale lies between 0 and the baseline itself, and that bounds the departure.
func (f *search) suspects(thresholds [][]float64) []bool {
	suspect := make([]bool, f.Pairs.Len())
	for at, k := range f.contrasts {
		for c, threshold := range thresholds[at] {
			baseline, _, _ := f.baselineWithout(k, c)
			if math.Abs(k.difference[c]) > threshold || math.Abs(k.difference[c]-baseline) > threshold {
				suspect[c] = true
			}
		}
	}
	return suspect
}

func (f *search) setApart(c int, apart bool) {
	f.apart[c] = apart
	analysis.Parallel(len(f.contrasts), func(at int) {
		k := f.contrasts[at]
		k.baseline.Reweigh(c, float64(analysis.OneIf(!apart))/k.dyadVariance(c))
		k.fitted = k.baseline.Effects(k.difference)
	})
}

// chiSquare returns that of a pair's departure in one contrast, or 0 if it cannot be tested.
func (f *search) chiSquare(at, c int) (chiSquare float64, enoughEdges bool) {
	k := f.contrasts[at]
	departure, ofBaseline, identified := f.departure(k, c)
	if !identified {
		return 0, false
	}
	return departure * departure / (f.noise[at][c] * (k.dyadVariance(c) + ofBaseline)), k.enoughEdges(c, departure)
}

// evidence returns a pair's largest chi-square over the contrasts, and its largest ratio to the critical value. Of pairs that
// the data cannot tell apart, the one whose observed rate has moved most comes out a little ahead.
func (f *search) evidence(c int) (chiSquare, overCritical float64) {
	for at, k := range f.contrasts {
		if own, enough := f.chiSquare(at, c); enough && own > 1 {
			rate := func(a side) float64 { return (a.total + 0.5) / a.dyads }
			own *= 1 + 1e-5*math.Abs(math.Log(rate(k.in[c])/rate(k.out[c])))
			chiSquare, overCritical = max(chiSquare, own), max(overCritical, own/f.critical[at][c])
		}
	}
	return chiSquare, overCritical
}

// rivals returns the pairs whose change would account for that of c about as well, in its place: their chi-square is within the
// 5% point of its own.
func (f *search) rivals(at, c int) (rivals []int) {
	const margin = 3.84
	k := f.contrasts[at]
	if !f.apart[c] {
		return nil
	}
	unexplained := make([]float64, len(f.apart))
	for d := range unexplained {
		unexplained[d], _ = f.chiSquare(at, d)
	}
	reweigh := func(weight float64) {
		k.baseline.Reweigh(c, weight)
		k.fitted = k.baseline.Effects(k.difference)
	}
	reweigh(1 / k.dyadVariance(c))
	defer reweigh(0)
	for d, apart := range f.apart {
		// What c leaves unexplained of another pair is that pair's own change, and does not make it a rival.
		if other, _ := f.chiSquare(at, d); !apart && other-unexplained[d] > max(margin, unexplained[c]-margin) {
			rivals = append(rivals, d)
		}
	}
	return rivals
}
