// Package latentreport presents latent space models, and the comparison of two of their maps.
package latentreport

import (
	"fmt"
	"math"
	"strings"

	"blockfit/analysis/latent"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// Headline gives the dimension, the method and the log-likelihood, after saying if there is no geometry.
func Headline(r *latent.Result) string {
	headline := fmt.Sprintf("%d-D %s", r.Dim, r.Method)
	if r.NoGeometry() {
		headline = "no geometry found; " + headline
	}
	if r.NodeEffects != nil {
		headline += " with node effects"
	}
	headline += ", log-likelihood " + document.Number(r.LogLik)
	if r.Sampling != nil && !r.Sampling.Converged {
		headline += ", not converged"
	}
	return headline
}

// Summary says what the fit means, how its settings were chosen, and whether its chains converged.
func Summary(o latent.Options, r *latent.Result, _ reports.Look) *document.Section {
	s := document.New("")
	s.Table(opening(r), fitTable(o, r))
	if r.Selection != nil {
		s.Table(selectionCaption(r), selectionTable(r))
	}
	if r.Sampling != nil {
		s.Table(convergence(r), diagnosticsTable(r.Sampling))
		s.Table("The modes, and how far each map lies from the first", modeSummary(r.Sampling))
	}
	return s
}

func edgeNoun(r *latent.Result) string {
	if r.Directed {
		return "arc"
	}
	return "edge"
}

// finding says what the distances of a map mean.
func finding(r *latent.Result) string {
	chance := func(distance float64) string { return prose.Percent(1 / (1 + math.Exp(distance-r.Intercept))) }
	tied := "Two nodes at one place have an edge"
	switch {
	case r.Directed:
		tied = "Two nodes at one place have each of their arcs"
	case r.TwoMode:
		tied = "Two nodes of different modes at one place have an edge"
	}
	if r.NodeEffects != nil {
		tied = strings.Replace(tied, "Two nodes", "Two average nodes", 1)
	}
	text := fmt.Sprintf("The %s lie in %s. %s with probability %s",
		document.Count(r.Nodes, "node"), document.Count(r.Dim, "dimension"), tied, chance(0))
	if typical := math.Sqrt2 * r.Positions.Radius(); typical > 0.05 {
		text += fmt.Sprintf(", and two at a typical distance of %s with probability %s", prose.Roughly(typical), chance(typical))
	}
	return text + "."
}

// fitTable lists the figures of a fit.
func fitTable(o latent.Options, r *latent.Result) table.Table {
	rows := [][2]string{{"positions", string(r.Estimate)}, {"intercept", document.Number(r.Intercept)}}
	add := func(name, format string, args ...any) {
		rows = append(rows, [2]string{name, fmt.Sprintf(format, args...)})
	}
	between := func(interval *[2]float64) string {
		return document.Number(interval[0]) + " to " + document.Number(interval[1])
	}
	if r.InterceptSD.Exists() {
		interval := between(r.Sampling.InterceptInterval)
		rows[1][1] += fmt.Sprintf(" (posterior SD %s; 95%% interval %s)", document.Number(r.InterceptSD), interval)
	}
	switch sd := document.Number(r.PriorSD); {
	case r.Method == latent.MLE:
	case !o.AutoPriorSD:
		add("prior SD", "%g", r.PriorSD)
	case r.Sampling == nil && r.GeometryTest == nil:
		add("prior SD", "%s (chosen by held-out likelihood)", sd)
	case r.Sampling == nil:
		add("prior SD", "%s (estimated)", sd)
	case r.Sampling.PriorSDInterval != nil:
		add("prior SD", "%s (95%% interval %s)", sd, between(r.Sampling.PriorSDInterval))
	default:
		add("prior SD", "%s (where the chains began; they did not agree on it)", sd)
	}
	for _, group := range r.EffectGroups {
		add("SD of the "+group.Name+" effects", "%s", document.Number(group.SD))
		if group.Interval != nil {
			rows[len(rows)-1][1] += fmt.Sprintf(" (95%% interval %s)", between(group.Interval))
		}
	}
	add("log-likelihood", "%s (%s with equal chances)", document.Number(r.LogLik), document.Number(r.NullLogLik))
	if r.Sampling != nil && r.Sampling.Converged {
		add("mean log-likelihood of the draws", "%s", document.Number(r.Sampling.MeanLogLik))
	}
	if len(r.Starts) > 1 && r.Sampling == nil {
		add("starts", "%d, of which %d ended within 1 of the best log density",
			len(r.Starts), len(seq.Filter(r.Starts, func(x float64) bool { return x > r.Starts[0]-1 })))
	}
	return table.Of(rows, []string{"quantity", "value"}, func(row [2]string) []table.Value {
		return []table.Value{table.Text(row[0]), table.Text(row[1])}
	})
}
