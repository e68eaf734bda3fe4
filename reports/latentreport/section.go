package latentreport

import (
	"fmt"
	"math"

	"blockfit/analysis/latent"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/prose"
)

// Section fills the section of a latent space run. Without geometry it shows nothing that rests on the positions.
func Section(s *document.Section, net *network.Network, o latent.Options, r *latent.Result, look reports.Look) {
	var colours colouring
	if !r.NoGeometry() {
		colours = chooseColouring(net, r.Positions, look)
	}
	s.Textf("%s", prose.Sentences(opening(r), colours.finding()))
	if r.Sampling != nil {
		s.Textf("%s", convergence(r))
	}
	s.KeyTable("The fit. The log-likelihood is that of the estimates that are reported.", reports.Headed(fitTable(o, r), nil),
		"N = "+document.Count(r.Nodes, "node")+", with "+document.Count(r.Edges, edgeNoun(r))+".")

	if !r.NoGeometry() {
		mainMap(s.Section("The map"), net, r, colours, look)
		if r.Sampling != nil && r.Sampling.Modes != nil {
			modeMaps(s.Section("Modes"), net, r.Sampling, colours, look)
		}
		byDistance := figures.Grid(2, distanceChart(r, false), distanceChart(r, true))
		look.Figure(s.Section("Edges by distance"), "by-distance", distanceCaption(r), byDistance)
	}
	if r.Sampling != nil {
		traces(s.Section("Convergence"), r.Sampling, look)
	}
	if r.Selection != nil {
		selection(s.Section("Choice by held-out likelihood"), o, r, look)
	}
	s.Methods(methods(net, o, r))
}

func distanceCaption(r *latent.Result) string {
	caption := "The share of dyads that are edges at each distance on the map, with 95% binomial intervals, " +
		"against the share that the model expects. The log scale shows the long edges, and leaves out ranges that have none. " +
		"The map was fitted to these same edges, which flatters it."
	if r.Estimate == latent.PosteriorMean || r.Estimate == latent.LeadingModeMean {
		caption += " Expected shares are averaged over the draws."
	}
	return caption
}

func distanceChart(r *latent.Result, log bool) figures.Chart {
	fitted := figures.Series{Name: "fitted", Mark: figures.Line}
	observed := figures.Series{Name: "observed", Mark: figures.Points}
	for _, bin := range r.ByDistance {
		middle, share := (bin.From+bin.To)/2, min(bin.Edges/bin.Dyads, 1)
		fitted.X, fitted.Y = append(fitted.X, middle), append(fitted.Y, bin.Expected/bin.Dyads)
		if share > 0 || !log {
			low, high := wilson(share, bin.Dyads)
			edges := document.Count(int(bin.Edges), edgeNoun(r))
			dyads := document.Count(int(math.Round(bin.Dyads)), "dyad")
			observed.Add(middle, share, fmt.Sprintf("%s among %s; %s expected", edges, dyads, prose.Roughly(bin.Expected)))
			observed.Low, observed.High = append(observed.Low, low), append(observed.High, high)
		}
	}
	return figures.Chart{
		X:      figures.Axis{Label: "distance", Include: []float64{0}},
		Y:      figures.Axis{Label: "share of dyads that are edges", Log: log},
		Series: []figures.Series{fitted, observed}, Legend: "Share",
	}
}

// wilson returns the 95% score interval of a share p of n trials: (p + k/2 ± z sqrt(p(1-p)/n + k/(4n))) / (1 + k), with k = z²/n.
//
// Wilson (1927), "Probable inference, the law of succession, and statistical inference", Journal of the American Statistical
// Association 22, 209–212. https://doi.org/10.1080/01621459.1927.10502953
func wilson(share, trials float64) (low, high float64) {
	k := prose.Z95 * prose.Z95 / trials
	centre, half := share+k/2, prose.Z95*math.Sqrt(share*(1-share)/trials+k/(4*trials))
	return max(0, (centre-half)/(1+k)), min(1, (centre+half)/(1+k))
}
