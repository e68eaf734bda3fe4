package models

import (
	"context"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/prediction"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/holdoutreport"
)

// Holdout is the name of the kind of a [HoldoutComparison].
const Holdout = "holdout"

// HoldoutComparison scores generative runs of any kind on dyads that are hidden from their refits.
type HoldoutComparison struct {
	comparison
	Result *prediction.Result

	parts      []*network.Network // of each operand's network, as Resolve cut them
	arcs       bool               // every operand models the same arcs
	foundAgain []int              // the operands whose blocks Fit found again within each fold
	chosenMaps []int              // the operands that are maps, and chose among candidates
	sbms       []int              // the operands that are block models from a search
	unsettled  []bool             // whether some refit of each operand was
}

func (*HoldoutComparison) Kind() Kind { return Kind{Name: Holdout, Comparison: true, Algorithm: 5} }

func (*HoldoutComparison) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change: "blocks that were found in the same edges are found again within each fold, " +
			"and chances that differ only by rounding tie in the AUC",
		AltersIn: func(_ *Run, refit Model) []string { return scoresOf(refit.(*HoldoutComparison).foundAgain) },
	}, {
		Algorithm: 3,
		Change:    "runs that all model direction are scored on each arc, and not on each pair",
		AltersIn: func(_ *Run, refit Model) []string {
			if refit.(*HoldoutComparison).Result.Arcs {
				return []string{""}
			}
			return nil
		},
	}, {
		Algorithm: 4,
		Change:    "maps are refitted by another search",
		AltersIn:  func(_ *Run, refit Model) []string { return scoresOf(refit.(*HoldoutComparison).chosenMaps) },
	}, {
		Algorithm: 5,
		Change:    "block models are refitted in one way at every size, and known blocks fill in the hidden dyads",
		// The scores of known blocks move by far less than their standard errors, so Reconcile still checks them.
		AltersIn: func(_ *Run, refit Model) []string { return scoresOf(refit.(*HoldoutComparison).sbms) },
	}}
}

// scoresOf lists the parts of a result that rest on the refits of some operands.
func scoresOf(operands []int) (paths []string) {
	for _, k := range operands {
		score := fmt.Sprintf("scores[%d].", k)
		paths = append(paths, score+"log_loss", score+"auc", score+"impossible")
		paths = append(paths, "best", "scores[].log_loss_gap", "scores[].auc_gap")
	}
	return paths
}

func (m *HoldoutComparison) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *HoldoutComparison) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *HoldoutComparison) Headline() string              { return holdoutreport.Headline(m.Result) }
func (m *HoldoutComparison) Tables() []Table               { return tablesOf(m.Result, holdoutreport.Tables()) }

func (m *HoldoutComparison) Summary(look reports.Look) *document.Section {
	return holdoutreport.Summary(m.Result, look)
}

func (m *HoldoutComparison) Report(_ context.Context, _ *Inputs, s *document.Section, look reports.Look) error {
	holdoutreport.Section(s, m.Result, look)
	return nil
}

func (*HoldoutComparison) Takes() string          { return "whole runs of fit blocks, sbm or latent" }
func (*HoldoutComparison) Accepts(o Operand) bool { return is[Generator](o) && o.Run.Level <= 1 }

// Resolve cuts each run's network down to the nodes that every run fitted. The parts keep their own direction, weights and
// attributes, but must join the same pairs of nodes.
func (m *HoldoutComparison) Resolve(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	fitted := make([]*network.Network, len(operands))
	for k, o := range operands {
		model, err := o.Run.Distribution(ctx)
		if err != nil {
			return err
		}
		fitted[k] = model.Observed()
	}
	m.arcs = true
	m.parts = make([]*network.Network, len(operands))
	for k, o := range operands {
		m.parts[k] = sharedPart(o.Network, fitted)
		if m.parts[k].NodeCount() == 0 {
			return analysis.InputErrorf("these runs share no node; %s compares runs on one network", optionHoldout)
		}
		if o.Version.Hash != operands[0].Version.Hash && !sameDyads(m.parts[0].Undirected(), m.parts[k].Undirected()) {
			return analysis.InputErrorf("%s and %s were fitted to different edges; %s compares runs on one network",
				operands[0].Name, o.Name, optionHoldout)
		}
		m.arcs = m.arcs && fitted[k].Directed() && sameDyads(m.parts[0], m.parts[k])
	}
	return nil
}

// sharedPart returns the network on those of its nodes that all the others have.
func sharedPart(net *network.Network, others []*network.Network) *network.Network {
	keep := slices.Repeat([]bool{true}, net.NodeCount())
	for _, other := range others {
		for i, match := range network.MatchIDs(net.IDs(), other.IDs()) {
			keep[i] = keep[i] && match >= 0
		}
	}
	return net.Subset(keep)
}

// sameDyads reports whether two networks on the same nodes have the same shape, and edges in the same places.
func sameDyads(a, b *network.Network) bool {
	x, y := a.Forward(), b.Forward()
	return slices.Equal(x.Offsets, y.Offsets) && slices.Equal(x.Neighbours, y.Neighbours) && a.Dyads().Equal(b.Dyads())
}

func (m *HoldoutComparison) Fit(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	contenders := make([]prediction.Contender, len(operands))
	m.unsettled = make([]bool, len(operands))
	blockless := make([]int, len(operands)) // the folds in which a search found no blocks
	for k, o := range operands {
		searches, err := o.Run.searchesBehind(ctx)
		if err != nil {
			return err
		}
		if searches != nil {
			m.foundAgain = append(m.foundAgain, k)
		}
		if is[*SBM](o) {
			m.sbms = append(m.sbms, k)
		}
		if choseItsMap(o.Run) {
			m.chosenMaps = append(m.chosenMaps, k)
		}
		refit := func(ctx context.Context, hidden network.Holdout) (generative.Model, error) {
			model, none, err := o.Run.refitWithout(ctx, fold{m.parts[k], hidden})
			blockless[k] += analysis.OneIf(none)
			m.unsettled[k] = m.unsettled[k] || unsettled(model)
			return model, err
		}
		contenders[k] = prediction.Contender{Name: o.Name, Refit: refit}
	}
	options := prediction.Options{Folds: m.Options.Folds, Seed: m.Options.Seed, Arcs: m.arcs}
	scored := max(0, slices.IndexFunc(m.parts, (*network.Network).Directed)) // only that knows which arcs were observed
	m.Result, err = prediction.Compare(ctx, m.parts[scored], contenders, options)
	if err != nil {
		return err
	}
	for k, o := range operands {
		if blockless[k] > 0 {
			m.Result.Warnings.Addf(prediction.NoBlocksFound,
				"in %d of the %d folds the search behind %s found no blocks, so a model of one block predicted for it",
				blockless[k], m.Result.Folds, o.Name)
		}
	}
	return nil
}

func (m *HoldoutComparison) Reconcile(ctx context.Context, stored *Run) error {
	operands, err := stored.Inputs.Operands(ctx)
	if err != nil {
		return err
	}
	leeway := make([]prediction.Leeway, len(operands))
	for k, o := range operands {
		searched, err := o.Run.refitSearches(ctx)
		if err != nil {
			return err
		}
		masked := is[*Blocks](o) && stored.Record.Algorithm < 5 // its hidden dyads were not filled in
		searched = searched || m.unsettled[k] || masked
		// The first algorithm let the last bit break ties in the AUC of any model.
		leeway[k] = prediction.Leeway{LogLoss: searched, AUC: searched || stored.Record.Algorithm == 1}
	}
	m.Result.Reconcile(stored.Model.(*HoldoutComparison).Result, leeway)
	return nil
}
