package latentreport

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"blockfit/analysis/latent"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// convergence says whether MCMC gave a posterior.
func convergence(r *latent.Result) string {
	s := r.Sampling
	chains := fmt.Sprintf("The %d chains of %s", len(s.Chains), document.Count(s.Draws, "draw"))
	switch {
	case s.Converged:
		return chains + " converged."
	case s.Modes != nil:
		chains += fmt.Sprintf(" settled in %d different modes, so there is no one posterior of the positions.", len(s.Modes))
	default:
		chains += " did not converge, so there is no posterior of the positions."
	}
	if s.Intercept.Good {
		return chains + " They do agree on the intercept."
	}
	return chains
}

// diagnosticsTable sets R-hat and the effective sample sizes against what is needed.
func diagnosticsTable(s *latent.Sampling) table.Table {
	type row struct {
		name string
		latent.Check
		rhat, ess float64
	}
	rows := []row{
		{"intercept", s.Intercept, latent.MaxInterceptRHat, latent.MinInterceptESS},
		{"distances, at worst", s.Distances, latent.MaxDistanceRHat, latent.MinDistanceESS},
	}
	return table.Of(rows, []string{"quantity", "split R-hat", "effective size", "needed", "good"}, func(r row) []table.Value {
		return []table.Value{
			table.Text(r.name), table.Text(fmt.Sprintf("%.3f", r.RHat)), table.Integer(int(math.Round(r.ESS))),
			table.Text(fmt.Sprintf("≤ %g and ≥ %g", r.rhat, r.ess)), table.Boolean(r.Good),
		}
	})
}

// modeSummary lists the modes in which chains settled.
func modeSummary(s *latent.Sampling) table.Table {
	columns := []string{"mode", "chains", "mean loglik", "mean intercept", "distance", "converged within it"}
	return table.Of(seq.Indices(len(s.Modes)), columns, func(k int) []table.Value {
		m := s.Modes[k]
		return []table.Value{
			table.Integer(k + 1), table.Text(strings.Join(seq.Map(m.Chains, strconv.Itoa), ", ")),
			table.Number(m.MeanLogLik), table.Number(m.MeanIntercept), table.Number(m.Distance), table.Boolean(m.Converged),
		}
	})
}

func traces(s *document.Section, sampling *latent.Sampling, look reports.Look) {
	s.Table("Diagnostics over all chains. Two distances from each node are monitored.",
		reports.Headed(diagnosticsTable(sampling), nil))
	panels := []figures.Chart{
		traceChart(sampling, "intercept", func(t latent.Trace) []float64 { return t.Intercept }),
		traceChart(sampling, "log-likelihood", func(t latent.Trace) []float64 { return t.LogLik }),
	}
	if sampling.Chains[0].PriorSD != nil {
		panels = append(panels, traceChart(sampling, "prior SD", func(t latent.Trace) []float64 { return t.PriorSD }))
	}
	look.Figure(s, "traces", fmt.Sprintf("Each chain after tuning, at one draw in %d. The last %s were used.",
		sampling.Chains[0].Thin, document.Count(sampling.Draws, "draw")),
		figures.Grid(2, panels...))
}

func traceChart(sampling *latent.Sampling, name string, of func(latent.Trace) []float64) figures.Chart {
	chart := figures.Chart{X: figures.Axis{Label: "draw", Integer: true}, Y: figures.Axis{Label: name}, Height: 150}
	chart.Legend = "Chain"
	for k, trace := range sampling.Chains {
		color := figures.Category(k).Opacity(0.75)
		line := figures.Series{Name: fmt.Sprint(k + 1), Y: of(trace), Color: color, Width: 0.8}
		for point := range line.Y {
			line.X = append(line.X, float64(point*trace.Thin+1))
		}
		chart.Series = append(chart.Series, line)
	}
	return chart
}

func samplingMethods(o latent.Options, s *latent.Sampling) string {
	text := fmt.Sprintf("We ran %d chains of Hamiltonian Monte Carlo, begun near the best modes found from %s, "+
		"for %s each after %s of warm-up, and aligned the draws by Procrustes without scaling. Split R-hat was %.3f for the "+
		"intercept and at most %.3f for the monitored distances; their effective sample sizes were %s and at least %s.",
		len(s.Chains), document.Count(o.Starts, "start"), document.Count(s.Draws, "draw"), document.Integer(s.Warmup),
		s.Intercept.RHat, s.Distances.RHat, prose.Whole(s.Intercept.ESS), prose.Whole(s.Distances.ESS))
	if !s.Converged {
		text += " The chains thus did not converge to one posterior of the positions."
	}
	return text
}
