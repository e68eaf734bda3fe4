// Package prediction compares models of any kind by how well they predict dyads hidden from their fit. It is
// cross-validation on the pairs of nodes, as in Hoff, "Modeling homophily and stochastic equivalence in symmetric
// relational data", NIPS (2007).
//
// # Terms
//
//   - A fold is a random share of the dyads. Each fold is hidden in turn (see [network.Holdout]).
//   - A [Contender] is one of the models that are compared.
//   - The log-loss is the mean of -ln(the probability that a model gave to what happened).
//   - The AUC is the chance that a model ranks a random edge above a random non-edge.
package prediction

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

// The default and the largest number of folds.
const (
	DefaultFolds = 5
	MaxFolds     = 100
)

const optionFolds analysis.Option = "folds"

// The codes of a comparison's warnings, besides [analysis.NodesLeftOut].
const (
	ImpossibleOutcomes analysis.Code = "impossible_outcomes" // a model gave next to no chance to something that happened
	NoBlocksFound      analysis.Code = "no_blocks_found"     // in some fold, the search behind a contender found none
)

// A Contender is a way to fit a model.
type Contender struct {
	Name string
	// Refit fits the network given to [Compare], with the dyads that hidden hides treated as missing.
	// The model may leave out nodes.
	Refit func(ctx context.Context, hidden network.Holdout) (generative.Model, error)
}

// Options control a comparison.
type Options struct {
	Folds int    `json:"folds"` // 0 means DefaultFolds
	Seed  uint64 `json:"seed"`
	// Arcs scores each arc of a directed network, which every contender must then model.
	Arcs bool `json:"-"`
}

// A Result scores each contender on whether a hidden pair of nodes has an edge, in either direction and
// of any weight: the one question that every model answers. With Arcs the question is whether each
// arc of a hidden pair is there, given the opposite one.
type Result struct {
	Folds int  `json:"folds"`
	Nodes int  `json:"nodes"`
	Arcs  bool `json:"arcs,omitempty"`
	// Edges and NonEdges count the dyads that were scored. In a large network they are samples, which
	// are weighted to stand for all.
	Edges    int  `json:"edges"`
	NonEdges int  `json:"non_edges"`
	Sampled  bool `json:"sampled"`
	// Unscored counts the dyads at a node that some refit left out.
	Unscored int `json:"unscored"`
	// DensityLogLoss is the log-loss of giving every scored dyad the same probability, their density.
	DensityLogLoss float64           `json:"density_log_loss"`
	Scores         []Score           `json:"scores"`
	Best           int               `json:"best"` // the index of the least log-loss
	Warnings       analysis.Warnings `json:"warnings"`
}

// A Score is one contender's performance. Its gaps are its value minus that of the best contender, with
// standard errors that are paired by dyad.
type Score struct {
	Name       string   `json:"name"`
	LogLoss    Estimate `json:"log_loss"` // nats for each dyad
	AUC        Estimate `json:"auc"`
	LogLossGap Estimate `json:"log_loss_gap"`
	AUCGap     Estimate `json:"auc_gap"`
	// Impossible counts the outcomes to which the model gave next to no chance. Each is scored as if its
	// chance were one over the number of dyads.
	Impossible int `json:"impossible"`
}

// An Estimate is a number with its standard error.
type Estimate struct {
	Value float64 `json:"estimate"`
	SE    float64 `json:"se"`
}

// Compare hides each fold of the dyads in turn, refits every contender, and scores their predictions.
func Compare(ctx context.Context, net *network.Network, contenders []Contender, options Options) (*Result, error) {
	folds := cmp.Or(options.Folds, DefaultFolds)
	if folds < 2 || folds > MaxFolds {
		return nil, analysis.InputErrorf("%s must be from 2 to %d, not %d", optionFolds, MaxFolds, folds)
	}
	scored := net
	if !options.Arcs {
		scored = net.Undirected()
	}
	sample, err := sampleDyads(ctx, scored, network.Holdout{Seed: options.Seed, Folds: folds}, dyadsSampled)
	if err != nil {
		return nil, err
	}
	sampled := sample.edgeWeight > 1 || sample.nonEdgeWeight > 1
	result := &Result{Folds: folds, Nodes: net.NodeCount(), Sampled: sampled, Warnings: analysis.Warnings{}}
	result.Arcs = scored.Directed()
	progress := analysis.ProgressOf(ctx)
	progress.Begin("refitting with dyads hidden", folds*len(contenders))
	progress.Advise("fewer %s would shorten it", optionFolds)
	for k := range sample.folds {
		fold := &sample.folds[k]
		hidden := network.Holdout{Seed: options.Seed, Folds: folds, Fold: k}
		if net.Directed() && !result.Arcs {
			fold.edges.keepWholePairs(net.Dyads())
			fold.nonEdges.keepWholePairs(net.Dyads())
		}
		for _, contender := range contenders {
			refitting, finish := analysis.Part(ctx, 1)
			model, err := contender.Refit(refitting, hidden)
			finish()
			if err == nil {
				_, err = generative.UnitOf(model)
			}
			err = cmp.Or(ctx.Err(), err)
			if err != nil {
				return nil, fmt.Errorf("%s, with fold %d of %d hidden: %w", contender.Name, k+1, folds, err)
			}
			fold.edges.predict(scored, model)
			fold.nonEdges.predict(scored, model)
		}
		result.Unscored += fold.edges.dropUnpredicted() + fold.nonEdges.dropUnpredicted()
		if result.Arcs {
			fold.findOpposites()
		}
		result.Edges += len(fold.edges.dyads)
		result.NonEdges += len(fold.nonEdges.dyads)
	}
	if !slices.ContainsFunc(sample.folds, fold.hasAUC) {
		return nil, analysis.InputErrorf(
			"no fold has two edges and two non-edges to score; the network is too small for %d folds", folds)
	}
	sample.score(result, contenders)
	result.warn()
	return result, nil
}

func (r *Result) warn() {
	if r.Unscored > 0 {
		r.Warnings.Addf(analysis.NodesLeftOut, "%d hidden dyads are scored for no model, "+
			"because a refit left out a node of theirs, such as one whose every edge was hidden", r.Unscored)
	}
	for _, score := range r.Scores {
		if score.Impossible > 0 {
			r.Warnings.Addf(ImpossibleOutcomes, "%s gave next to no chance to %d of the outcomes; "+
				"each is scored as if its chance were one over the number of dyads", score.Name, score.Impossible)
		}
	}
}
