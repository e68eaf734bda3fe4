package blockmodel

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// spell builds a network from edges such as "0-1" or "0-1:2.5", with each node's block as one letter.
func spell(t testing.TB, blocks, edges string) *network.Network {
	t.Helper()
	var list network.EdgeList
	for edge := range strings.FieldsSeq(edges) {
		parts := append(strings.FieldsFunc(edge, func(c rune) bool { return c == '-' || c == ':' }), "1")
		i, _ := strconv.Atoi(parts[0])
		j, _ := strconv.Atoi(parts[1])
		weight, _ := strconv.ParseFloat(parts[2], 64)
		list.AddWeighted(int32(i), int32(j), weight)
	}
	net, err := network.FromEdges(network.NumberedIDs(len(blocks)), list, false)
	if err != nil {
		t.Fatal(err)
	}
	return net.WithAttributes(network.NewAttribute("team", len(blocks), func(i int) table.Value {
		if blocks[i] == '?' {
			return table.Value{}
		}
		return table.Text(blocks[i : i+1])
	}))
}

func withNumbers(net *network.Network, name string, value func(i int) float64) *network.Network {
	number := func(i int) table.Value { return table.Number(value(i)) }
	return net.WithAttributes(network.NewAttribute(name, net.NodeCount(), number))
}

func TestBadInputNamesItsCause(t *testing.T) {
	arcs := shaped(t, "directed", false)
	net := teams(t)
	age, _ := net.Attribute("age")
	net = withNumbers(net, "months", func(i int) float64 { return 12 * age.Value(i).Number })
	ring := func(nodes, blockSize int) *network.Network {
		var list network.EdgeList
		for i := range int32(nodes) {
			list.Add(i, (i+1)%int32(nodes))
		}
		ring, _ := network.FromEdges(network.NumberedIDs(nodes), list, false)
		ring = withNumbers(ring, "team", func(i int) float64 { return float64(i / blockSize) })
		ring = withNumbers(ring, "y", func(i int) float64 { return float64(i * i % 9973) })
		return withNumbers(ring, "x", func(i int) float64 { return float64(i) })
	}
	for _, c := range []struct {
		net   *network.Network
		o     Options
		terms string
		want  string
	}{
		{net, Options{By: []string{"taem"}}, "", `did you mean "team"`},
		{net, Options{By: []string{"id"}}, "", "block of its own"},
		{net, Options{Family: "poison"}, "", `did you mean "poisson"`},
		{net, Options{Separation: RGLM}, "", "family=bernoulli"},
		{net, Options{Selected: make([]bool, net.NodeCount())}, "", "no node is left"},
		{net, Options{}, "absdif(age)", `did you mean "absdiff"`},
		{net, Options{}, "absdiff(aeg)", `did you mean "age"`},
		{net, Options{}, "absdiff(age", "write it as absdiff(NAME)"},
		{net, Options{}, "absdiff(sex)", "needs numbers"},
		{net, Options{}, "nodemix(sex, ref=M.X)", `no level "M.X"`},
		{net, Options{}, "nodematch(team)", "nodematch(team) is aliased: the blocks determine it"},
		{net, Options{}, "absdiff(age),nodematch(sex),absdiff(months)", "absdiff(months) is aliased: absdiff(age), with"},
		{net, Options{}, "nodemix(sex),nodematch(sex)", "nodematch(sex) is aliased: nodemix(sex).F.M, with"},
		{net, Options{Family: Bernoulli}, "mutual", "this network has no direction"},
		{net, Options{}, "nodeicov(age)", "use nodecov(age), or import the network as directed"},
		{net, Options{}, "nodeofactor(sex)", "use nodefactor(sex)"},
		{arcs, Options{}, "mutual", "this fit is of counts; remove the term, or use family=bernoulli"},
		{arcs, Options{}, "mutual(sex)", "with no argument"},
		{arcs, Options{Symmetrise: true}, "nodeocov(age)", "the direction that symmetrise drops"},
		{arcs, Options{Family: Bernoulli, Separation: RGLM}, "mutual", "glm cannot fit"},
		{shaped(t, "two-mode", false), Options{Family: Bernoulli}, "mutual", "no direction"},
		{shaped(t, "two-mode", false), Options{By: []string{"side"}}, "", "at least two blocks in a mode"},
		{net, Options{Effects: NodeEffects}, "nodematch(senior),absdiff(senior)", "absdiff(senior) is aliased: nodematch"},
		{spell(t, "aaab", "0-1 1-2 2-3"), Options{}, "", "at least two blocks"},
		{spell(t, "aab?b", "0-1 1-2 2-3 3-4"), Options{}, "", "missing=drop"},
		{net, Options{Errors: "robbust"}, "", `did you mean "robust"`},
		{net, Options{Cluster: "grad"}, "", `did you mean "grade"`},
		{net, Options{Cluster: "team"}, "", "every block lies within one group"},
		{net, Options{Cluster: "grade", Errors: IndependentErrors}, "", "is for robust errors"},
		{net, Options{Family: Bernoulli, Separation: RGLM, Errors: RobustErrors}, "", "takes the dyads as independent"},
		{ring(2*(MaxBlocks+1), 2), Options{}, "", "the limit is 250"},
		{ring(40_000, 20_000), Options{Effects: BlockEffects}, "absdiff(x),absdiff(y)", "kinds of dyad, and the limit"},
		{ring(40_000, 20_000), Options{}, "absdiff(x),absdiff(y)", "kinds of node apart, and the limit"},
		{ring(400, 200), Options{Effects: BlockEffects}, "nodemix(x)", "coefficients"},
	} {
		c.o.Terms = []string{c.terms}
		if c.o.By == nil {
			c.o.By = []string{"team"}
		}
		_, err := Fit(t.Context(), c.net, c.o)
		if input := new(analysis.InputError); !errors.As(err, &input) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got the error %v, want an input error with %q", err, c.want)
		}
	}
}

func TestWhatWouldBeInfiniteIsSmoothedAndNamed(t *testing.T) {
	// n1 is tied only within its block of two, whose phi can rise for ever as its effect falls.
	net := spell(t, "aabbbbb", "0-1 1-2 1-4 2-3 3-4 4-5 5-6 6-2")
	r := mustFit(t, net, Options{By: byTeam, Family: Poisson, Effects: NodeEffects})
	if !slices.Equal(r.Smoothed, []string{"a"}) || !r.Warnings.Has(BlocksSmoothed) || r.Nodes != 7 {
		t.Errorf("smoothed %v of %d nodes, with the warnings %v", r.Smoothed, r.Nodes, r.Warnings)
	}
	for _, phi := range r.ML.Phi {
		near(t, "a pair's total", phi.Fitted*float64(phi.Dyads), phi.Edges, 1e-8)
	}
}

// As a term runs to infinity, the other estimates tend to those of the dyads that it does not separate.
func TestAnInfiniteTermLeavesTheRestAtTheirLimits(t *testing.T) {
	net := teams(t)
	sex, _ := net.Attribute("sex")
	net = net.FilterEdges(func(e network.Edge) bool { return sex.Codes[e.Source] == sex.Codes[e.Target] })
	o := Options{By: byTeam, Terms: []string{"absdiff(age),nodematch(sex)"}, Dispersion: 1}
	r := mustFit(t, net, o)
	if age, match := r.ML.Terms[0], r.ML.Terms[1]; age.Diverges || !match.Diverges || !r.Warnings.Has(TermsInfinite) {
		t.Errorf("the terms are %+v", r.ML.Terms)
	}
	if compared := compareTerms([]Fitted{{Result: r}}); !compared[0].ML[0].Exists() || compared[1].ML[0].Exists() {
		t.Errorf("a comparison gives the terms as %+v", compared)
	}
	o.Terms = []string{"absdiff(age)"}
	f := internalFit(t, net, o)
	net = f.sample.net
	sex, _ = net.Attribute("sex")
	var mixed network.EdgeList
	for i := range int32(net.NodeCount()) {
		for j := range i {
			if sex.Codes[i] != sex.Codes[j] {
				mixed.Add(i, j)
			}
		}
	}
	spec := f.model.Spec
	spec.Dyads, _ = spec.Dyads.WithUnobserved(mixed)
	limit, err := likelihood.NewModel(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	ml, _, err := fitML(t.Context(), limit, mlSettings{count: 1})
	if err != nil {
		t.Fatal(err)
	}
	want := limit.Terms(ml.full.theta)[0] / limit.Covariates.Columns[0].Unit
	near(t, "the finite term", r.ML.Terms[0].Estimate, want, 0.1*r.ML.Terms[0].SE)
}

func TestLeavingOutRepeatsUntilNothingChanges(t *testing.T) {
	// n01 is tied to everyone. Without it n02 is an isolate, which leaves n03 alone in block a.
	net := spell(t, "baabbbbcccc", "0-1 0-2 0-3 0-4 0-5 0-6 0-7 0-8 0-9 0-10 2-3 3-4 4-5 5-6 6-7 7-8 8-9 9-10 10-3 4-8 5-9")
	r := mustFit(t, net, Options{By: byTeam})
	want := []LeftOut{
		{TiedToEveryone, 0, []string{"n01"}, nil}, {Isolate, 0, []string{"n02"}, nil},
		{OneNodeBlock, 0, []string{"n03"}, []string{"a"}},
	}
	if !slices.EqualFunc(r.LeftOut, want, func(a, b LeftOut) bool {
		return a.Reason == b.Reason && slices.Equal(a.Nodes, b.Nodes) && slices.Equal(a.Blocks, b.Blocks)
	}) || r.Nodes != 8 || r.Membership[2] != -1 {
		t.Errorf("left out %v and kept %d nodes, want %v and 8", r.LeftOut, r.Nodes, want)
	}
}

func TestMissingValuesAreDroppedOrGrouped(t *testing.T) {
	net := spell(t, "aaabbb??", "0-1 1-2 2-3 3-4 4-5 5-0 6-7 6-1")
	for treatment, want := range map[Missing][]Block{
		DropMissing:  {{"a", "a", 3, 0, 0}, {"b", "b", 3, 0, 0}},
		BlockMissing: {{"NA", "NA", 2, 0, 0}, {"a", "a", 3, 0, 0}, {"b", "b", 3, 0, 0}},
	} {
		got := mustFit(t, net, Options{By: byTeam, Effects: BlockEffects, Missing: treatment}).BlockList
		if !slices.Equal(got, want) {
			t.Errorf("missing=%s gives the blocks %v, want %v", treatment, got, want)
		}
	}
}

func TestTermsReadAsErgmUsersTypeThem(t *testing.T) {
	o := Options{By: byTeam, Terms: []string{`NodeMix("sex", ref="M.F") + absdiff( 'age' )`, "nodefactor(grade, ref=10),"}}
	var names []string
	for _, term := range mustFit(t, teams(t), o).ML.Terms {
		names = append(names, term.Name)
	}
	want := []string{"nodemix(sex).F.F", "nodemix(sex).M.M", "absdiff(age)", "nodefactor(grade).2", "nodefactor(grade).9"}
	if !slices.Equal(names, want) {
		t.Errorf("the terms are %v, want %v", names, want)
	}
}

func TestACancelledFitStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, effects := range []Effects{NodeEffects, BlockEffects} {
		if _, err := Fit(ctx, teams(t), Options{By: byTeam, Effects: effects}); !errors.Is(err, context.Canceled) {
			t.Errorf("with %s effects the error is %v", effects, err)
		}
	}
}
