package terms

import (
	"maps"
	"math"
	"slices"
	"testing"

	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

func TestTermsReadAsErgmUsersTypeThem(t *testing.T) {
	texts, err := Split([]string{`NodeMix("sex", ref="M.F") + absdiff( 'age' )`, "nodematch(mother's town),"})
	if err != nil {
		t.Fatal(err)
	}
	got, _ := ParseAll(texts)
	if want := []Term{{NodeMix, "sex", "M.F"}, {AbsDiff, "age", ""}, {NodeMatch, "mother's town", ""}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, text := range []string{"absdiff", "absdiff()", "triangles(a)", "absdiff(a, ref=1)", "nodemix(a, b)"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestCovariatesHaveErgmsValues(t *testing.T) {
	ages, sexes := []float64{30, 41, 55, 30}, []string{"F", "M", "M", "F"}
	ties := network.EdgeList{Sources: []int32{0, 1}, Targets: []int32{1, 2}, Weights: []float64{7, 3}}
	net, err := network.FromEdges(network.NumberedIDs(4), ties, false)
	if err != nil {
		t.Fatal(err)
	}
	net = net.WithAttributes(
		network.NewAttribute("age", 4, func(i int) table.Value { return table.Number(ages[i]) }),
		network.NewAttribute("sex", 4, func(i int) table.Value { return table.Text(sexes[i]) }))
	texts, _ := Split([]string{"nodecov(age), absdiff(age), nodematch(sex), nodefactor(sex), nodemix(sex), edgecov(past)"})
	all, _ := ParseAll(texts)
	c, err := New(net, all, map[string]*network.Network{"past": net}, Design{})
	if err != nil {
		t.Fatal(err)
	}
	row := c.NewRow()
	row.Load(1, []int32{0, 2})
	for k, want := range []map[string]float64{
		{"nodecov(age)": 71, "absdiff(age)": 11, "nodefactor(sex).M": 1, "nodemix(sex).F.M": 1, "edgecov(past)": 7},
		{
			"nodecov(age)": 96, "absdiff(age)": 14, "nodematch(sex)": 1,
			"nodefactor(sex).M": 2, "nodemix(sex).M.M": 1, "edgecov(past)": 3,
		},
	} {
		got := map[string]float64{}
		for at, column := range c.Columns {
			beta := make([]float64, len(c.Columns))
			beta[at] = 1
			held := row.Predictors(beta)[k]
			same := held == Dot(row.Entries(k), beta) && held == c.Predictor(1, row.Others[k], beta)
			if !same || math.Abs(held) > c.MaxPredictor(beta) {
				t.Errorf("the ways to compute %s disagree", column.Name)
			}
			if x := held*column.Unit + column.Offset; x != 0 {
				got[column.Name] = x
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRareMatchesBecomeTiesWithTheSameValues(t *testing.T) {
	const nodes, towns = 150, 50
	net, _ := network.FromEdges(network.NumberedIDs(nodes), network.EdgeList{}, false)
	net = net.WithAttributes(network.NewAttribute("town", nodes, func(i int) table.Value { return table.Integer(i % towns) }))
	ends := NewEnds(nodes, func(i int) bool { return i%4 > 0 }, func(i int) bool { return i%7 > 0 })
	for _, design := range []Design{{NodeEffects: true}, {NodeEffects: true, Ends: ends}} {
		c, err := New(net, []Term{{Kind: NodeMatch, Argument: "town"}}, nil, design)
		if err != nil || !c.Dyadic() {
			t.Fatal("the matches are no ties", err)
		}
		for i := range int32(nodes) {
			for j := range int32(nodes) {
				from, to := i, j
				if design.Ends != nil {
					from, to = ends.Sender[i], ends.Receiver[j]
				}
				if i == j || from == NoEnd || to == NoEnd {
					continue
				}
				forth, back := c.Predictor(from, to, []float64{1}), c.Predictor(to, from, []float64{1})
				if forth != back || (forth+c.Columns[0].Offset == 1) != (i%towns == j%towns) {
					t.Fatalf("x is %v and %v between %d and %d", forth, back, i, j)
				}
			}
		}
	}
}
