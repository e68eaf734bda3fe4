package terms

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// Covariates compute x_ij on demand. Where the dyads are ordered, i and j are [Ends], in either order.
type Covariates struct {
	Columns  []Column
	Numerics []Numeric
	Factors  []Factor
	// Mutual says that the last column is the term mutual. It is no covariate, so no row holds it.
	Mutual   bool
	Absorbed []string // the terms that the effects absorb, which have no column
	Warnings analysis.Warnings
}

// A Column is held as (x - Offset) / Unit, which lies in [-1, 1] for a numeric term. The unit is a power of two, so dyads with
// equal x stay exactly equal.
type Column struct {
	Name         string
	Offset, Unit float64
	Binary       bool // x is 0 or 1 on every dyad
}

// A Numeric is a term with one column, or one column of a factor.
type Numeric struct {
	Kind   Kind
	Column int
	Values []float64         // of each node; nil for EdgeCov
	ties   network.Adjacency // of EdgeCov
}

// A Factor is a term with a column for each level or pair of levels, but the reference.
type Factor struct {
	Term    Term
	Codes   []int32 // each node's level
	columns []int   // by level, or by the network.PairIndex of two levels; -1 where there is no column
}

// An Entry is one element of a sparse row.
type Entry struct {
	Column int
	Value  float64
}

// Dot returns the product of a sparse row and a dense vector.
func Dot(entries []Entry, beta []float64) (sum float64) {
	for _, e := range entries {
		sum += e.Value * beta[e.Column]
	}
	return sum
}

// Dyadic reports whether some covariate belongs to the dyad itself, and is not a function of its ends' attributes.
func (c *Covariates) Dyadic() bool {
	return slices.ContainsFunc(c.Numerics, func(n Numeric) bool { return n.Kind == EdgeCov })
}

// WithoutTies returns the covariates as they are on the dyads where every edgecov is 0.
func (c *Covariates) WithoutTies() *Covariates {
	out := *c
	out.Numerics = slices.Clone(c.Numerics)
	for k, n := range c.Numerics {
		if n.Kind == EdgeCov {
			out.Numerics[k] = Numeric{Kind: NodeCov, Column: n.Column, Values: make([]float64, len(n.ties.Offsets)-1)}
		}
	}
	return &out
}

// Tied lists in order the others with which i has some edgecov that is not 0.
func (c *Covariates) Tied(i int32) (others []int32) {
	for k := range c.Numerics {
		if n := &c.Numerics[k]; n.Kind == EdgeCov {
			others = append(others, n.ties.Row(int(i))...)
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}

// fill sets x[k] to the term's value on the dyad of i and others[k].
func (n *Numeric) fill(i int32, others []int32, x []float64) {
	if n.Kind == EdgeCov {
		n.fillTies(i, others, x)
		return
	}
	own, values, x := n.Values[i], n.Values, x[:len(others)]
	switch n.Kind {
	case NodeCov:
		for k, j := range others {
			x[k] = own + values[j]
		}
	case AbsDiff:
		for k, j := range others {
			x[k] = math.Abs(own - values[j])
		}
	case NodeMix: // the two levels have the values 1 and -1
		for k, j := range others {
			x[k] = max(0, -own*values[j])
		}
	default: // nodematch, less 1
		for k, j := range others {
			x[k] = float64(-analysis.OneIf(own != values[j]))
		}
	}
}

// fillTies merges i's sorted ties with others, and starts again wherever others stop ascending.
func (n *Numeric) fillTies(i int32, others []int32, x []float64) {
	row, at := n.ties.Row(int(i)), 0
	for k, j := range others {
		if k > 0 && j < others[k-1] {
			at = 0
		}
		for at < len(row) && row[at] < j {
			at++
		}
		x[k] = 0
		if at < len(row) && row[at] == j {
			x[k] = n.ties.Weight(n.ties.Offsets[i] + at)
		}
	}
}

// Indicators appends the factors' entries on the dyad of i and j. A column may appear twice.
func (c *Covariates) Indicators(entries []Entry, i, j int32) []Entry {
	add := func(column int) {
		if column >= 0 {
			entries = append(entries, Entry{column, 1})
		}
	}
	for k := range c.Factors {
		if f := &c.Factors[k]; f.Term.Kind == NodeMix {
			add(f.columns[network.PairIndex(int(f.Codes[i]), int(f.Codes[j]))])
		} else {
			add(f.columns[f.Codes[i]])
			add(f.columns[f.Codes[j]])
		}
	}
	return entries
}

// Predictor returns x . beta on the dyad of i and j. For many dyads, a [Row] is faster.
func (c *Covariates) Predictor(i, j int32, beta []float64) float64 {
	var buffer [8]Entry
	eta := Dot(c.Indicators(buffer[:0], i, j), beta)
	other, x := [1]int32{j}, [1]float64{}
	for t := range c.Numerics {
		c.Numerics[t].fill(i, other[:], x[:])
		eta += beta[c.Numerics[t].Column] * x[0]
	}
	return eta
}

// MaxPredictor returns a bound on |x . beta| over the dyads.
func (c *Covariates) MaxPredictor(beta []float64) (bound float64) {
	if c.Mutual {
		bound = math.Abs(beta[len(beta)-1])
	}
	for k := range c.Numerics {
		bound += math.Abs(beta[c.Numerics[k].Column])
	}
	for k := range c.Factors {
		largest := 0.0
		for _, column := range c.Factors[k].columns {
			if column >= 0 {
				largest = max(largest, math.Abs(beta[column]))
			}
		}
		bound += largest
		if c.Factors[k].Term.Kind == NodeFactor {
			bound += largest
		}
	}
	return bound
}

// Ceilings returns a number c_i for each of so many nodes, such that x . beta <= c_i + c_j on every dyad that is not
// [Covariates.Tied].
func (c *Covariates) Ceilings(beta []float64, nodes int) []float64 {
	ceilings := make([]float64, nodes)
	for _, n := range c.Numerics {
		b := beta[n.Column]
		for i := range ceilings {
			switch n.Kind {
			case NodeCov:
				ceilings[i] += b * n.Values[i]
			case AbsDiff:
				ceilings[i] += max(b, 0) * math.Abs(n.Values[i])
			case NodeMatch:
				ceilings[i] += max(-b, 0) / 2
			case NodeMix:
				ceilings[i] += max(b, 0) / 2
			}
		}
	}
	for _, f := range c.Factors {
		byColumn := make([]float64, len(f.columns))
		for k, column := range f.columns {
			if column >= 0 {
				byColumn[k] = beta[column]
			}
		}
		largest := slices.Max(byColumn)
		for i, code := range f.Codes {
			if f.Term.Kind == NodeMix {
				ceilings[i] += largest / 2
			} else {
				ceilings[i] += byColumn[code]
			}
		}
	}
	return ceilings
}
