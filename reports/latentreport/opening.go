package latentreport

import (
	"fmt"
	"math"

	"blockfit/analysis/latent"
	"blockfit/analysis/latent/nearness"
	"blockfit/reports/prose"
)

// opening says whether there is a map, and what the fitted model means.
func opening(r *latent.Result) string {
	t := r.GeometryTest
	switch {
	case t == nil:
		return finding(r) + " This run is from before maps were tested against the degrees alone; " +
			"fit it again to learn whether its map shows anything."
	case r.Geometry:
		return prose.Sentences(finding(r),
			fmt.Sprintf("The positions predict hidden dyads better than the degrees alone (%s).", evidence(t)), effectsFinding(r))
	}
	reason := fmt.Sprintf("The positions do not predict hidden dyads better than the degrees alone (%s), so they are no map. "+
		"A small or sparse network can have a geometry that its edges are too few to show.", evidence(t))
	if t.PValue < nearness.Level {
		reason = fmt.Sprintf("The positions predict hidden dyads hardly better than the degrees alone (%s, "+
			"where a map needs %g), so they are no map.", evidence(t), nearness.LeastShortening)
	}
	return prose.Sentences("Result: no geometry found.", reason, effectsFinding(r))
}

// evidence gives the figures of a test of geometry.
func evidence(t *nearness.Test) string {
	way := "shorter"
	if t.Shortening < 0 {
		way = "longer"
	}
	return fmt.Sprintf("%s; hidden ties are %.2f SD %s than the degrees predict",
		prose.PEquals(t.PValue), math.Abs(t.Shortening), way)
}

// effectsFinding says how much the node effects matter.
func effectsFinding(r *latent.Result) string {
	if len(r.EffectGroups) == 0 {
		return ""
	}
	var ratios []string
	for _, group := range r.EffectGroups {
		ratios = append(ratios, prose.Roughly(math.Exp(group.SD))+whose(group))
	}
	return fmt.Sprintf("Each node also has its own tendency to be tied: one SD more of it multiplies the odds of a tie by %s.",
		prose.Series(ratios, len(ratios)))
}

func whose(group latent.EffectGroup) string {
	switch group.Name {
	case latent.Sociality:
		return ""
	case latent.Sender, latent.Receiver:
		return " for a " + group.Name
	}
	return " in " + group.Name
}
