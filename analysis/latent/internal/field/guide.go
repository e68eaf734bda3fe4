package field

import "blockfit/analysis/network"

// A Guide gives the forces that a Hamiltonian trajectory follows: those of every edge at every step, and those of the dyads by
// a [Rota]. They depend only on the parameters and on the number of the step.
type Guide struct {
	field *Field
	sum   Sum
	order []int32
	edges []Pair
	rotas [2]*Rota
}

// NewGuide returns a guide for parameters of the given form. It needs an observation and a plan before it gives a gradient.
func NewGuide(net *network.Network, dyads *network.Dyads, like Parameters) *Guide {
	n := int32(net.NodeCount())
	g := &Guide{field: New(int(n), like.Positions.Dim)}
	g.sum = g.field.NewSum()
	for edge := range net.Edges() {
		g.edges = append(g.edges, Pair{edge.Source, edge.Target, 1})
	}
	lists := Lists{dyads: dyads, asymmetric: like.Asymmetric()}
	for gap := range n { // along diagonals, since a pair must wait for the one before if they share a node
		g.order = append(g.order, gap)
		for i := range n - gap {
			lists.add(i, i+gap, i, i+gap, 1)
		}
	}
	g.rotas = [2]*Rota{NewRota(Arc, lists.Arcs), NewRota(BothArcs, lists.BothArcs)}
	return g
}

// Gradient stores the rough gradient of the log-likelihood at a step, as [Field.Collect] does.
func (g *Guide) Gradient(at Parameters, step int, gradient Parameters) (alongIntercept float64) {
	g.field.Set(at, g.order, 0)
	clear(g.sum)
	g.field.Add(g.sum, Edge, g.edges)
	for _, rota := range g.rotas {
		rota.Add(g.field, g.sum, step)
	}
	return g.field.Collect(g.sum, g.order, gradient)
}

// Observe notes the forces at a draw from the posterior.
func (g *Guide) Observe(at Parameters) {
	g.field.Set(at, g.order, 0)
	for _, rota := range g.rotas {
		rota.Observe(g.field)
	}
}

// Plan renews the rotas, for the given masses.
func (g *Guide) Plan(inverseMasses Parameters) {
	ofNodes := make([]float64, len(g.order))
	for i := range ofNodes {
		ofNodes[i] = inverseMasses.Positions.At(i)[0]
		if inverseMasses.Senders != nil {
			ofNodes[i] += (inverseMasses.Senders[i] + inverseMasses.Receivers[i]) / 2
		}
	}
	for _, rota := range g.rotas {
		rota.Plan(ofNodes)
	}
}

// Settle ends all observing and planning.
func (g *Guide) Settle() {
	for _, rota := range g.rotas {
		rota.Settle()
	}
}
