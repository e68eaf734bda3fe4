package models

import (
	"context"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/generative"
)

func (m *Blocks) Reconcile(_ context.Context, stored *Run) error {
	m.Result.Reconcile(stored.Model.(*Blocks).Result)
	return nil
}

// unsettled reports whether a refit is of known blocks and ran towards infinity, so that it too depends on its path.
func unsettled(refit generative.Model) bool {
	known, ok := refit.(*blockmodel.Model)
	return ok && known.Unsettled()
}

func (*Blocks) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change:    "standard errors are node-robust by default, and findings come from tests in place of constraint_only",
		Options:   `{"errors": "independent", "count_unit": 1}`,
		Model:     `{"symmetrise": true}`,
		Alters: []string{
			"ml.phi[].se", "ml.phi[].excess_z", "ml.phi[].constraint_only", "ml.terms[].se",
			"lasso.phi[].excess_z", "lasso.phi[].constraint_only",
			"dispersion.phi_se_ratio", "dispersion.term_se_ratio",
		},
		AltersIn: func(_ *Run, refit Model) []string {
			if bootstrap := refit.(*Blocks).Result.Bootstrap; bootstrap == nil || bootstrap.LostBlock == 0 {
				return nil
			}
			return []string{"bootstrap.emptied_pair"} // it was miscounted in a refit that lost a block
		},
	}, {
		Algorithm: 3,
		Change:    filledFolds + ", and " + BoundedDraws,
		AltersIn: func(old *Run, _ Model) (paths []string) {
			if slices.Contains(old.Model.(*Blocks).Options.Criteria, blockmodel.CV) {
				paths = append(paths, "path", "criteria")
			}
			if crossValidated(old) {
				paths = append(paths, "lasso")
			}
			if crossValidated(old) || old.HasTerms() {
				paths = append(paths, "bootstrap", "ml.phi[].stability", "lasso.phi[].stability")
			}
			return paths
		},
	}}
}

// The changes of known blocks that alter other steps too.
const (
	filledFolds  = "cross-validation fills in the held-out dyads with their fitted means"
	BoundedDraws = "a sparse network is drawn from known blocks with terms without visiting every dyad"
)

// HasTerms reports whether the run is of known blocks with terms.
func (r *Run) HasTerms() bool {
	known, ok := r.Model.(*Blocks)
	return ok && len(known.Result.ML.Terms) > 0
}

// crossValidated reports whether a run is of known blocks, and took its lasso fit from cross-validation.
func crossValidated(r *Run) bool {
	known, ok := r.Model.(*Blocks)
	return ok && slices.Index(known.Options.Criteria, blockmodel.CV) == 0
}

func (*BlocksComparison) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change:    "findings take the place of constraint_only",
		Alters:    []string{"pairs[].constraint_only"},
	}, {
		Algorithm: 3,
		Change:    "the runs are tested for change, and more than two are no longer refitted on the blocks that they share",
		AltersIn: func(old *Run, _ Model) []string {
			fits := old.Model.(*BlocksComparison).Result.Fits
			if len(fits) == 2 || !slices.ContainsFunc(fits, func(f blockmodel.ComparedFit) bool { return len(f.Unshared) > 0 }) {
				return nil
			}
			return []string{"blocks", "rows", "columns", "pairs", "changes", "fits[].unshared"}
		},
	}, {
		Algorithm: 4,
		Change:    filledFolds + "; runs also differ by their later criteria, folds, bootstrap and seed",
		AltersIn: func(old *Run, refit Model) (altered []string) {
			m := refit.(*BlocksComparison)
			refitted := slices.ContainsFunc(m.Result.Fits, func(f blockmodel.ComparedFit) bool { return len(f.Unshared) > 0 })
			if m.crossValidated && refitted {
				altered = []string{"pairs", "changes"}
			}
			alike := func(a, b blockmodel.Difference) bool { return slices.Equal(a.Values, b.Values) }
			if !slices.EqualFunc(old.Model.(*BlocksComparison).Result.Differences, m.Result.Differences, alike) {
				altered = append(altered, "differences", "specifications", "test")
			}
			return altered
		},
	}}
}
