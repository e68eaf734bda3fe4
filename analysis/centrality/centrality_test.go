package centrality_test

import (
	"encoding/json"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/centrality"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

type peerCase struct {
	Directed              bool
	Blocks                []int
	Edges                 [][2]int32
	Weights               []float64
	Degree                []int32
	Strength, Betweenness []float64
	InStrength            []float64 `json:"in_strength"`
	SNABetweenness        []float64 `json:"sna_betweenness"`
	SNARoles              [][]int64 `json:"sna_roles"`
}

func peerCases(t *testing.T) (cases []peerCase) {
	data, err := os.ReadFile("testdata/peers.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// measure takes a negative block for none.
func (c peerCase) measure(t *testing.T, options centrality.Options) *centrality.Measures {
	list := network.EdgeList{Weights: c.Weights}
	for _, e := range c.Edges {
		list.Sources, list.Targets = append(list.Sources, e[0]), append(list.Targets, e[1])
	}
	net, err := network.FromEdges(network.NumberedIDs(len(c.Blocks)), list, c.Directed)
	if err != nil {
		t.Fatal(err)
	}
	options.By = network.NewAttribute("block", len(c.Blocks), func(i int) table.Value {
		if c.Blocks[i] < 0 {
			return table.Value{}
		}
		return table.Integer(c.Blocks[i])
	})
	m, err := centrality.Measure(t.Context(), net, options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func near(got []analysis.Float, want []float64) bool {
	return slices.EqualFunc(got, want, func(a analysis.Float, b float64) bool {
		return math.Abs(float64(a)-b) <= 1e-9*max(1, b) || !a.Exists() && math.IsNaN(b)
	})
}

func TestMeasuresEqualIgraphsAndSNAs(t *testing.T) {
	for k, c := range peerCases(t) {
		m := c.measure(t, centrality.Options{})
		if !slices.Equal(m.Degree, c.Degree) || !slices.Equal(m.Strength, c.Strength) {
			t.Errorf("case %d: degrees %v and strengths %v", k, m.Degree, m.Strength)
		}
		if c.Directed && !slices.Equal(m.InStrength, c.InStrength) {
			t.Errorf("case %d: in-strengths %v", k, m.InStrength)
		}
		if !c.Directed { // sna was given each edge as two arcs
			for i := range c.SNABetweenness {
				c.SNABetweenness[i] /= 2
			}
		}
		if !near(m.Betweenness, c.Betweenness) || !near(m.Betweenness, c.SNABetweenness) || m.BetweennessSE != nil {
			t.Errorf("case %d: betweenness %v, want %v", k, m.Betweenness, c.Betweenness)
		}
		r := m.Roles
		for role, got := range [][]int64{r.Coordinator, r.Itinerant, r.Representative, r.Gatekeeper, r.Liaison} {
			if !slices.Equal(got, c.SNARoles[role]) {
				t.Errorf("case %d, role %d: %v, want %v", k, role, got, c.SNARoles[role])
			}
		}
	}
}

// Node 0 is the centre of a star in block 0, and is tied to one node of a pair in block 1. Node 6 has no block, and 7 no edge.
func TestParticipationAndZ(t *testing.T) {
	c := peerCase{Blocks: []int{0, 0, 0, 0, 1, 1, -1, 2}, Edges: [][2]int32{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {4, 5}, {1, 6}}}
	r, none, z := c.measure(t, centrality.Options{}).Roles, math.NaN(), math.Sqrt(3)
	if !near(r.Participation, []float64{6.0 / 16, 0, 0, 0, 0.5, 0, none, none}) {
		t.Errorf("participation %v", r.Participation)
	}
	if !near(r.WithinZ, []float64{z, -1 / z, -1 / z, -1 / z, none, none, none, none}) {
		t.Errorf("z %v", r.WithinZ)
	}
}

func TestSampledBetweennessIsUnbiasedAndKnowsItsError(t *testing.T) {
	const samples = 200
	for _, c := range peerCases(t)[6:] {
		top := slices.Index(c.Betweenness, slices.Max(c.Betweenness))
		var estimates, variances []float64
		for seed := range uint64(samples) {
			m := c.measure(t, centrality.Options{Sources: 40, Seed: seed})
			estimates = append(estimates, float64(m.Betweenness[top]))
			variances = append(variances, math.Pow(float64(m.BetweennessSE[top]), 2))
		}
		mean, sd := stat.MeanStdDev(estimates, nil)
		if math.Abs(mean-c.Betweenness[top]) > 3*sd/math.Sqrt(samples) {
			t.Errorf("the mean estimate is %.1f, of %.1f", mean, c.Betweenness[top])
		}
		if se := math.Sqrt(stat.Mean(variances, nil)); math.Abs(se/sd-1) > 0.15 {
			t.Errorf("the standard error is %.1f, and the estimates spread by %.1f", se, sd)
		}
	}
}

func TestBetweennessDoesNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	c := peerCases(t)[6]
	one := c.measure(t, centrality.Options{})
	runtime.GOMAXPROCS(8)
	if !slices.Equal(one.Betweenness, c.measure(t, centrality.Options{}).Betweenness) {
		t.Error("it differs between 1 and 8 cores")
	}
}

// Arcs both ways are not folded, and count every pair twice.
func TestFoldingTreesChangesNoBetweenness(t *testing.T) {
	for seed := range uint64(30) {
		random := analysis.Random(seed, 0)
		edges, arcs := peerCase{Blocks: make([]int, 40)}, peerCase{Blocks: make([]int, 40), Directed: true}
		for range 20 + seed {
			i, j := random.Int32N(40), random.Int32N(40)
			edges.Edges, arcs.Edges = append(edges.Edges, [2]int32{i, j}), append(arcs.Edges, [2]int32{i, j}, [2]int32{j, i})
		}
		var want []float64
		for _, twice := range arcs.measure(t, centrality.Options{}).Betweenness {
			want = append(want, float64(twice)/2)
		}
		if got := edges.measure(t, centrality.Options{}).Betweenness; !near(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
