package blockmodel

import (
	"cmp"
	"context"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// Fit fits the model that the options describe: by maximum likelihood with standard errors and tests, and by the adaptive lasso
// along its whole path. A fit that does not converge is an error, never a result.
//
// With a holdout, the fit is for prediction and has no standard errors or findings.
func Fit(ctx context.Context, net *network.Network, o Options) (*Result, error) {
	o, err := o.Resolve(net)
	if err != nil {
		return nil, err
	}
	s, err := newSample(net, o)
	if err != nil {
		return nil, err
	}
	purpose := forInference
	if o.Holdout.Folds > 0 {
		purpose = forPrediction
	}
	analysis.ProgressOf(ctx).Begin("known blocks", 1+o.Bootstrap)
	o.advise(analysis.ProgressOf(ctx))
	fitting, finish := analysis.Part(ctx, 1)
	f, err := fitSample(fitting, s, o, purpose)
	finish()
	if err != nil {
		return nil, s.explain(err)
	}
	result := f.describe(net.NodeCount())
	result.Warnings = slices.Concat(sampleWarnings(net, result), f.model.Covariates.Warnings, f.warnings(result))
	result.unsettled = f.unsettled()
	if o.Bootstrap > 0 {
		err = f.bootstrap(ctx, result)
	}
	return result, err
}

// advise names the option that costs the most time.
func (o Options) advise(progress *analysis.Progress) {
	switch {
	case o.Bootstrap > 0:
		progress.Advise("a smaller %s would shorten it", optionBootstrap)
	case slices.Contains(o.Criteria, CV):
		progress.Advise("fewer %s, or %s, would shorten it", optionFolds, optionCriterion.Set(string(BIC)))
	case slices.Contains(o.Terms, string(terms.Mutual)):
		progress.Advise("leaving mutual out of %s would shorten it, and robust errors allow for reciprocity", optionTerms)
	case len(o.Terms) > 0 && o.Effects == NodeEffects:
		progress.Advise("fewer %s, rounding their attributes, or %s would shorten it", optionTerms, withBlockEffects)
	case len(o.Terms) > 0:
		progress.Advise("fewer %s, or rounding their attributes, would shorten it", optionTerms)
	default:
		progress.Advise("fewer blocks in %s would shorten it", optionBy)
	}
}

// A purpose says what a fit is for.
type purpose int

const (
	forInference purpose = iota
	// forPrediction is for refits. They need no standard errors, and may be awkward in ways that the data are not.
	forPrediction
)

// A fit is the outcome of every step of the estimator on one sample.
type fit struct {
	options Options
	sample  *sample
	model   *likelihood.Model

	scale      weightScale
	ml         *mlFit
	dispersion *inference.Dispersion
	clusters   clusters
	assessment *inference.Assessment // nil if there are no errors or tests
	lasso      *lassoFit
}

// The units of progress that the stages of a fit are worth. One is about a step of the lasso's path.
const (
	mlWork     = 8
	errorsWork = 20
	pathWork   = 75
	foldWork   = mlWork + lastStep/2 // the late steps are the quicker
)

func lassoWork(o Options) int {
	return pathWork + o.Folds*foldWork*analysis.OneIf(slices.Contains(o.Criteria, CV))
}

func (o Options) assesses(purpose purpose) bool {
	return purpose == forInference && !o.FoundInSameEdges
}

func fitSample(ctx context.Context, s *sample, o Options, purpose purpose) (*fit, error) {
	analysis.ProgressOf(ctx).Begin("", mlWork+errorsWork*analysis.OneIf(o.assesses(purpose))+lassoWork(o))
	f := &fit{options: o, sample: s, scale: newWeightScale(s.net, o)}
	spec, err := s.spec(o, f.scale.working)
	if err != nil {
		return nil, err
	}
	f.model, err = newLikelihood(ctx, spec, f.mlSettings(purpose))
	if err != nil {
		return nil, err
	}
	return f, f.estimate(ctx, purpose)
}

func (f *fit) mlSettings(purpose purpose) mlSettings {
	return mlSettings{separation: f.options.Separation, purpose: purpose, count: f.scale.firstCount(f.options)}
}

// estimate takes the steps that follow the making of the model.
func (f *fit) estimate(ctx context.Context, purpose purpose) error {
	o := f.options
	if purpose == forInference {
		if err := checkTerms(ctx, f.model); err != nil {
			return err
		}
	}
	settings := f.mlSettings(purpose)
	fitting, finish := analysis.Part(ctx, mlWork)
	at, err := f.fitMLAndDispersion(fitting, &settings)
	finish()
	if err != nil {
		return err
	}
	if o.assesses(purpose) {
		return f.assessAndFitLasso(ctx, at, settings)
	}
	f.lasso, err = f.fitLasso(ctx, at, settings)
	return err
}

// fitMLAndDispersion returns the point at which the standard errors are taken, and settles the unit of the pseudo-counts.
func (f *fit) fitMLAndDispersion(ctx context.Context, settings *mlSettings) (at *likelihood.Point, err error) {
	const newtonSteps = 12 // about as many as the null fit and the full one take
	analysis.ProgressOf(ctx).Begin("maximum likelihood", newtonSteps)
	o := f.options
	f.ml, at, err = fitML(ctx, f.model, *settings)
	if err != nil {
		return nil, err
	}
	f.dispersion = f.scale.dispersion(ctx, at, o)
	if o.Dispersion == AutoDispersion && o.CountUnit == 0 && f.dispersion.Used != settings.count {
		// The weights over their dispersion vary as counts do, so the dispersion is the unit of the pseudo-counts.
		settings.count = f.dispersion.Used
		if f.ml.adjusted {
			f.ml, at, err = fitML(ctx, f.model, *settings)
		}
	}
	return at, err
}

// assessAndFitLasso takes two steps that each need only the ML fit. They run side by side, at the cost of a second point.
func (f *fit) assessAndFitLasso(ctx context.Context, at *likelihood.Point, settings mlSettings) (err error) {
	f.clusters, err = f.sample.findClusters(f.options)
	if err != nil {
		return err
	}
	assessing, finish := analysis.Part(ctx, errorsWork)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var lassoErr error
	steps := []func(){
		func() {
			defer finish()
			f.assessment, err = inference.Assess(assessing, at, f.clusters.assumptions(f.options.Errors, f.dispersion))
			if err != nil {
				cancel()
			}
		},
		func() { f.lasso, lassoErr = f.fitLasso(ctx, f.model.NewPoint(), settings) },
	}
	analysis.Parallel(len(steps), func(k int) { steps[k]() })
	return cmp.Or(err, lassoErr)
}

// An estimate is a fitted point, reduced to what a result says of it.
type estimate struct {
	theta  []float64
	logLik float64   // of the observed data, even where adjusted data were fitted
	totals []float64 // the expected total of each pair
}

func estimateAt(p *likelihood.Point) estimate {
	return estimate{slices.Clone(p.Theta), p.LogLik(), slices.Clone(p.Model.Phi(p.Expected))}
}
