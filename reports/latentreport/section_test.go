package latentreport

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"blockfit/analysis/latent"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

func fit(t *testing.T, o latent.Options) (*network.Network, latent.Options, *latent.Result) {
	net, _ := reporttest.Planted(t, 0.7, 0.08, 12, 12)
	o, err := o.Resolve(net)
	reporttest.Check(t, err)
	r, err := latent.Fit(t.Context(), net, o)
	reporttest.Check(t, err)
	return net, o, r
}

func section(t *testing.T, net *network.Network, o latent.Options, r *latent.Result) *reporttest.Page {
	return reporttest.Write(t, func(s *document.Section) { Section(s, net, o, r, reports.Look{}) })
}

// square is four points at distance 1 from their centre, times a scale.
func square(scale float64) geometry.Points {
	return geometry.Points{Dim: 2, Coordinates: []float64{scale, 0, 0, scale, -scale, 0, 0, -scale}}
}

func TestFindingGivesTheChancesOfTheModel(t *testing.T) {
	// The typical distance is the root of 2, and 1 / (1 + exp(1.414 - 2)) is 0.642.
	r := &latent.Result{Nodes: 4, Dim: 2, Intercept: 2, Positions: square(1)}
	reporttest.Contains(t, finding(r), "with probability 88%, and two at a typical distance of 1.4 with probability 64%.")
	r.Positions = square(0)
	reporttest.Contains(t, finding(r), "with probability 88%.")
}

func TestTablesOfAPointEstimate(t *testing.T) {
	net, o, r := fit(t, latent.Options{Method: latent.MAP, PriorSD: 2, Effects: latent.NoEffects})
	page := section(t, net, o, r)
	page.Says(fmt.Sprintf("to 24 nodes and %d edges", net.EdgeCount()), "with s = 2,", "need not be the global optimum",
		"The groups of team account for", "Colour shows team.")
	page.Omits("95% region", "chains", "We chose")

	positions := reporttest.Export(t, Tables(), "positions", net, r)
	positions.HasTexts("id", net.IDs()...)
	x := func(i, axis int) float64 { return positions.Cell(geometry.AxisName(axis), i).Number }
	bins := reporttest.Export(t, Tables(), "distances", net, r)
	dyads, edges := make([]float64, bins.Rows), make([]float64, bins.Rows)
	for i := range 24 {
		for j := range i {
			distance, bin := math.Hypot(x(i, 0)-x(j, 0), x(i, 1)-x(j, 1)), 0
			for bin+1 < bins.Rows && distance >= bins.Cell("to", bin).Number {
				bin++
			}
			dyads[bin]++
			edges[bin] += net.Weight(int32(i), int32(j))
		}
	}
	bins.HasNumbers("dyads", dyads...)
	bins.HasNumbers("edges", edges...)
	reporttest.Contains(t, reporttest.Refusal(t, Tables(), "draws", net, r), "[method mcmc] whose chains converged")
	reporttest.Contains(t, reporttest.Refusal(t, Tables(), "modes", net, r), "try [what positions]")
}

func TestOtherDimensionsSayWhatTheMapHides(t *testing.T) {
	reporttest.Contains(t, projectionCaption(geometry.Points{Dim: 1, Coordinates: []float64{1, -1}}), "Only the horizontal axis")
	// The variances along the axes are 4, 1 and 1.
	solid := geometry.Points{Dim: 3, Coordinates: []float64{2, 1, 1, -2, -1, -1}}
	reporttest.Contains(t, projectionCaption(solid), "first two of the 3 dimensions hold 83% of the variance")
}

func TestOnlyAnAttributeThatFollowsTheMapColoursIt(t *testing.T) {
	net, _ := reporttest.Planted(t, 1, 1, 2, 2)
	// The teams' centres lie at ±(0.5, 0.5), so R² = 1/2, and adjusted for two groups of four nodes it is 1 - (1/2)(3/2).
	reporttest.Contains(t, chooseColouring(net, square(1), reports.Look{}).finding(), "groups of team",
		"25% of the variance of the positions (R², adjusted")
	mixed := geometry.Points{Dim: 1, Coordinates: []float64{1, -1, 1, -1}}
	if c := chooseColouring(net, mixed, reports.Look{}); c.finding()+c.caption() != "" {
		t.Errorf("an unrelated attribute was chosen: %+v", c)
	}
	asked := reports.Look{Color: net.Attributes()[0]}
	reporttest.Contains(t, chooseColouring(net, mixed, asked).finding(), "for 0% of the variance")
}

func TestSelectionShowsTheBestOfEachDimension(t *testing.T) {
	net, o, r := fit(t, latent.Options{Method: latent.MAP, PriorSD: 2})
	o.AutoDim, o.AutoPriorSD = true, true
	r.Selection = []latent.Candidate{
		{Dim: 1, PriorSD: 1, HeldOutLogLik: -90}, {Dim: 1, PriorSD: 2, HeldOutLogLik: -95},
		{Dim: 2, PriorSD: 1, HeldOutLogLik: -85}, {Dim: 2, PriorSD: 2, HeldOutLogLik: -80, Chosen: true},
	}
	section(t, net, o, r).Says("We chose the dimension and whether to have node effects by")
	if best := dimensionChart(r).Series[1].Y; !slices.Equal(best, []float64{-90, -80}) {
		t.Errorf("the chart has %v", best)
	}
	tried := reporttest.Read(t, Summary(o, r, reports.Look{})).Table("chosen")
	tried.HasNumbers("held-out loglik", -90, -95, -85, -80)
	tried.HasTexts("chosen", "", "", "", "yes")
}

// sampled turns a point estimate into the result of two chains that did not converge.
func sampled(t *testing.T) (*network.Network, latent.Options, *latent.Result) {
	net, o, r := fit(t, latent.Options{Method: latent.MAP, PriorSD: 2})
	trace := latent.Trace{Thin: 1, Intercept: []float64{1, 2}, LogLik: []float64{-9, -8}}
	r.Method, r.Sampling = latent.MCMC, &latent.Sampling{Draws: 500, Chains: []latent.Trace{trace, trace}}
	r.Sampling.Intercept, r.Sampling.Distances = latent.Check{RHat: 1.2, ESS: 30}, latent.Check{RHat: 1.5, ESS: 12}
	return net, o, r
}

func TestNoUncertaintyIsShownWithoutConvergence(t *testing.T) {
	net, o, r := sampled(t)
	page := section(t, net, o, r)
	page.Says("The 2 chains of 500 draws did not converge", "1.200 for the intercept and at most 1.500",
		"were 30 and at least 12")
	page.Omits("95% region", "They do agree")
	page.Table("good").HasNumbers("good", 0, 0)
	reporttest.Contains(t, Headline(r), "not converged")

	r.Sampling.Intercept.Good = true
	r.Sampling.Modes = []latent.Mode{{Chains: []int{2}, Positions: r.Positions}, {Chains: []int{1}, Positions: r.Positions}}
	page = section(t, net, o, r)
	page.Says("settled in 2 different modes", "They do agree on the intercept", "says nothing of its probability")
	page.Table("mode").HasTexts("chains", "2", "1")
	modes := reporttest.Export(t, Tables(), "modes", net, r)
	modes.HasNumbers("mode", slices.Concat(slices.Repeat([]float64{1}, 24), slices.Repeat([]float64{2}, 24))...)
}

func TestAPosteriorIsExportedWithItsSpread(t *testing.T) {
	net, o, r := sampled(t)
	r.Sampling.Converged, r.Sampling.InterceptInterval, r.InterceptSD = true, &[2]float64{1, 3}, 0.5
	r.Posterior = &latent.Spread{
		Low: r.Positions, High: r.Positions, Covariances: slices.Repeat([]float64{4, -1, -1, 9}, 24),
		Draws: []latent.State{{Intercept: 7, Positions: r.Positions}, {Intercept: 8, Positions: r.Positions}},
	}
	page := section(t, net, o, r)
	page.Says("500 draws converged.", "each node’s 95% region")
	page.Omits("did not converge")
	reporttest.Contains(t, page.Table("quantity").Cell("value", 1).Text, "posterior SD 0.500; 95% interval 1.000 to 3.000")

	positions, x, y := reporttest.Export(t, Tables(), "positions", net, r), geometry.AxisName(0), geometry.AxisName(1)
	for column, want := range map[string]float64{x + "_sd": 2, y + "_sd": 3, "cov_" + x + "_" + y: -1} {
		positions.HasNumbers(column, slices.Repeat([]float64{want}, 24)...)
	}
	draws := reporttest.Export(t, Tables(), "draws", net, r)
	if draws.Rows != 48 || draws.Cell("draw", 24).Number != 2 || draws.Cell("intercept", 24).Number != 8 {
		t.Error("the second draw does not start at row 24 of 48")
	}
}

// The ends of Wilson's interval are the shares at which the score statistic is 1.96.
func TestWilsonInterval(t *testing.T) {
	low, high := wilson(0.2, 50)
	for _, p := range []float64{low, high} {
		if z := math.Abs(0.2-p) / math.Sqrt(p*(1-p)/50); math.Abs(z-1.96) > 1e-3 || low >= high {
			t.Errorf("the interval is %v to %v, and z = %v at %v", low, high, z, p)
		}
	}
}

func TestComparisonOfAMapWithItsEnlargement(t *testing.T) {
	net, _ := reporttest.Planted(t, 1, 1, 4)
	small := latent.Embedding{Name: "small", IDs: net.IDs(), Positions: square(1)}
	large := latent.Embedding{Name: "large", IDs: net.IDs(), Positions: square(3)}
	c, err := latent.Compare(small, large)
	reporttest.Check(t, err)
	overlay, err := latent.Superimpose(small, large)
	reporttest.Check(t, err)
	page := reporttest.Write(t, func(s *document.Section) { ComparisonSection(s, net, c, overlay, reports.Look{IDs: true}) })
	page.Says("small (hollow)", "large (filled)")
	for _, p := range []*reporttest.Page{page, reporttest.Read(t, ComparisonSummary(c, reports.Look{}))} {
		p.Says("between small and large is 2.000", "4 shared nodes", "radius 1.000 and 3.000", "congruence is 1.000")
		p.Omits("flatter")
		p.Table("distance").HasNumbers("distance", 2, 2, 2, 2)
	}
	reporttest.Export(t, ComparisonTables(), "moved", nil, c).HasNumbers("distance", 2, 2, 2, 2)
	reporttest.Contains(t, ComparisonHeadline(c), "2.000")

	c.Dims = [2]int{2, 3}
	reporttest.Contains(t, separation(c), "They have 2 and 3 dimensions")
}
