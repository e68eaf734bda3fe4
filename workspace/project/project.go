// Package project is every step that changes a project, and the Go API of blockfit.
//
// A step is a typed value with named inputs. [Import], [Attributes], [Recode], [Derive] and [Simulate] each store a version
// of a network, and [Fit], [Check] and [Compare] each record a run. The log keeps enough of each to take it again: [Project.Step]
// reads it back, and [Project.Replay] recomputes its outcome and compares. [Project.Report] and [Project.Export] only read.
package project

import (
	"context"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace"
	"blockfit/workspace/models"
)

// A Project is a workspace together with the models that give its runs their meaning. It keeps what it has read, and so is
// for one goroutine at a time.
type Project struct {
	*workspace.Workspace
	kinds func() []models.Model

	latest        *network.Network // the one loaded last, which the next step is likely to share
	latestVersion string
	latestCut     cutNetwork
}

// New wraps an open workspace.
func New(w *workspace.Workspace) *Project { return &Project{Workspace: w, kinds: models.All} }

// Load reads a version of a network.
func (p *Project) Load(ctx context.Context, v workspace.Version) (*network.Network, error) {
	if p.latestVersion != v.ID {
		net, err := p.Workspace.Load(ctx, v)
		if err != nil {
			return nil, err
		}
		p.latest, p.latestVersion = net, v.ID
	}
	return p.latest, nil
}

// LoadVersion reads the version with that id.
func (p *Project) LoadVersion(ctx context.Context, id string) (workspace.Version, *network.Network, error) {
	v, err := p.Version(ctx, id)
	if err != nil {
		return v, nil, err
	}
	net, err := p.Load(ctx, v)
	return v, net, err
}

// LoadNetwork reads the current version of the network with that name, or the version with that id.
func (p *Project) LoadNetwork(ctx context.Context, name string) (workspace.Version, *network.Network, error) {
	v, err := p.Network(ctx, name)
	if err != nil {
		return v, nil, err
	}
	net, err := p.Load(ctx, v)
	return v, net, err
}

// Query answers an SQL statement that only reads. It returns as soon as ctx is cancelled, though the driver cannot interrupt
// the search for any row after the first.
func (p *Project) Query(ctx context.Context, query string) (table.Table, error) {
	var answer table.Table
	err := runInterruptibly(ctx, func() (err error) {
		answer, err = p.Workspace.Query(ctx, query)
		return err
	})
	if err != nil {
		return table.Table{}, err
	}
	return answer, nil
}

// FindResult returns the run or comparison that ref names: its id, the start of its id, its label or "last".
func (p *Project) FindResult(ctx context.Context, ref string) (workspace.Run, error) {
	subject, err := p.Subject(ctx, ref)
	if err != nil {
		return workspace.Run{}, err
	}
	if subject.Run != nil {
		return *subject.Run, nil
	}
	if run, err := p.Run(ctx, ref); err == nil { // a label that is also a network's name
		return run, nil
	}
	return workspace.Run{}, analysis.InputErrorf(
		"%q is a network; name one of its runs, which `blockfit runs` lists, or see `blockfit networks`", ref)
}

// FindFit returns the run that ref names, where a fitted model is wanted. If the last run only examined another, "last" is
// that other.
func (p *Project) FindFit(ctx context.Context, ref string) (workspace.Run, error) {
	run, err := p.Run(ctx, ref)
	if err != nil {
		return run, err
	}
	if run.Comparison {
		return run, analysis.InputErrorf("%s is a comparison, and a fit is needed here; `blockfit runs` lists the fits", ref)
	}
	if strings.TrimPrefix(ref, models.RunPrefix) != workspace.Last || !p.kindOf(run).Diagnostic {
		return run, nil
	}
	inputs, err := p.inputsOf(ctx, run.ID)
	if examined, ok := inputWithRole(inputs, workspace.RoleRun); ok {
		return p.Run(ctx, examined.ID)
	}
	return run, err
}

// inputsOf returns what the version or run with that id was made from.
func (p *Project) inputsOf(ctx context.Context, id string) ([]workspace.Input, error) {
	inputs, err := p.InputsOf(ctx, id)
	return inputs[id], err
}

func inputWithRole(inputs []workspace.Input, role string) (workspace.Input, bool) {
	for _, input := range inputs {
		if input.Role == role {
			return input, true
		}
	}
	return workspace.Input{}, false
}

// The options that the messages of this package name.
const (
	optionMinWeight      analysis.Option = "min_weight"
	optionName           analysis.Option = "name"
	optionNetwork        analysis.Option = "network"
	optionNonRespondents analysis.Option = "non_respondents"
	optionProject        analysis.Option = "project"
	optionTwoMode        analysis.Option = "two_mode"
	optionUndirected     analysis.Option = "undirected"
	optionWhere          analysis.Option = "where"
	optionOn             analysis.Option = "on"
	optionReplace        analysis.Option = "replace"
	optionSeed           analysis.Option = "seed"
	optionWhat           analysis.Option = "what"
	optionWith           analysis.Option = "with"
)

// The codes of the warnings of this package.
const (
	AttributeReplaced analysis.Code = "attribute_replaced"
	EitherEndReports  analysis.Code = "either_end_reports"
	EventsLost        analysis.Code = "events_lost"
	EventsOmitted     analysis.Code = "events_omitted"
	EventsUnsliced    analysis.Code = "events_unsliced"
	ShapeLost         analysis.Code = "shape_lost"
	ShapeOmitted      analysis.Code = "shape_omitted"
	IsolatesOmitted   analysis.Code = "isolates_omitted"
)
