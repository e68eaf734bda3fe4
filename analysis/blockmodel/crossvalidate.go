package blockmodel

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/solver"
	"blockfit/analysis/network"
)

// crossValidate scores every step of the path by the deviance of held-out dyads, and chooses the best. A fold that cannot be
// fitted is not scored.
func (s *selector) crossValidate(ctx context.Context, f *fit, lambdaMax float64, settings mlSettings) error {
	settings.purpose = forPrediction
	lambdas := []float64{lambdaMax}
	for step := 1; step <= lastStep && lambdaMax > 0; step++ { // if every ML estimate is 0, the null fit is the whole path
		lambdas = append(lambdas, lambdaAt(lambdaMax, step))
	}
	o := f.options
	analysis.ProgressOf(ctx).Begin("cross-validation", o.Folds)
	seed := o.Seed
	if f.model.HasHidden() { // these folds must be independent of the one that is hidden already
		seed ^= analysis.Mix(o.Holdout.Seed)
	}
	deviances, outcomes, errs := make([][]float64, o.Folds), make([]Refits, o.Folds), make([]error, o.Folds)
	analysis.Parallel(o.Folds, func(fold int) {
		ctx, finish := analysis.Part(ctx, 1)
		defer finish()
		holdout := network.Holdout{Seed: seed, Folds: o.Folds, Fold: fold}
		deviances[fold], outcomes[fold], errs[fold] = scoreFold(ctx, f.model, holdout, lambdas, settings)
	})
	s.heldOut, s.folds = make([]float64, len(lambdas)), &Refits{}
	for fold, err := range errs {
		if solver.Failed(err) {
			s.folds.add(Refits{Count: 1, Failed: 1})
			continue
		} else if err != nil {
			return err
		}
		floats.AddScaled(s.heldOut, 1/f.dispersion.Used, deviances[fold])
		s.folds.add(outcomes[fold])
	}
	if s.folds.Failed == o.Folds {
		return analysis.InputErrorf("none of the %d folds could be fitted; use more %s, or another %s",
			o.Folds, optionFolds, optionCriterion)
	}
	// Near the end of the path the scores differ by rounding alone, so the first that is as good as the least wins.
	least := floats.Min(s.heldOut)
	for s.heldOut[s.best] > least+1e-6 {
		s.best++
	}
	return nil
}

// scoreFold returns the deviance of one fold's dyads at each lambda. The fold has its own ML fit, and so its own adaptive
// weights. Its hidden dyads are filled in from that fit, so its log-likelihood is on the scale of the whole, and so is lambda.
func scoreFold(
	ctx context.Context, m *likelihood.Model, holdout network.Holdout, lambdas []float64, settings mlSettings,
) ([]float64, Refits, error) {
	analysis.ProgressOf(ctx).Begin("", mlWork+len(lambdas))
	spec, whole := m.Spec, cmp.Or(m.Visible, m.Dyads)
	spec.Visible = whole.Hiding(holdout)
	training, err := newLikelihood(ctx, spec, settings)
	if err != nil {
		return nil, Refits{}, err
	}
	fitting, finish := analysis.Part(ctx, mlWork)
	ml, point, err := fitML(fitting, training, settings)
	finish()
	if err != nil {
		return nil, Refits{}, err
	}
	heldOut := point.HeldOut(whole)
	l, err := newLasso(ctx, point, ml)
	if err != nil {
		return nil, Refits{}, err
	}
	l.path.Loosen() // the deviances are far less certain than that
	deviance, logFactorials := make([]float64, len(lambdas)), m.LogFactorials-training.LogFactorials
	for step, lambda := range lambdas {
		theta, logLik, err := l.next(ctx, cmp.Or(lambda, l.lambdaMax)) // the fold's own null fit, if there is no path
		if solver.Failed(err) && step > 0 {                            // an estimate has run too far towards infinity
			copy(deviance[step:], slices.Repeat(deviance[step-1:step], len(deviance)-step))
			ml.unbounded = true
			break
		} else if err != nil {
			return nil, Refits{}, err
		}
		logPartition := floats.Dot(theta, ml.statistics) - training.LogFactorials - logLik
		deviance[step] = -2 * (heldOut.LogLik(theta, logPartition) - logFactorials)
		analysis.ProgressOf(ctx).Add(1)
	}
	outcome := Refits{Count: 1, LostNode: analysis.OneIf(ml.padded), Unbounded: analysis.OneIf(ml.unbounded)}
	for c := range m.Pairs.Len() {
		outcome.EmptiedPair = max(outcome.EmptiedPair, analysis.OneIf(training.IsEmpty(c) && !m.IsEmpty(c)))
	}
	return deviance, outcome, nil
}
