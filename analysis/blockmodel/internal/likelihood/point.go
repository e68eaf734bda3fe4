package likelihood

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// A Point is a model evaluated at some parameters. It owns all that depends on them, so two points do not disturb each other.
// One point must not be used by two goroutines at once.
type Point struct {
	Model *Model
	Theta []float64
	Moments
	sums      dyadSums
	gapWeight []float64 // w of each gap
	gapByTerm []float64 // the sum of w x over the gaps at each class; terms by classes
}

// dyadSums compute the moments without visiting each dyad. There is one type for each kind of effects, and two for mutual.
type dyadSums interface {
	// evaluate fills the moments at theta. It may leave them unfinished if the context is cancelled.
	evaluate(ctx context.Context, theta []float64, moments *Moments)
	// addEffectInformation adds to out the product of v with the rows and columns of the information that belong to the effects.
	addEffectInformation(moments *Moments, v, out []float64)
}

// At evaluates the model at theta. If the context is cancelled, the point is unfinished.
func (m *Model) At(ctx context.Context, theta []float64) *Point {
	p := m.NewPoint()
	p.MoveTo(ctx, theta)
	return p
}

// NewPoint returns the storage for a point, which is evaluated by MoveTo or by a solver.
func (m *Model) NewPoint() *Point {
	p := &Point{Model: m, Theta: m.Vector(), Moments: newMoments(&m.Layout)}
	switch {
	case m.Covariates.Mutual && m.actors.strata != nil:
		p.sums, p.PairCovariance = newMutualSeries(m), make([]float64, m.Pairs.Len())
	case m.Covariates.Mutual:
		p.sums, p.PairCovariance = newMutualSums(m), make([]float64, m.Pairs.Len())
	case m.NodeEffects:
		p.sums = newNodeSums(m)
	case m.sites != nil:
		p.sums = &sweptBlockSums{sweptSums: newSweptSums(m)}
	default:
		p.sums = newBlockSums(m)
	}
	return p
}

// MoveTo evaluates the model at other parameters, in the point's own storage.
func (p *Point) MoveTo(ctx context.Context, theta []float64) {
	copy(p.Theta, theta)
	p.sums.evaluate(ctx, p.Theta, &p.Moments)
	if !p.Model.Covariates.Mutual {
		p.subtractGaps()
	}
}

// LogLik returns the log-likelihood of the observed data.
func (p *Point) LogLik() float64 {
	return floats.Dot(p.Theta, p.Model.Observed) - p.LogPartition - p.Model.LogFactorials
}

// MultiplyInformation sets out to the Fisher information times v, as if no phi were constrained.
func (p *Point) MultiplyInformation(v, out []float64) {
	m := p.Model
	clear(m.Effects(out))
	beta, phi := m.Terms(v), m.Phi(v)
	outTerms, outPhi := m.Terms(out), m.Phi(out)
	floats.MulTo(outPhi, p.PairWeight, phi)
	for c, covariance := range p.PairCovariance {
		if covariance != 0 {
			outPhi[c] += covariance * phi[m.Pairs.Opposite(c)]
		}
	}
	if m.TermCount > 0 {
		for t := range outTerms {
			outTerms[t] = floats.Dot(p.GramRow(t), beta)
		}
		for c := range outPhi {
			outPhi[c] += floats.Dot(p.Cross(c), beta)
			floats.AddScaled(outTerms, phi[c], p.Cross(c))
		}
	}
	p.sums.addEffectInformation(&p.Moments, v, out)
	if m.NodeEffects && !m.Covariates.Mutual {
		p.subtractGapInformation(v, out)
	}
}

// Couple takes the change that each pair's level would make alone, its score over its weight. Under mutual, it makes those the
// changes of opposite pairs that move together.
func (p *Point) Couple(change []float64) {
	for c := range p.PairCovariance {
		p.CouplePair(change, c)
	}
}

// CouplePair is the part of Couple that falls to one pair. The first of two opposite pairs does both.
func (p *Point) CouplePair(change []float64, c int) {
	other, covariance := p.Model.Pairs.Opposite(c), p.PairCovariance[c]
	switch {
	case other == c:
		change[c] /= 1 + covariance/p.PairWeight[c]
	case other > c:
		forth, back := covariance/p.PairWeight[c], covariance/p.PairWeight[other]
		own, opposite := change[c], change[other]
		change[c] = (own - forth*opposite) / (1 - forth*back)
		change[other] = (opposite - back*own) / (1 - forth*back)
	}
}
