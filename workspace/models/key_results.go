package models

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis"
)

// keyResults are what a reader would quote from a run. An update sets them beside those of the run that it replaced.
type keyResults struct {
	names    []string // of the key numbers, in order
	numbers  map[string]analysis.Float
	tested   bool // whether the run tests for findings
	findings []string
}

func keyResultsOf(run *Run) *keyResults {
	k := &keyResults{numbers: map[string]analysis.Float{}}
	if net := run.Inputs.Network; net != nil {
		k.add("nodes of the network", float64(net.NodeCount()))
		k.add("edges of the network", float64(net.EdgeCount()))
	}
	run.Model.addKeyResults(k)
	return k
}

func (k *keyResults) add(name string, value float64) { k.addDetail(name, value, true) }

// addDetail adds a number that is compared only if it is key in this run or in the other.
func (k *keyResults) addDetail(name string, value float64, key bool) {
	k.numbers[name] = analysis.Float(value)
	if key && analysis.Float(value).Exists() {
		k.names = append(k.names, name)
	}
}

func (k *keyResults) at(name string) analysis.Float {
	if value, known := k.numbers[name]; known {
		return value
	}
	return analysis.NoFloat()
}

func (m *Blocks) addKeyResults(k *keyResults) {
	r := m.Result
	k.add("blocks", float64(r.Blocks))
	k.add("edges of the reduced graph by ML", float64(len(r.ML.Reduced)))
	k.add("edges of the reduced graph by lasso", float64(len(r.Lasso.Reduced)))
	k.tested = r.Tested()
	for _, term := range r.ML.Terms {
		if !term.Diverges {
			k.add(term.Name, term.Estimate)
		}
		if term.Finding {
			k.findings = append(k.findings, term.Name+[]string{" below 0", " above 0"}[analysis.OneIf(term.Estimate > 0)])
		}
	}
	for _, phi := range r.ML.Phi {
		name := r.Shape.PairName(phi.R, phi.S)
		k.addDetail("phi "+name, phi.Estimate, phi.Finding)
		if phi.Finding {
			k.findings = append(k.findings, name)
		}
	}
}

func (m *SBM) addKeyResults(k *keyResults) {
	k.add("blocks", float64(m.Result.Blocks))
	k.add("description length", float64(m.Result.DescriptionLength))
	k.add("ICL", float64(m.Result.ICL))
	if p := m.Result.Posterior; p != nil && p.Mixed {
		k.add("mean blocks", p.BlocksMean)
	}
}

func (m *Communities) addKeyResults(k *keyResults) {
	k.add("communities", float64(m.Result.Blocks))
	k.add("modularity", m.Result.Modularity)
}

func (m *Assortativity) addKeyResults(k *keyResults) {
	k.add("groups", float64(m.Result.Blocks))
	k.add("assortativity", float64(m.Result.Assortativity))
	k.add("p", float64(m.Result.PValue))
}

func (m *Latent) addKeyResults(k *keyResults) {
	k.add("dimensions", float64(m.Result.Dim))
	k.add("intercept", m.Result.Intercept)
	k.add("log-likelihood", m.Result.LogLik)
	k.addDetail("prior SD", float64(m.Result.PriorSD), m.Options.AutoPriorSD)
	for _, group := range m.Result.EffectGroups {
		k.add("SD of the "+group.Name+" effects", group.SD)
	}
	k.tested = m.Result.GeometryTest != nil
	if m.Result.Geometry {
		k.findings = append(k.findings, "geometry")
	}
}

func (m *Nodes) addKeyResults(k *keyResults) {
	k.add("highest degree", float64(slices.Max(m.Result.Degree)))
	k.add("highest betweenness", float64(slices.MaxFunc(m.Result.Betweenness, cmp.Compare)))
}

func (m *Gof) addKeyResults(k *keyResults) {
	for _, statistic := range m.Result.Statistics {
		k.add("p of "+string(statistic.Name), float64(statistic.PValue))
	}
}

// The operands of a comparison go by their places, since a run without a label has a new name after an update.

func (m *BlocksComparison) addKeyResults(k *keyResults) {
	k.add("shared blocks", float64(len(m.Result.Blocks)))
	if test := m.Result.Test; test != nil && test.Untested == "" {
		k.tested = true
		k.add("p of any change", float64(test.PValue))
		for _, pair := range test.Changed {
			k.findings = append(k.findings, "a change of "+test.Shape.PairName(pair[0], pair[1]))
		}
		for _, term := range test.Terms {
			if term.Changed {
				k.findings = append(k.findings, "a change of "+term.Name)
			}
		}
	}
	for place, fit := range m.Result.Fits {
		k.add(fmt.Sprintf("BIC of run %d", place+1), float64(fit.BIC))
	}
}

func (m *AssortativitiesComparison) addKeyResults(k *keyResults) {
	k.add("p of any difference", float64(m.Result.PValue))
	k.tested = m.Result.PValue.Exists()
	for _, d := range m.Result.Differences {
		name := fmt.Sprintf("run %d less run %d", d.Second+1, d.First+1)
		k.addDetail(name, d.Estimate, d.Finding)
		if d.Finding {
			k.findings = append(k.findings, name)
		}
	}
}

func (m *PositionsComparison) addKeyResults(k *keyResults) {
	k.add("shared nodes", float64(m.Result.Nodes))
	k.add("Procrustes distance", float64(m.Result.Distance))
}

func (m *PartitionsComparison) addKeyResults(k *keyResults) {
	for _, pair := range m.Result.Pairs {
		k.add(fmt.Sprintf("AMI of partitions %d and %d", pair.First+1, pair.Second+1), pair.AMI)
	}
}

func (m *HoldoutComparison) addKeyResults(k *keyResults) {
	for place, score := range m.Result.Scores {
		k.add(fmt.Sprintf("log-loss of run %d", place+1), score.LogLoss.Value)
		k.add(fmt.Sprintf("AUC of run %d", place+1), score.AUC.Value)
	}
}

func (*Update) addKeyResults(*keyResults) {} // an update is never replaced
