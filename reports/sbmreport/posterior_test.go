package sbmreport

import (
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/analysis/sbm/posterior"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

// withPosterior gives a fit of two blocks a posterior in which the last node is often in a third.
func withPosterior(t *testing.T) (*network.Network, *sbm.Result) {
	net, groups, r := fitted(t, sbm.Options{})
	members := &sbm.Memberships{}
	for v, block := range groups {
		members.Offsets = append(members.Offsets, v)
		members.Shares = append(members.Shares, sbm.Share{Block: block, Probability: 1})
	}
	members.Shares[49].Probability = 0.4
	members.Shares = append(members.Shares, sbm.Share{Block: 2, Probability: 0.6})
	members.Offsets = append(members.Offsets, len(members.Shares))
	r.Posterior = &sbm.Posterior{Memberships: members, Summary: posterior.Summary{
		Mixed: true, Chains: 4, Warmup: 1, Sweeps: 2, Aligned: 20, ESS: 500, RHat: 1.001, BlocksESS: 400, BlocksRHat: 1.002,
		Blocks: []posterior.Frequency{{Number: 2, Share: 0.39}, {Number: 3, Share: 0.6}, {Number: 4, Share: 0.01}},
		Explanations: []posterior.Explanation{
			{Share: 0.6, Blocks: 3, Labels: members.Labels()}, {Share: 0.4, Blocks: 2, Moved: 1, Labels: groups},
		},
		Traces: [][]float64{{1, 2}, {2, 1}, {1, 1}, {2, 2}},
	}}
	return net, r
}

func TestMixedChainsGiveProbabilities(t *testing.T) {
	net, r := withPosterior(t)
	page := section(t, net, r)
	page.Says("have mixed", "The likeliest number of blocks is 3, with a probability of 60%, and the 95% interval is 2 to 3",
		"favours more blocks, with a median of 3", "1 has a probability below 0.9", "2 distinct explanations")
	page.Table("next block").HasTexts("node", net.IDs()[49])
	page.Table("moved").HasNumbers("probability", 0.6, 0.4)
	reporttest.Write(t, func(s *document.Section) { posteriorSection(s, net, r, reports.Look{}) }).Omits("least certain")

	reporttest.Export(t, Tables(), "posterior", net, r).HasNumbers("share", 0.39, 0.6, 0.01)
	third, likeliest := make([]float64, 50), make([]float64, 50)
	third[49] = 0.6
	for v, block := range r.Posterior.Memberships.Labels() {
		likeliest[v] = float64(block + 1)
	}
	memberships := reporttest.Export(t, Tables(), "memberships", net, r)
	memberships.HasNumbers("p3", third...)
	memberships.HasNumbers("block", likeliest...)
	reporttest.Export(t, Tables(), "explanations", net, r).HasNumbers("explanation1", likeliest...)
}

func TestUnmixedChainsGiveNoProbability(t *testing.T) {
	net, r := withPosterior(t)
	r.Posterior.Mixed, r.Posterior.BlocksRHat = false, analysis.NoFloat()
	for _, page := range []*reporttest.Page{section(t, net, r), reporttest.Read(t, Summary(sbm.Options{}, r, reports.Look{}))} {
		page.Says("have not mixed: the R-hat of the number of blocks is infinite", "2 to 4 blocks")
		page.Omits("a probability", "likeliest", "favours", "least certain")
	}
}
