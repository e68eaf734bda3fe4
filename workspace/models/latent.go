package models

import (
	"context"
	"regexp"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/latent"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/latentreport"
)

// Latent fits a latent space model.
type Latent struct {
	Options latent.Options
	Result  *latent.Result
}

func (*Latent) Kind() Kind { return Kind{Name: "latent", Title: "Latent space model", Algorithm: 4} }

func (*Latent) Revisions() []Revision {
	return []Revision{
		{Algorithm: 2, Change: "each arc of a directed network is modelled", Model: `{"symmetrise": true}`},
		{
			Algorithm: 3,
			Change:    "a map is tested for geometry, its search starts from those fits, and a prior SD of auto is estimated",
			Model:     `{"effects": "none", "ignore_weights": true}`,
			Alters:    []string{"geometry", "geometry_test", "effects"},
			AltersIn: func(old *Run, _ Model) []string {
				switch {
				case choseItsMap(old):
					return []string{""}
				case old.Model.(*Latent).Options.AutoPriorSD: // the chains began under another prior
					return []string{"starts"}
				}
				return nil
			},
		},
		{
			Algorithm: 4,
			Change:    "the search samples the dyads in another way, and MCMC has cheaper trajectories and lets nodes jump",
			Alters:    []string{"approximation"},
			AltersIn: func(old *Run, _ Model) []string {
				m := old.Model.(*Latent)
				if choseItsMap(old) || m.Result.Approximation != nil && !m.Result.Approximation.Exact {
					return []string{""}
				}
				return nil
			},
		},
	}
}

// choseItsMap reports whether a run is a latent space model that chose among candidates, which another method may rank otherwise.
func choseItsMap(run *Run) bool {
	m, ok := run.Model.(*Latent)
	return ok && m.Result.Selection != nil
}

func (m *Latent) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *Latent) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *Latent) Headline() string              { return latentreport.Headline(m.Result) }
func (m *Latent) Tables() []Table               { return tablesOf(m.Result, latentreport.Tables()) }

func (m *Latent) Summary(look reports.Look) *document.Section {
	return latentreport.Summary(m.Options, m.Result, look)
}

func (m *Latent) Report(_ context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	latentreport.Section(s, in.Network, m.Options, m.Result, look)
	return nil
}

// shellWord matches a name that a suggested command can hold without quotes.
var shellWord = regexp.MustCompile(`^[\pL\pN_./-]+$`)

func (m *Latent) Resolve(_ context.Context, in *Inputs) (err error) {
	m.Options.Name = in.Version.ID
	if shellWord.MatchString(in.Version.Name) {
		m.Options.Name = in.Version.Name
	}
	m.Options, err = m.Options.Resolve(in.Network)
	return err
}

func (m *Latent) Fit(ctx context.Context, in *Inputs) (err error) {
	options := m.Options
	options.Seed = in.Seed
	m.Result, err = latent.Fit(ctx, in.Network, options)
	return err
}

func (m *Latent) Positions() []*network.Attribute { return m.Result.Positions.Attributes() }

func (*Latent) NodeArrays() []string {
	return []string{"positions", "node_effects", "posterior", "sampling.modes"}
}

func (m *Latent) Distribution(_ context.Context, in *Inputs) (generative.Model, error) {
	return latent.NewModel(in.Network, m.Result), nil
}

// Refit chooses again whatever was auto, so that the hidden dyads have no say in it.
func (m *Latent) Refit(ctx context.Context, in *Inputs, part *network.Network, hidden network.Holdout) (generative.Model, error) {
	options := m.Options
	options.Seed, options.Holdout = in.Seed, hidden
	options.IgnoreWeights = true // the part may be denser than the whole, which was accepted
	result, err := latent.Fit(ctx, part, options)
	if err != nil {
		return nil, err
	}
	return latent.NewModel(part, result), nil
}

func (m *Latent) Rescore(ctx context.Context, in *Inputs) (Score, error) {
	loglik, err := latent.LogLikelihood(ctx, m.Result.Observed(in.Network), m.Result.State())
	if a := m.Result.Approximation; a != nil && !a.Exact { // a sampled sum, which another release may sample otherwise
		loglik = analysis.Accept(m.Result.LogLik, loglik, 4*a.RelativeError*float64(m.Result.Edges))
	}
	return Score{"loglik", analysis.Float(m.Result.LogLik), analysis.Float(loglik)}, err
}

func (m *Latent) Reconcile(ctx context.Context, stored *Run) error {
	return m.Result.Reconcile(ctx, stored.Inputs.Network, stored.Model.(*Latent).Result)
}
