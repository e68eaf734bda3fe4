package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/latent"
	"blockfit/analysis/simulation"
	"blockfit/workspace"
	"blockfit/workspace/formats"
	"blockfit/workspace/models"
)

// A study is a project on the simulated office in testdata: 60 people with a team and an age.
type study struct {
	*Project
	t *testing.T
}

func newStudy(t *testing.T) study {
	s := study{emptyProject(t), t}
	s.take(Import{Target: Target{Name: "office"}, File: "testdata/edges.csv",
		Options: formats.Options{Nodes: "testdata/nodes.csv"}})
	return s
}

func (s study) take(step Step) workspace.Subject {
	s.t.Helper()
	made, err := s.Take(s.t.Context(), step)
	if err != nil {
		s.t.Fatalf("%+v: %v", step, err)
	}
	return made
}

func (s study) refuses(want string, step Step) {
	s.t.Helper()
	before := s.head()
	if _, err := s.Take(s.t.Context(), step); err == nil || !strings.Contains(err.Error(), want) {
		s.t.Errorf("%+v: got %v, want an error with %q", step, err, want)
	}
	if s.head() != before {
		s.t.Errorf("%+v was refused, but is in the log", step)
	}
}

func (s study) head() string {
	head, err := s.Head(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return head
}

func (s study) file(content string) string {
	path := filepath.Join(s.t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s study) replay(made workspace.Subject) Replay {
	s.t.Helper()
	replay, err := s.Replay(s.t.Context(), made)
	if err != nil {
		s.t.Fatal(err)
	}
	return replay
}

func byTeam(terms ...string) *models.Blocks {
	return &models.Blocks{Options: blockmodel.Options{By: []string{"team"}, Terms: terms}}
}

func leiden(null string) *models.Communities {
	return &models.Communities{Options: models.CommunityOptions{Method: "leiden", Resolution: 1, Null: null, Rewirings: new(2)}}
}

func mixing() models.Model {
	return &models.Assortativity{Options: models.AssortativityOptions{By: []string{"team"}}}
}

// everyStep has a step of each type, and a run of each kind.
func (s study) everyStep() []Step {
	return []Step{
		Import{Target: Target{Name: "copy"}, File: "testdata/edges.csv"},
		Attributes{Network: "copy", File: s.file("id,floor\np1,2\nvisitor,1\n"), AddNodes: true},
		Derive{Target: Target{Name: "staff"}, From: "office", Derivation: Derivation{Where: "age >= 21", LargestComponent: true}},
		Simulate{Target{Name: "planted"}, Simulation{Seed: 3, SBM: &simulation.SBM{}}},
		Simulate{Target{Name: "known"}, Simulation{Seed: 3, Blocks: &simulation.Known{Family: "poisson", Dispersion: 2}}},
		Simulate{Target{Name: "cloud"}, Simulation{Seed: 3, Latent: &latent.Parameters{Nodes: 30, Dim: 2, PriorSD: 1}}},
		Fit{Network: "office", Model: byTeam("absdiff(age)"), Label: "aged"},
		Fit{Network: "office", Model: byTeam(), Label: "plain"},
		Fit{Network: "office", Model: new(models.SBM), Seed: 2, Label: "found"},
		Fit{Network: "office", Model: leiden("run:plain")},
		Fit{Network: "office", Model: &models.Latent{Options: latent.Options{Starts: 1}}, Label: "map"},
		Fit{Network: "staff", Model: &models.Latent{Options: latent.Options{Starts: 1}}, Label: "staff-map"},
		Fit{Network: "office", Model: &models.Assortativity{Options: models.AssortativityOptions{By: []string{"run:found"}}}},
		Fit{Network: "office", Model: mixing(), Label: "mixing/office"},
		Fit{Network: "staff", Model: mixing(), Label: "mixing/staff"},
		Compare{Operands: []string{"mixing/*"}},
		Fit{Network: "office", Model: &models.Nodes{Options: models.NodesOptions{By: []string{"team"}}}},
		Check{Options: models.GofOptions{Run: "plain"}, Seed: 1},
		Simulate{Target{Name: "replica"}, Simulation{Seed: 3, Run: "plain"}},
		Compare{Operands: []string{"plain", "aged"}, Label: "terms"},
		Compare{Operands: []string{"map", "staff-map"}},
		Compare{Operands: []string{"found", "attr:team"}},
		Compare{Operands: []string{"plain", "found"}, Options: models.CompareOptions{Kind: models.Holdout, Folds: 2, Seed: 4}},
	}
}

func TestTheLogCanTakeEveryStepAgain(t *testing.T) {
	s := newStudy(t)
	var made []workspace.Subject
	for _, step := range s.everyStep() {
		made = append(made, s.take(step))
	}
	// The names now stand for other things, which a step from the log must not notice.
	s.take(Import{Target: Target{Name: "office", Replace: true}, File: s.file("source,target\na,b\n")})
	s.take(Fit{Network: "planted", Model: new(models.SBM), Label: "plain"})

	var kinds []models.Kind
	for _, first := range made {
		if replay := s.replay(first); replay.Verdict != Identical {
			t.Errorf("%s: %+v", first, replay)
		}
		if first.Run == nil {
			continue
		}
		step, err := s.Step(t.Context(), first)
		if err != nil {
			t.Fatal(err)
		}
		second := s.take(step).Run
		was, _ := s.Result(t.Context(), first.Run.ID)
		is, _ := s.Result(t.Context(), second.ID)
		if string(was) != string(is) || second.Label != first.Run.Label || second.ID == first.Run.ID {
			t.Errorf("%s was taken again as %+v, with another result or label", first, second)
		}
		kinds = append(kinds, s.kindOf(*second))
	}
	for _, model := range models.All() {
		if !slices.Contains(kinds, model.Kind()) && model.Kind().Name != models.UpdateKind {
			t.Errorf("no step has the kind %+v", model.Kind())
		}
	}
}

func TestAnImportDiffersOnceItsFileHasChanged(t *testing.T) {
	s := newStudy(t)
	path := s.file("source,target\na,b\nb,c\n")
	imported := s.take(Import{File: path})
	if err := os.WriteFile(path, []byte("source,target\na,b\na,c\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := s.replay(imported); got.Verdict != Different || got.Count != 1 || got.Differences[0].Path != "edges" {
		t.Errorf("got %+v", got)
	}
}

func TestRefusedStepsLeaveNoTrace(t *testing.T) {
	s := newStudy(t)
	s.take(Fit{Network: "office", Model: leiden("degree"), Label: "found"})
	s.take(Compare{Operands: []string{"found", "attr:team"}, Label: "agreement"})
	for want, step := range map[string]Step{
		"name the new network": Derive{From: "office"},
		"keeps no edge":        Derive{Target: Target{Name: "x"}, From: "office", Derivation: Derivation{MinWeight: 2}},
		"already a network": Derive{Target: Target{Name: "office"}, From: "office",
			Derivation: Derivation{Where: "age > 30"}},
		"name a run to draw from": Simulate{Target: Target{Name: "x"}},
		"gives no distribution":   Check{Options: models.GofOptions{Run: "found"}},
		"seed must be at most":    Fit{Network: "office", Model: byTeam(), Seed: 1 << 53},
		"would be read as a run":  Fit{Network: "office", Model: byTeam(), Label: "last"},
		`no attribute "height"`:   Compare{Operands: []string{"found", "attr:height"}},
		"as=positions takes two": Compare{Operands: []string{"found", "found"},
			Options: models.CompareOptions{Kind: "positions"}},
		"agreement is a comparison": Fit{Network: "office", Model: leiden("run:agreement")},
	} {
		s.refuses(want, step)
	}
}

func TestAComparisonIsRecordedLikeAnyRun(t *testing.T) {
	s := newStudy(t)
	s.take(Fit{Network: "office", Model: byTeam(), Label: "a"})
	s.take(Fit{Network: "office", Model: byTeam("absdiff(age)"), Label: "b"})
	done := s.take(Compare{Operands: []string{"a", "b"}, Label: "terms"}).Run
	found, err := s.FindResult(t.Context(), "terms")
	if err != nil || found.ID != done.ID || found.Algorithm == 0 || !found.Seconds.Exists() {
		t.Errorf("by its label: got %+v, %v", found, err)
	}
	tooFew := models.CompareOptions{Kind: models.Holdout, Folds: 1}
	failed, err := s.Take(t.Context(), Compare{Operands: []string{"a", "b"}, Options: tooFew})
	if err == nil || failed.Run == nil || failed.Run.Status != workspace.Failed {
		t.Errorf("a failure: got %+v, %v", failed.Run, err)
	}
	if fits, _ := s.Runs(t.Context(), workspace.RunFilter{}); len(fits) != 2 {
		t.Errorf("the list of fits has %d runs, want 2", len(fits))
	}
}

func TestLastSkipsACheckWhereAFitIsWanted(t *testing.T) {
	s := newStudy(t)
	fit := s.take(Fit{Network: "office", Model: byTeam()})
	check := s.take(Check{Options: models.GofOptions{Run: "last"}})
	asFit, _ := s.FindFit(t.Context(), "last")
	asResult, _ := s.FindResult(t.Context(), "last")
	if asFit.ID != fit.ID() || asResult.ID != check.ID() {
		t.Errorf("got %s as a fit and %s as a result", asFit.Model, asResult.Model)
	}
}
