package latentreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/latent"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
)

func selection(s *document.Section, o latent.Options, r *latent.Result, look reports.Look) {
	headings := map[string]string{"dim": "Dimensions", "effects": "Node effects", "held-out loglik": "Held-out log-likelihood"}
	s.Table(selectionCaption(r), reports.Headed(selectionTable(r), headings))
	if o.AutoDim {
		look.Figure(s, "selection", "The best of those log-likelihoods in each dimension.", dimensionChart(r))
	}
}

func selectionCaption(r *latent.Result) string {
	caption := "The log-likelihood of hidden dyads under each model that was tried. Higher is better."
	if r.GeometryTest != nil {
		caption += " A larger model is chosen only if it gains more than two standard errors."
	}
	return caption
}

// selectionTable lists the models that were tried.
func selectionTable(r *latent.Result) table.Table {
	columns := []string{"dim", "effects", "prior SD", "held-out loglik", "chosen"}
	return table.Of(r.Selection, columns, func(c latent.Candidate) []table.Value {
		chosen := ""
		if c.Chosen {
			chosen = "yes"
		}
		return []table.Value{
			table.Integer(c.Dim), table.Text(string(cmp.Or(c.Effects, latent.NoEffects))), table.Number(c.PriorSD),
			table.Number(c.HeldOutLogLik), table.Text(chosen),
		}
	})
}

func dimensionChart(r *latent.Result) figures.Chart {
	best := seq.Filter(r.Selection, func(c latent.Candidate) bool {
		return !slices.ContainsFunc(r.Selection, func(other latent.Candidate) bool {
			return other.Dim == c.Dim && other.HeldOutLogLik > c.HeldOutLogLik
		})
	})
	slices.SortStableFunc(best, func(a, b latent.Candidate) int { return a.Dim - b.Dim })
	points := figures.Series{Mark: figures.Points, Color: figures.Category(0)}
	chosen := figures.Series{Name: "chosen", Mark: figures.Points, Color: figures.Category(1)}
	for _, c := range best {
		hover := fmt.Sprintf("%s: %s", document.Count(c.Dim, "dimension"), document.Number(c.HeldOutLogLik))
		points.Add(float64(c.Dim), c.HeldOutLogLik, hover)
		if c.Dim == r.Dim {
			chosen.Add(float64(c.Dim), c.HeldOutLogLik, hover)
		}
	}
	return figures.Chart{
		X: figures.Axis{Label: "dimension", Integer: true}, Y: figures.Axis{Label: "held-out log-likelihood"},
		Series: []figures.Series{{Mark: figures.Line, X: points.X, Y: points.Y}, points, chosen},
	}
}
