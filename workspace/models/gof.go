package models

import (
	"context"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/gof"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/gofreport"
)

// GofOptions name the run to check.
type GofOptions struct {
	Run string   `json:"run"`
	By  []string `json:"by"` // the attributes whose block pairs are counted; by default the run's own blocks
	gof.Options
}

// Gof compares a network with draws from a generative run.
type Gof struct {
	Options GofOptions
	Result  *gof.Result

	unsettled      bool // whether some refit was
	chosenMap      bool // whether the run is a map that chose among candidates
	crossValidated bool // whether the run is of known blocks, and chose lambda so
	hasTerms       bool
	searchedBlocks bool // whether the run is a stochastic block model
}

func (*Gof) Kind() Kind {
	return Kind{Name: "gof", Title: "Goodness of fit of a model", Algorithm: 5, Diagnostic: true}
}

func (*Gof) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change: "the pairs of blocks that were found in the same edges are not tested, " +
			"and discrepancies that differ only by rounding tie",
		AltersIn: func(_ *Run, refit Model) []string {
			result := refit.(*Gof).Result
			k := slices.IndexFunc(result.Statistics, func(s gof.Statistic) bool { return !s.PValue.Exists() })
			if k < 0 {
				return nil
			}
			pairs := fmt.Sprintf("statistics[%d].", k)
			paths := []string{pairs + "p_value", pairs + "excess", pairs + "fails"}
			if !slices.ContainsFunc(result.Statistics, gof.Statistic.Differs) { // so nothing calls for refits any more
				paths = append(paths, "refits", "statistics[].excess")
			}
			return paths
		},
	}, {
		Algorithm: 3,
		Change:    "the reciprocity of a directed network is checked too",
		AltersIn: func(_ *Run, refit Model) []string {
			// Reconcile sets the new statistic aside, but it may be all that calls for refits.
			if s := refit.(*Gof).Result.Statistic(gof.Reciprocity); s != nil && s.Differs() {
				return []string{"refits", "statistics[].excess"}
			}
			return nil
		},
	}, {
		Algorithm: 4,
		Change:    "maps are refitted by another search",
		AltersIn: func(_ *Run, refit Model) []string {
			if refit.(*Gof).chosenMap {
				return []string{"statistics[].excess", "statistics[].fails"}
			}
			return nil
		},
	}, {
		Algorithm: 5,
		Change:    "unknown blocks are refitted by another search, " + filledFolds + ", and " + BoundedDraws,
		AltersIn: func(_ *Run, refit Model) []string {
			if refit.(*Gof).hasTerms {
				return []string{""}
			}
			if refit.(*Gof).crossValidated || refit.(*Gof).searchedBlocks {
				return []string{"statistics[].excess", "statistics[].fails"}
			}
			return nil
		},
	}}
}

func (m *Gof) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *Gof) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *Gof) Headline() string              { return gofreport.Headline(m.Result) }
func (m *Gof) Tables() []Table               { return tablesOf(m.Result, gofreport.Tables()) }

func (m *Gof) Summary(look reports.Look) *document.Section {
	return gofreport.Summary(gofreport.Subject{ID: m.Options.Run}, m.Result, look)
}

func (m *Gof) Report(ctx context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	run, err := in.Run(ctx, m.Options.Run)
	if err != nil {
		return err
	}
	checked := gofreport.Subject{ID: run.Record.ID, Label: run.Record.Label, Model: run.Record.Model, By: m.Options.By}
	gofreport.Section(s, checked, m.Result, look)
	return nil
}

func (m *Gof) Resolve(ctx context.Context, in *Inputs) error {
	run, err := in.Run(ctx, m.Options.Run)
	if err != nil {
		return err
	}
	m.Options.Run = run.Record.ID
	if _, err := run.Generator(); err != nil {
		return err
	}
	if _, err := in.resolveAttributes(ctx, m.Options.By); err != nil {
		return err
	}
	m.Options.Options, err = m.Options.Resolve(in.Network)
	return err
}

func (m *Gof) Fit(ctx context.Context, in *Inputs) error {
	run, err := in.Run(ctx, m.Options.Run)
	if err != nil {
		return err
	}
	model, err := run.Distribution(ctx)
	if err != nil {
		return err
	}
	m.chosenMap = choseItsMap(run)
	_, m.searchedBlocks = run.Model.(*SBM)
	m.crossValidated, m.hasTerms = crossValidated(run), run.HasTerms()
	options := m.Options.Options
	options.Seed = in.Seed
	options.Refit = func(ctx context.Context, drawn *network.Network) (generative.Model, error) {
		refit, err := run.Refit(ctx, drawn, network.Holdout{})
		m.unsettled = m.unsettled || unsettled(refit)
		return refit, err
	}
	options.Groups, err = m.groups(ctx, in, run, model.Observed())
	if err != nil {
		return err
	}
	by := m.Options.By
	if len(by) == 0 && options.Groups != nil {
		by = []string{RunPrefix + run.Record.ID}
	}
	options.GroupsFound, err = in.FoundInSameEdges(ctx, by...)
	if err != nil {
		return err
	}
	m.Result, err = gof.Check(ctx, model, options)
	return err
}

func (m *Gof) Reconcile(ctx context.Context, stored *Run) error {
	checked, err := stored.Inputs.Run(ctx, m.Options.Run)
	if err != nil {
		return err
	}
	old := *stored.Model.(*Gof).Result
	old.Warnings = stored.Record.Warnings
	_, searched := checked.Model.(Searcher)
	if stored.Record.Algorithm < 3 {
		isNew := func(s gof.Statistic) bool { return s.Name == gof.Reciprocity }
		m.Result.Statistics = slices.DeleteFunc(m.Result.Statistics, isNew)
	}
	m.Result.Reconcile(&old, searched || m.unsettled)
	return nil
}

// groups returns the groups whose pairs are counted, on the nodes that were fitted. There may be none.
func (m *Gof) groups(ctx context.Context, in *Inputs, run *Run, fitted *network.Network) (*network.Attribute, error) {
	if len(m.Options.By) == 0 {
		if _, hasBlocks := run.Model.(Partitioner); hasBlocks {
			return run.PartitionOn(fitted)
		}
		return nil, nil
	}
	attributes, err := in.resolveAttributes(ctx, m.Options.By)
	if err != nil {
		return nil, err
	}
	for k, attribute := range attributes {
		attributes[k] = attribute.Carry(in.Network, fitted)
	}
	return network.Groups(attributes, true)
}
