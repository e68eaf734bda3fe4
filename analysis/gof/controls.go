package gof

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/partition"
)

// A control holds the measurements of a network that was drawn from the fit, and then of draws from a refit to it.
//
// Even a correct model's draws differ from the network that it was fitted to. Node effects copy the noise in each
// degree, and a draw adds that noise again; a penalty shrinks the contrasts. The model is true for a control, so the
// control shows how large these differences are.
type control []measurements

const drawsOfControl = 5

// In units of progress, a draw and its measurements are worth 1.
const (
	refitWork   = 10
	controlWork = refitWork + drawsOfControl
)

// controls refits the model to its own draws. A refit that fails is left out, with a warning.
func (p *plan) controls(ctx context.Context, model generative.Model, options Options) ([]control, analysis.Warnings, error) {
	var controls []control
	var warnings analysis.Warnings
	for k := range *options.Refits {
		random := analysis.Random(p.seed, uint64(MaxDraws+1+k))
		drawn, err := model.Draw(analysis.WithProgress(ctx, nil), random)
		if err != nil {
			return nil, nil, err
		}
		refitting, finish := analysis.Part(ctx, refitWork)
		refit, refitErr := options.Refit(refitting, drawn)
		finish()
		if refitErr != nil && ctx.Err() == nil {
			warnings = nil // one warning counts all the failures
			warnings.Addf(analysis.RefitsFailed,
				"%d of the %d refits to the model's own draws failed, and are left out; the last said: %v",
				k+1-len(controls), *options.Refits, refitErr)
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		// The refit may have left out nodes.
		own := newPlan(refit.Observed(), Options{Seed: random.Uint64()})
		own.weighted = p.weighted
		own.unit = p.unit
		if p.groups != nil {
			own.groups = new(*p.groups)
			own.groups.codes = partition.Align(p.groups.codes, drawn.IDs(), refit.Observed().IDs())
		}
		drawing, finish := analysis.Part(ctx, drawsOfControl)
		measured, err := own.measureAll(drawing, refit, drawsOfControl)
		finish()
		if err != nil {
			return nil, nil, err
		}
		controls = append(controls, measured)
	}
	return controls, warnings, nil
}

// offset returns the average, moved by the mean difference between a control and the draws of its refit.
func offset(average []float64, controls []control, row func(measurements) []float64) []float64 {
	moved := append([]float64{}, average...)
	for _, c := range controls {
		floats.AddScaled(moved, 1/float64(len(controls)), row(c[0]))
		for _, draw := range c[1:] {
			floats.AddScaled(moved, -1/float64(len(controls)*drawsOfControl), row(draw))
		}
	}
	return moved
}
