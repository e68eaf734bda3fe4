package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/latent"
	"blockfit/analysis/latent/geometry"
	"blockfit/cmd/internal/clitest"
)

type latentRun struct {
	Run, Model, Status string
	Warnings           []string
	Result             latent.Result
}

type latentRow struct {
	ID     string
	Z1, Z2 float64
	Z1SD   *float64 `json:"z1_sd"`
}

// latentProject holds a simulated, connected network as "net", whose attribute "side" follows the true map.
func latentProject(t *testing.T) (p *clitest.Project, edges map[[2]string]bool) {
	t.Helper()
	net, truth, err := latent.Simulate(t.Context(), latent.Parameters{Nodes: 40, Dim: 2, Intercept: 2, PriorSD: 1.3},
		analysis.Random(1, 0))
	if err != nil {
		t.Fatal(err)
	}
	edges, edgeRows, nodeRows := map[[2]string]bool{}, "source,target\n", "id,side\n"
	for edge := range net.Edges() {
		ends := [2]string{net.IDs()[edge.Source], net.IDs()[edge.Target]}
		edges[ends], edgeRows = true, edgeRows+ends[0]+","+ends[1]+"\n"
	}
	for i, id := range net.IDs() {
		nodeRows += fmt.Sprintf("%s,%s\n", id, map[bool]string{true: "<west>", false: "east"}[truth.At(i)[0] < 0])
	}
	p = clitest.New(t)
	p.Run("import", p.Write("edges.csv", edgeRows), "--nodes", p.Write("nodes.csv", nodeRows), "--name", "net")
	return p, edges
}

func latentPage(p *clitest.Project, wants []string, args ...string) {
	p.T.Helper()
	p.Run(append([]string{"report", "-o", "latent.html"}, args...)...)
	page, _, _ := strings.Cut(p.Read("latent.html"), "<script>")
	for _, want := range wants {
		if !strings.Contains(page, want) {
			p.T.Errorf("the report of %q lacks %q", args, want)
		}
	}
	if strings.Contains(page, "NaN") || strings.Contains(page, "%!") || strings.Contains(page, "<west>") {
		p.T.Errorf("the report of %q has a NaN, a bad format or a raw label", args)
	}
}

func TestLatentPositionsGiveTheReportedLogLikelihood(t *testing.T) {
	p, edges := latentProject(t)
	for _, method := range latent.Methods {
		run := clitest.JSON[latentRun](p, "fit", "latent", "net", "--method", method, "--effects", "none")
		rows, loglik := clitest.JSON[[]latentRow](p, "export", run.Run, "--what", "positions"), 0.0
		for k, b := range rows {
			for _, a := range rows[:k] {
				x := run.Result.Intercept - math.Hypot(a.Z1-b.Z1, a.Z2-b.Z2)
				loglik -= math.Log1p(math.Exp(x))
				if edges[[2]string{a.ID, b.ID}] {
					loglik += x
				}
			}
		}
		if math.Abs(loglik-run.Result.LogLik) > 1e-6 || (rows[0].Z1SD != nil) != (method == "mcmc") {
			t.Errorf("%s: reported %v, from the export %v; first row %+v", method, run.Result.LogLik, loglik, rows[0])
		}
	}
	p.Run("simulate", "last", "--name", "drawn")
	truth := clitest.JSON[[]latentRow](p, "export", "drawn", "--what", "nodes")[0]
	if !slices.Contains(clitest.JSON[[]latentRow](p, "export", "last", "--what", "draws"), truth) {
		t.Errorf("the simulated network's position %+v is in none of the draws", truth)
	}
	if out := p.Run("export", "last", "--what", "draws").Stdout; !strings.HasPrefix(out, "id,draw,intercept,z1,z2\n") {
		t.Errorf("draws begin %.60q", out)
	}
	latentPage(p, []string{"converged.", "95% region", "groups of side", "&lt;west&gt;", "Hamiltonian"}, "last")
	p.Run("replay", "--all")
	p.Run("verify")
}

func TestLatentRunsWorkWithTheOtherCommands(t *testing.T) {
	p, _ := latentProject(t)
	p.Run("fit", "latent", "net", "--label", "plane")
	p.Run("fit", "latent", "net", "--label", "line", "--dim", "1")
	p.Run("fit", "latent", "net", "--label", "chosen", "--dim", "auto", "--prior-sd", "auto")
	p.Run("fit", "communities", "net", "--label", "found")
	latentPage(p, []string{"scattered vertically", "held-out", "Colour shows"}, "line", "chosen", "--color", "run:found")

	type comparison struct {
		Comparison string
		Result     latent.Comparison
	}
	if same := clitest.JSON[comparison](p, "compare", "plane", "plane"); same.Result.Distance > 1e-9 {
		t.Errorf("a map lies %g from itself", same.Result.Distance)
	}
	different := clitest.JSON[comparison](p, "compare", "plane", "line")
	if r := different.Result; r.Distance < 0.2 || r.Nodes != 40 || r.Moved[0].Distance < r.Distance {
		t.Errorf("%+v", r)
	}
	latentPage(p, []string{"Procrustes distance", different.Result.Moved[0].ID}, different.Comparison, "--color", "side", "--ids")
	p.Refuses("two at a time", "compare", "plane", "line", "chosen")
	p.Run("compare", "plane", "line", "--holdout")
	p.Run("gof", "plane")
}

func TestUnconvergedChainsAreNotShownAsAPosterior(t *testing.T) {
	p, _ := latentProject(t)
	run := clitest.JSON[latentRun](p, "fit", "latent", "net", "--method", "mcmc", "--chains", "2", "--max-draws", "100")
	if run.Result.InterceptSD.Exists() || !run.Result.RHat.Exists() ||
		!strings.Contains(strings.Join(run.Warnings, ""), "no posterior") {
		t.Errorf("intercept SD %v, warnings %q", run.Result.InterceptSD, run.Warnings)
	}
	if out := p.Run("export", "last").Stdout; !strings.HasPrefix(out, "id,z1,z2\n") {
		t.Errorf("positions begin %.60q", out)
	}
	p.Refuses("converged", "export", "last", "--what", "draws")
	latentPage(p, []string{"did not converge"}, "last")
}

func TestLatentRefusalsNameTheCure(t *testing.T) {
	p := clitest.New(t)
	p.Run("import", p.Write("apart.csv", "source,target\na,b\nb,c\nd,e\n"), "--name", "apart")
	long := "source,target\n"
	for i := range latent.MaxMCMCNodes {
		long += fmt.Sprintf("%d,%d\n", i, i+1)
	}
	p.Run("import", p.Write("long.csv", long), "--name", "long")
	p.Refuses("blockfit derive", "fit", "latent", "apart", "--method", "mle")
	p.Refuses("--method map", "fit", "latent", "long", "--method", "mcmc")
	p.Refuses("--dim 4 or lower", "fit", "latent", "apart", "--dim", "9")
	p.Refuses("above 0, or auto", "fit", "latent", "apart", "--dim", "0")
	p.Refuses("above 0, or auto", "fit", "latent", "apart", "--prior-sd", "wide")
	p.Refuses("--prior-sd must be", "fit", "latent", "apart", "--prior-sd", "NaN")
	if out := p.Run("fit", "latent", "apart"); !strings.Contains(out.Stderr, "2 components") {
		t.Errorf("no warning of the components in %q", out.Stderr)
	}
	latentPage(p, nil, "last")
	p.Run("verify")
}

// hubProject holds a directed network as "net", whose nodes differ in how much they send and receive, on a map of some SD.
func hubProject(t *testing.T, sd float64) (p *clitest.Project, arcs map[[2]string]bool) {
	t.Helper()
	const n = 50
	random := analysis.Random(1, 0)
	truth := latent.State{
		Intercept: 1.5*sd - 1.5, Positions: geometry.NormalPoints(n, 2, sd, random),
		Effects: geometry.NormalPoints(2*n, 1, 1.2, random).Coordinates,
	}
	arcs, rows := map[[2]string]bool{}, "source,target\n"
	for i := range n {
		for j := range n {
			if i != j && random.Float64() < truth.Probability(i, j) {
				arcs[[2]string{fmt.Sprint("n", i), fmt.Sprint("n", j)}], rows = true, rows+fmt.Sprintf("n%d,n%d\n", i, j)
			}
		}
	}
	p = clitest.New(t)
	p.Run("import", p.Write("arcs.csv", rows), "--directed", "--name", "net")
	return p, arcs
}

func TestNodeEffectsWorkWithEveryMethodAndCommand(t *testing.T) {
	p, arcs := hubProject(t, 1.5)
	type effectRow struct {
		Sender   float64  `json:"sender_effect"`
		Receiver float64  `json:"receiver_effect"`
		SD       *float64 `json:"receiver_effect_sd"`
	}
	for _, method := range latent.Methods {
		r := clitest.JSON[latentRun](p, "fit", "latent", "net", "--method", method, "--effects", "auto", "--label", method).Result
		places := clitest.JSON[[]latentRow](p, "export", method)
		effects, loglik := clitest.JSON[[]effectRow](p, "export", method, "--what", "effects"), 0.0
		for i, a := range places {
			for j, b := range places {
				x := r.Intercept + effects[i].Sender + effects[j].Receiver - math.Hypot(a.Z1-b.Z1, a.Z2-b.Z2)
				if i != j {
					loglik += float64(analysis.OneIf(arcs[[2]string{a.ID, b.ID}]))*x - math.Log1p(math.Exp(x))
				}
			}
		}
		if !r.Geometry || math.Abs(loglik-r.LogLik) > 1e-5 || (effects[0].SD != nil) != (method == "mcmc") {
			t.Errorf("%s: geometry %v; reported %v, from the exports %v", method, r.Geometry, r.LogLik, loglik)
		}
		latentPage(p, []string{"better than the degrees alone", "for a receiver", "The fitted positions"}, method)
	}
	const header = "id,draw,intercept,z1,z2,sender_effect,receiver_effect\n"
	if out := p.Run("export", "mcmc", "--what", "draws").Stdout; !strings.HasPrefix(out, header) {
		t.Errorf("draws begin %.80q", out)
	}
	p.Run("fit", "latent", "net", "--effects", "none", "--label", "plain")
	p.Refuses("--effects node", "export", "plain", "--what", "effects")
	p.Refuses(`"node"`, "fit", "latent", "net", "--effects", "nodes")
	p.Run("simulate", "map", "--name", "drawn")
	p.Run("gof", "map")
	p.Run("compare", "map", "mcmc")
	p.Run("compare", "map", "plain", "--holdout")
	p.Run("replay", "map")
	p.Run("bundle", "package", "map")
	if table := p.Read("package/README.md"); !strings.Contains(table, "effects") {
		t.Error("the bundle does not describe the effects")
	}
	p.Run("verify")
}

func TestHubsAloneGiveNoGeometryAndNoMap(t *testing.T) {
	p, _ := hubProject(t, 0)
	if out := p.Run("fit", "latent", "net", "--label", "a").Stdout; !strings.Contains(out, "no geometry found") {
		t.Errorf("the fit says %q", out)
	}
	type verdict struct{ Result struct{ Geometry *bool } }
	found := clitest.JSON[verdict](p, "fit", "latent", "net", "--effects", "none", "--label", "b").Result.Geometry
	if found == nil || *found {
		t.Error("geometry is absent or true")
	}
	p.Run("compare", "a", "b", "--label", "both")
	for _, run := range []string{"a", "b", "both"} {
		latentPage(p, []string{"no geometry found"}, run)
		if strings.Contains(p.Read("latent.html"), "<svg") {
			t.Errorf("the report of %s has a figure", run)
		}
	}
}

func TestTheCommandThatThinsACompleteNetworkWorks(t *testing.T) {
	rows := "source,target,weight\n"
	for i := range 40 {
		for j := range i {
			rows += fmt.Sprintf("n%d,n%d,%g\n", i, j, math.Exp(-float64(i-j)/7))
		}
	}
	p := clitest.New(t)
	p.Run("import", p.Write("all.csv", rows), "--name", "all")
	p.Refuses("100% of the dyads", "fit", "latent", "all")
	_, command, _ := strings.Cut(p.Try("fit", "latent", "all").Stderr, "`blockfit ")
	command, _, _ = strings.Cut(command, "`")
	p.Run(strings.Fields(command)...)
	if r := clitest.JSON[latentRun](p, "fit", "latent", "strong").Result; !r.Geometry || r.Edges < 150 || r.Edges > 260 {
		t.Errorf("after %q: geometry %v on %d edges", command, r.Geometry, r.Edges)
	}
	if clitest.JSON[latentRun](p, "fit", "latent", "all", "--ignore-weights").Result.Geometry {
		t.Error("a clique has geometry")
	}
}

// The figures are those of R's latentnet 2.12, in two dimensions.
func TestLatentMatchesLatentnetOnRealNetworks(t *testing.T) {
	p := clitest.New(t)
	for name, loglik := range map[string]float64{"karate": -124.41, "football": -1094.51, "school": -8845.30} {
		p.Run("import", clitest.Shared(t, "data/"+name+"_edges.csv"), "--name", name)
		if got := clitest.JSON[latentRun](p, "fit", "latent", name, "--method", "mle").Result.LogLik; got < loglik {
			t.Errorf("%s: log-likelihood %v, below %v", name, got, loglik)
		}
	}
	r := clitest.JSON[latentRun](p, "fit", "latent", "karate", "--method", "mcmc", "--effects", "none").Result
	if !r.Sampling.Converged || math.Abs(r.Intercept-0.997) > 0.15 || math.Abs(float64(r.InterceptSD)-0.377) > 0.1 {
		t.Errorf("karate: intercept %v (SD %v), converged %v", r.Intercept, r.InterceptSD, r.Sampling.Converged)
	}
}
