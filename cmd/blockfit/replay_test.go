package main

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
	"blockfit/workspace"
	"blockfit/workspace/project"
)

// otherArithmetic makes exp round otherwise on an amd64 processor that has FMA. Elsewhere it changes nothing.
const otherArithmetic = "GODEBUG=cpu.fma=off"

// requireReplays replays every run, comparison and simulated network, and returns the replays.
func requireReplays(p *clitest.Project) []project.Replay {
	p.T.Helper()
	replays := clitest.JSON[[]project.Replay](p, "replay", "--all") // which fails unless all hold
	if len(replays) == 0 {
		p.T.Fatal("there is nothing to replay")
	}
	for _, net := range clitest.JSON[[]struct{ Network, Origin string }](p, "networks") {
		if net.Origin == "simulate" {
			replays = append(replays, clitest.JSON[project.Replay](p, "replay", net.Network))
		}
	}
	return replays
}

// .ci/run also runs this test with GOAMD64=v3.
func TestFrozenWorkspacesReplayUnderOtherArithmetic(t *testing.T) {
	for _, name := range []string{"format1", "format1-awkward", "format2"} {
		for _, env := range [][]string{nil, {otherArithmetic}} {
			p := unpackedProject(t, name)
			p.Env = env
			for _, replay := range requireReplays(p) {
				revised := replay.Verdict == project.Revised && len(replay.Revisions) > 0
				if replay.Kind == "blocks" && name != "format2" && !revised {
					t.Errorf("%s: %+v", name, replay)
				}
			}
		}
	}
}

func TestAnOldRunKeepsTheMeaningOfItsOptions(t *testing.T) {
	p := unpackedProject(t, "format1-awkward")
	type fit struct {
		Options struct{ Errors string }
		Result  struct {
			EmptyPairs int `json:"empty_pairs"`
			ML         struct{ Intercept float64 }
		}
	}
	old := clitest.JSON[fit](p, "show", "counts")
	again := clitest.JSON[fit](p, "replay", "counts", "--on", "thousands")
	today := clitest.JSON[fit](p, "fit", "blocks", "thousands", "--by", "block")
	moved := func(f fit) bool { return math.Abs(f.Result.ML.Intercept-old.Result.ML.Intercept) > 1e-6 }
	if old.Result.EmptyPairs == 0 || moved(again) || !moved(today) || again.Options.Errors != "independent" {
		t.Errorf("stored %+v, with --on %+v, afresh %+v", old, again, today)
	}
	if got := p.Run("replay", "counts").Stdout; !strings.Contains(got, "revised") || !strings.Contains(got, "node-robust") {
		t.Errorf("got %s", got)
	}
}

// alter changes the number or the truth value at a path such as scores.1.auc.estimate. A suffix such as *1.01 gives the factor.
func alter(t *testing.T, result json.RawMessage, change string) json.RawMessage {
	path, by, _ := strings.Cut(change, "*")
	factor, _ := strconv.ParseFloat(cmp.Or(by, "2"), 64)
	var tree any
	var at func(node any, keys []string) any
	at = func(node any, keys []string) any {
		switch node := node.(type) {
		case map[string]any:
			node[keys[0]] = at(node[keys[0]], keys[1:])
		case []any:
			k, _ := strconv.Atoi(keys[0])
			node[k] = at(node[k], keys[1:])
		case bool:
			return !node
		case float64:
			if node == 0 {
				return 1
			}
			return node * factor
		default:
			t.Fatalf("there is nothing to alter at %s", path)
		}
		return node
	}
	if err := json.Unmarshal(result, &tree); err != nil {
		t.Fatal(err)
	}
	altered, err := json.Marshal(at(tree, strings.Split(path, ".")))
	if err != nil {
		t.Fatal(err)
	}
	return altered
}

// forge appends a copy of a run for each change of its result, as if another machine had made it, and returns their ids. The
// empty change makes a true copy. The chain stays sound.
func forge(p *clitest.Project, pick func(workspace.Run) bool, changes []string) (ids []string) {
	ctx := p.T.Context()
	check := func(err error) {
		if err != nil {
			p.T.Fatal(err)
		}
	}
	w, err := workspace.Open(ctx, p.Workspace(), workspace.Config{Author: workspace.Author{Platform: "elsewhere"}})
	check(err)
	defer w.Close()
	fits, err := w.Runs(ctx, workspace.RunFilter{})
	check(err)
	comparisons, err := w.Runs(ctx, workspace.RunFilter{Comparisons: true})
	check(err)
	all := slices.Concat(fits, comparisons)
	run := all[slices.IndexFunc(all, pick)]
	made, err := w.Provenance(ctx, run.ID)
	check(err)
	for _, change := range changes {
		result, err := w.Result(ctx, run.ID)
		check(err)
		if change != "" {
			result = alter(p.T.(*testing.T), result, change)
		}
		plan := workspace.Plan{
			Model: run.Model, Comparison: run.Comparison, Algorithm: run.Algorithm,
			Seed: run.Seed, Options: run.Options, Inputs: made.Inputs,
		}
		recording, err := w.Begin(ctx, plan, func() {})
		check(err)
		forged, err := recording.Finish(ctx, workspace.Outcome{Status: workspace.Done, Result: result, Warnings: run.Warnings})
		check(err)
		ids = append(ids, forged.ID)
	}
	return ids
}

// The runs are of the first release, and so get every allowance that there is: for revisions, and for other arithmetic.
func TestAnAlteredResultIsDifferentUnderOtherArithmetic(t *testing.T) {
	for name, changes := range map[string]string{
		"counts":       "ml.phi.0.estimate*1.001 lasso.phi.0.estimate*1.001 ml.loglik*1.001 dispersion.used*1.001 empty_pairs",
		"bootstrap":    "lasso.phi.0.stability*9 bootstrap.count",
		"found":        "labels.0 b.0.0*1.001 description_length*1.001 description_length_plain sizes.0",
		"soft":         "icl*1.001 b.0.0*1.001 curve.0.icl rho.0*1.001",
		"communities":  "modularity*1.001 inside*1.001",
		"rewired":      "baseline.p_value baseline.higher baseline.modularities.0*1.01",
		"mixing":       "assortativity*1.001 p_value",
		"map":          "intercept*1.001 positions.coordinates.3*1.01 by_distance.1.edges prior_sd starts.1 null_loglik*1.001",
		"chains":       "ess intercept_sd sampling.mean_loglik*1.02 sampling.intercept_interval.0 posterior.draws.0.intercept",
		"map-check":    "statistics.0.p_value statistics.1.fails statistics.0.bins.1.expected*1.01 edges.expected*1.001 refits",
		"found-check":  "statistics.0.p_value statistics.3.bins.0.observed",
		"counts-check": "statistics.0.excess*1.001 statistics.4.p_value",
		"positions":    "radii.0*1.001 congruence*0.999 nodes",
		"holdout": "scores.0.log_loss.estimate*1.001 scores.1.log_loss.estimate*1.001 " +
			"scores.1.auc.estimate*1.001 best*0 edges",
	} {
		t.Run(name, func(t *testing.T) {
			p := unpackedProject(t, "format1-awkward")
			if name == "rewired" { // the first release rewired this network in another way, so its test cannot be checked
				p.Run("fit", "communities", "planted", "--rewirings", "3", "--label", name)
			}
			p.Env = []string{otherArithmetic}
			changes := append(strings.Fields(changes), "")
			ids := forge(p, func(run workspace.Run) bool { return cmp.Or(run.Label, run.Model) == name }, changes)
			p.Run("verify")
			for k, id := range ids {
				got := p.Try("replay", id)
				if (got.Status == 3) != (changes[k] != "") || strings.Contains(got.Stdout, "could not be recomputed") {
					t.Errorf("with the change %q: %+v", changes[k], got)
				}
			}
		})
	}
}
