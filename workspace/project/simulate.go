package project

import (
	"cmp"
	"context"
	"hash/fnv"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/latent"
	"blockfit/analysis/network"
	"blockfit/analysis/simulation"
	"blockfit/workspace"
	"blockfit/workspace/models"
)

// Simulate is the step that draws a network.
type Simulate struct {
	Target
	Simulation
}

// A Simulation is a seed and one thing to draw from: a run, or the parameters of a model.
type Simulation struct {
	Seed   uint64             `json:"seed"`
	Run    string             `json:"run,omitempty"`
	SBM    *simulation.SBM    `json:"sbm,omitempty"`
	Blocks *simulation.Known  `json:"blocks,omitempty"`
	Latent *latent.Parameters `json:"latent,omitempty"`
	School bool               `json:"demo,omitempty"` // the demo's
	// Bounded is set by the step if the run has terms. Earlier releases drew those dyad by dyad, from other random numbers.
	Bounded bool `json:"bounded,omitempty"`
}

// simulationStream is far from the streams that fits use, so that a fit with the same seed shares no random numbers with
// its data.
const simulationStream = 1 << 62

// Simulate draws a network and stores it. The true blocks or positions become attributes.
func (p *Project) Simulate(ctx context.Context, step Simulate) (*Saved, error) {
	return p.save(ctx, step)
}

func (step Simulate) draft(ctx context.Context, p *Project) (*Draft, error) {
	if err := cmp.Or(step.check(), checkSeed(step.Seed)); err != nil {
		return nil, err
	}
	analysis.ProgressOf(ctx).Begin("simulating", 0)
	draft := &Draft{Target: step.Target, Receipt: Receipt{Simulation: &step.Simulation}, origin: workspace.KindSimulate}
	var err error
	if step.Run == "" {
		draft.Network, draft.Receipt.Warnings, err = step.drawFromParameters(ctx)
		return draft, err
	}
	run, err := p.readFit(ctx, step.Run)
	if err != nil {
		return nil, err
	}
	step.Run, step.Bounded = run.Record.ID, run.HasTerms()
	draft.inputs = []workspace.Input{run.Record.Input()}
	draft.Network, draft.Receipt.Warnings, err = drawFromRun(ctx, run, step.Seed)
	return draft, err
}

// drawFromParameters also fills in the defaults of the parameters, so that the receipt has them.
func (s *Simulation) drawFromParameters(ctx context.Context) (*network.Network, analysis.Warnings, error) {
	random := analysis.Random(s.Seed, simulationStream)
	switch {
	case s.SBM != nil:
		model, err := s.SBM.Resolve()
		if err != nil {
			return nil, nil, err
		}
		s.SBM = &model
		net, err := model.Draw(ctx, random)
		return net, nil, err
	case s.Blocks != nil:
		model, err := s.Blocks.Resolve()
		if err != nil {
			return nil, nil, err
		}
		s.Blocks = &model
		net, err := model.Draw(ctx, random)
		return net, model.Warnings(), err
	case s.Latent != nil:
		net, _, err := latent.Simulate(ctx, *s.Latent, random)
		return net, nil, err
	case s.School:
		net, err := simulation.School(ctx, random)
		return net, nil, err
	}
	return nil, nil, analysis.InputErrorf("name a run to draw from, or give the parameters of a model")
}

// drawFromRun draws from a run's model. The run's blocks or positions, which are the truth of the new network, join the
// attributes of the nodes that it fitted.
func drawFromRun(ctx context.Context, run *models.Run, seed uint64) (*network.Network, analysis.Warnings, error) {
	model, err := run.Distribution(ctx)
	if err != nil {
		return nil, nil, err
	}
	if _, err := generative.UnitOf(model); err != nil {
		return nil, nil, err
	}
	truths, err := run.NodeResults()
	if err != nil {
		return nil, nil, err
	}
	// If the run's network was itself simulated with this seed, the same stream would nearly repeat it.
	stream := fnv.New64a()
	stream.Write([]byte(run.Inputs.Version.Hash))
	random := analysis.Random(seed, stream.Sum64())
	if mixture, ok := model.(generative.Mixture); ok {
		model, truths = mixture.Pick(random)
	}
	net, err := model.Draw(ctx, random)
	if err != nil {
		return nil, nil, err
	}

	var warnings analysis.Warnings
	for _, truth := range truths {
		truth = truth.Carry(run.Inputs.Network, net)
		if old, err := net.Attribute(truth.Name); err == nil {
			truth.Name = old.Name // which may be in another letter case
			if !slices.Equal(old.Codes, truth.Codes) || !slices.Equal(old.Levels, truth.Levels) {
				warnings.Addf(AttributeReplaced, "the attribute %q now holds the values of run %s, not those of %q",
					old.Name, run.Record.ID, run.Record.Network)
			}
		}
		net = net.WithAttributes(truth)
	}
	if left := run.Inputs.Network.NodeCount() - net.NodeCount(); left > 0 {
		warnings.Addf(analysis.NodesLeftOut, "the nodes that run %s left out (%d) are not simulated", run.Record.ID, left)
	}
	return net, warnings, nil
}
