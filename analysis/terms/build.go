package terms

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// MaxColumns is the most coefficients that the terms of a model may have.
const MaxColumns = 500

// The codes of this package's warnings.
const (
	CovariateLacksNodes analysis.Code = "covariate_lacks_nodes" // the network of an edgecov term lacks some of the fitted nodes
	TermsAbsorbed       analysis.Code = "terms_absorbed"
)

// A Design says what a model has beside its terms.
type Design struct {
	Ends        *Ends   // nil if the dyads are not ordered; each node is then one end
	NodeEffects bool    // each end has an effect
	Block       []int32 // of each end, if each block has an effect
}

type builder struct {
	Design
	Covariates
	net *network.Network
}

// New reads the terms on the nodes of a network, which must have the attributes that are read of them. The networks that edgecov
// terms name are in others. A term that the effects absorb is dropped with a warning. With node effects or mutual, every column
// of a factor becomes a [Numeric].
func New(net *network.Network, all []Term, others map[string]*network.Network, design Design) (*Covariates, error) {
	b := &builder{Design: design, net: net}
	b.Mutual = slices.Contains(all, Term{Kind: Mutual})
	for _, term := range all {
		if err := b.add(term, others); err != nil {
			return nil, err
		}
	}
	if b.Mutual {
		b.Columns = append(b.Columns, Column{Name: string(Mutual), Unit: 1, Binary: true})
	}
	if len(b.Absorbed) > 0 {
		effects := "block"
		if b.NodeEffects {
			effects = "node"
		}
		b.Warnings.Addf(TermsAbsorbed, "dropped %s that the %s effects absorb: %s",
			analysis.Count(len(b.Absorbed), "term"), effects, analysis.ListSome(b.Absorbed))
	}
	return &b.Covariates, nil
}

// Check refuses a term that needs a direction which the dyads lack. Those of two modes are ordered, but not directed.
func (t Term) Check(ordered, directed bool) error {
	switch {
	case t.Kind == Mutual && !directed:
		return analysis.InputErrorf("the term mutual needs arcs that can be returned, and this network has no direction; " +
			"remove the term, or import the network as directed")
	case t.Kind.oneSided() && !ordered:
		both := Term{Kind: NodeCov, Argument: t.Argument}
		if t.Kind.IsFactor() {
			both.Kind = NodeFactor
		}
		return analysis.InputErrorf("the term %s tells senders from receivers, and this network has no direction; "+
			"use %s, or import the network as directed", t, both)
	}
	return nil
}

func (b *builder) node(end int) int32 {
	if b.Ends == nil {
		return int32(end)
	}
	return b.Ends.Node[end]
}

// codes returns each end's level, or network.Missing where the term does not read it.
func (b *builder) codes(kind Kind, attribute *network.Attribute) []int32 {
	if b.Ends == nil {
		return attribute.Codes
	}
	codes := make([]int32, len(b.Ends.Node))
	for end, node := range b.Ends.Node {
		codes[end] = network.Missing
		if sends := int32(end) < b.Ends.Senders; sends && kind.ReadsSender() || !sends && kind.ReadsReceiver() {
			codes[end] = attribute.Codes[node]
		}
	}
	return codes
}

func (b *builder) add(term Term, others map[string]*network.Network) error {
	if term.Kind == Mutual {
		return nil
	}
	if term.Kind == EdgeCov {
		return b.addEdgeCov(term, others[term.Argument])
	}
	attribute, err := b.net.Attribute(term.Argument)
	if err != nil {
		return err
	}
	codes := b.codes(term.Kind, attribute)
	switch {
	case term.Kind.additive() && b.absorbs(codes):
		b.Absorbed = append(b.Absorbed, term.String())
		return nil
	case len(attribute.Levels) < 2:
		return analysis.InputErrorf("the term %s is aliased with the intercept: every fitted node has the same %s; "+
			"remove the term", term, term.Argument)
	case term.Kind.IsFactor():
		return b.addFactor(term, attribute, codes)
	case term.Kind == NodeMatch && b.addRareMatches(term, codes, len(attribute.Levels)):
		return nil
	}
	return b.addNumeric(term, attribute, codes)
}

// absorbs reports whether the ends that share an effect also share their code.
func (b *builder) absorbs(codes []int32) bool {
	if b.NodeEffects || b.Block == nil {
		return b.NodeEffects
	}
	ofBlock := make([]int32, slices.Max(b.Block)+1)
	for end, r := range b.Block {
		ofBlock[r] = codes[end]
	}
	for end, r := range b.Block {
		if ofBlock[r] != codes[end] {
			return false
		}
	}
	return true
}

func (b *builder) addNumeric(term Term, attribute *network.Attribute, codes []int32) error {
	if term.Kind != NodeMatch && attribute.Kind == table.KindText {
		example := attribute.Levels[len(attribute.Levels)-1].Text
		return analysis.InputErrorf("the term %s needs numbers, but %q is text (such as %q); "+
			"use nodematch(%[2]s) or nodemix(%[2]s), or correct the attribute", term, attribute.Name, example)
	}
	values, sorted := make([]float64, len(codes)), make([]float64, 0, len(codes))
	for i, code := range codes {
		if code == network.Missing {
			continue
		}
		values[i] = float64(code)
		if term.Kind != NodeMatch {
			values[i] = attribute.Levels[code].Number
		}
		sorted = append(sorted, values[i])
	}
	slices.Sort(sorted)
	last := len(sorted) - 1
	centre, span := sorted[len(sorted)/2], sorted[last]-sorted[0]
	column := Column{Name: term.String()}
	switch term.Kind {
	case NodeMatch:
		// Held as x - 1, it is 0 between a node and itself, like the other terms that go with node effects.
		centre = 0
		column.Unit, column.Offset, column.Binary = 1, 1, true
	case AbsDiff:
		column.Unit = powerOfTwoAbove(span)
		column.Binary = len(attribute.Levels) == 2 && span == 1
	case NodeOCov, NodeICov:
		column.Unit, column.Offset = powerOfTwoAbove(span), centre
		column.Binary = !slices.ContainsFunc(sorted, func(value float64) bool { return value != 0 && value != 1 })
	default:
		column.Unit, column.Offset = powerOfTwoAbove(2*span), 2*centre
		// The sums are all 0 or 1 only if every node but one has the same value.
		oneDiffers := len(attribute.Levels) == 2 && sorted[1] == sorted[last-1]
		column.Binary = oneDiffers && sorted[0]+sorted[1] == 0 && sorted[last-1]+sorted[last] == 1
	}
	for i, code := range codes {
		if code != network.Missing {
			values[i] = (values[i] - centre) / column.Unit
		}
	}
	numeric := Numeric{Kind: term.Kind, Column: len(b.Columns), Values: values}
	if term.Kind.oneSided() { // it is nodecov of values that are zero at the other end
		numeric.Kind = NodeCov
	}
	b.Numerics = append(b.Numerics, numeric)
	b.Columns = append(b.Columns, column)
	return nil
}

func powerOfTwoAbove(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent)
}

// addEdgeCov matches the other network to the fitted one by id. It keeps its direction only if both have one.
func (b *builder) addEdgeCov(term Term, other *network.Network) error {
	if other == nil {
		return analysis.InputErrorf("the term %s names a network that was not given", term)
	}
	net := b.net
	if !net.Directed() {
		other = other.Undirected()
	}
	node, absent := network.MatchIDs(other.IDs(), net.IDs()), net.NodeCount()
	for _, i := range node {
		absent -= analysis.OneIf(i >= 0)
	}
	var list network.EdgeList
	addArc := func(i, j int, weight float64) {
		if from, to := b.Ends.Sender[i], b.Ends.Receiver[j]; from != NoEnd && to != NoEnd {
			list.AddWeighted(from, to, weight)
		}
	}
	for edge := range other.Edges() {
		i, j := node[edge.Source], node[edge.Target]
		switch {
		case i < 0 || j < 0:
		case b.Ends == nil:
			list.AddWeighted(int32(i), int32(j), edge.Weight)
		case other.Directed():
			addArc(i, j, edge.Weight)
		default:
			addArc(i, j, edge.Weight)
			addArc(j, i, edge.Weight)
		}
	}
	if len(list.Weights) == 0 {
		return analysis.InputErrorf("the term %s is 0 on every dyad: %q has no edge between the fitted nodes; "+
			"check that the two networks use the same ids", term, term.Argument)
	}
	ids := net.IDs()
	if b.Ends != nil {
		ids = network.NumberedIDs(len(b.Ends.Node))
	}
	ties, err := network.FromEdges(ids, list, false)
	if err != nil {
		return err
	}
	column := Column{Name: term.String(), Unit: 1, Binary: !ties.Weighted()}
	numeric := Numeric{Kind: EdgeCov, Column: len(b.Columns), ties: ties.Neighbours()}
	if ties.Weighted() {
		column.Unit = powerOfTwoAbove(slices.Max(list.Weights))
		for k := range numeric.ties.Weights {
			numeric.ties.Weights[k] /= column.Unit
		}
	}
	b.Numerics = append(b.Numerics, numeric)
	b.Columns = append(b.Columns, column)
	if absent > 0 {
		b.Warnings.Addf(CovariateLacksNodes, "%q lacks %s of the fit; %s is 0 on their dyads",
			term.Argument, analysis.Count(absent, "node"), term)
	}
	return nil
}
