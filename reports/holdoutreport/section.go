package holdoutreport

import (
	"fmt"

	"blockfit/analysis/prediction"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/prose"
)

// Section reports how well several runs predict dyads that were hidden from them.
func Section(s *document.Section, r *prediction.Result, look reports.Look) {
	s.Textf("%s", ranking(r))
	s.KeyTable("Scores on the hidden dyads. A lower log-loss and a higher AUC are better. "+
		"A gap is the difference from the run with the least log-loss, and its standard error is "+
		"paired by dyad.",
		scoreTable(r, "Run", "Log-loss", "SE", "Gap", "SE of gap", "AUC", "SE of AUC", "AUC gap", "SE of AUC gap"),
		"N = "+document.Count(r.Nodes, "node")+", in "+document.Count(r.Folds, "fold")+".")
	look.Figure(s, "holdout", "The scores, with two standard errors on each side. The runs share their dyads, "+
		"so the gaps in the table are more certain than these bars suggest.", figures.Grid(2,
		scoreChart(r, "Log-loss", "nats per dyad; lower is better", func(s prediction.Score) prediction.Estimate {
			return s.LogLoss
		}),
		scoreChart(r, "AUC", "area; higher is better", func(s prediction.Score) prediction.Estimate { return s.AUC })))
	scored := "Every hidden dyad was scored"
	if r.Sampled {
		scored = "A weighted random sample of the hidden dyads was scored"
	}
	question, edge, independent := "each dyad of that fold has an edge, in either direction and", "edge", "dyads"
	if r.Arcs {
		question, edge, independent = "each arc of that fold is there (given its opposite),", "arc", "pairs of nodes"
	}
	s.Methods(fmt.Sprintf("The dyads among the %s that the runs share were split at random into %s. "+
		"Each run’s options were refitted with each fold missing in turn, and predicted whether %s "+
		"of any weight. %s: %s and %s. The AUC is the mean over the folds, with "+
		"the standard error of DeLong et al. (1988). Standard errors treat %s as independent, "+
		"and leave out the variation of the refits.",
		document.Count(r.Nodes, "node"), document.Count(r.Folds, "fold"), question,
		scored, document.Count(r.Edges, edge), document.Count(r.NonEdges, "non-"+edge), independent))
}

func scoreChart(r *prediction.Result, title, axis string, pick func(prediction.Score) prediction.Estimate) figures.Chart {
	var names []string
	points := figures.Series{Mark: figures.Points}
	for k, score := range r.Scores {
		e := pick(score)
		names = append(names, score.Name)
		points.Add(e.Value, float64(k), fmt.Sprintf("%s: %s (SE %s)", score.Name, document.Number(e.Value), prose.Roughly(e.SE)))
		points.Low, points.High = append(points.Low, e.Value-2*e.SE), append(points.High, e.Value+2*e.SE)
	}
	return figures.Chart{
		Title: title, X: figures.Axis{Label: axis}, Y: figures.Axis{Label: "run", Categories: names},
		Series: []figures.Series{points},
	}
}
