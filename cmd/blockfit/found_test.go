package main

import (
	"slices"
	"strings"
	"testing"

	"blockfit/analysis/blockmodel"
	"blockfit/cmd/internal/clitest"
	"blockfit/workspace/project"
)

func TestBlocksFoundInTheSameEdgesAreNeverTested(t *testing.T) {
	p := projectOfClasses(t, 60)
	edges := p.Read("pupil.csv")
	p.Write("copy.csv", edges)
	p.Write("half.csv", edges[:strings.Index(edges, "pupil40,pupil")])
	p.Write("corrected.csv", strings.Replace(edges, "pupil0,pupil", "pupil1,pupil", 3))
	writeClasses(p, "pupil", 60, 2)
	runLines(p, `
		derive pupil --name young --where age<11
		derive pupil --name old --where age>6
		fit communities pupil --rewirings 0 --label whole
		fit communities young --rewirings 0 --label part
		fit sbm pupil --k 3 --label model
		fit blocks pupil --by class --label known
		fit blocks pupil --by run:whole --label second-hand
		simulate model --name drawn
		import copy.csv --directed
		import half.csv
		import pupil.csv --name tuesday
		import corrected.csv --name pupil --replace`)
	for _, c := range []struct {
		network, run string
		found        bool
	}{
		{"pupil", "whole", true}, {"young", "whole", true}, {"pupil", "part", true}, {"old", "part", true},
		{"copy", "whole", true}, {"half", "model", true}, {"young", "second-hand", true},
		{"drawn", "model", false}, {"tuesday", "whole", false}, {"tuesday", "second-hand", false}, {"young", "known", false},
	} {
		by := []string{c.network, "--by", "run:" + c.run, "--missing", "drop"}
		mixing := clitest.JSON[struct{ Result map[string]any }](p, append([]string{"assortativity"}, by...)...).Result
		fit := clitest.JSON[struct{ Result map[string]any }](p, append([]string{"fit", "blocks"}, by...)...).Result
		check := clitest.JSON[struct {
			Result struct{ Statistics []map[string]any }
		}](p, "gof", "last", "--draws", "19", "--refits", "0").Result.Statistics
		check = slices.DeleteFunc(check, func(s map[string]any) bool { return s["name"] == "reciprocity" })
		for what, withheld := range map[string]bool{
			"the p-value":     mixing["p_value"] == nil,
			"the interval":    mixing["low"] == nil,
			"the errors":      fit["errors"] == "none",
			"the block pairs": check[len(check)-1]["p_value"] == nil,
		} {
			if withheld != c.found {
				t.Errorf("%+v: withholds %s: %t", c, what, withheld)
			}
		}
	}
	if got := p.Run("gof", "model", "--draws", "19").Stdout; !strings.Contains(got, "block-pair counts are not tested") {
		t.Errorf("gof of a search: %s", got)
	}

	// The merge gives every version of pupil another name.
	runLines(p, `
		init -w other.db
		import pupil.csv --name pupil -w other.db
		merge blockfit.db -w other.db`)
	for _, replay := range clitest.JSON[[]project.Replay](p, "replay", "--all", "-w", "other.db") {
		if replay.Verdict != project.Identical {
			t.Errorf("after a merge: %+v", replay)
		}
	}
}

// In a random network, blocks predict only the dyads that their search has seen.
func TestAHoldoutFindsTheBlocksAgain(t *testing.T) {
	p := clitest.New(t)
	runLines(p, `
		init
		simulate sbm --name random --nodes 150 --blocks 1 --within 0.05
		fit sbm random --label plain
		fit sbm random --flat --k 4 --label forced
		fit communities random --rewirings 0 --label leiden
		fit communities random --null run:forced --rewirings 0 --label residual`)
	for _, search := range []string{"leiden", "forced", "residual"} {
		p.Run("fit", "blocks", "random", "--by", "run:"+search, "--effects", "block")
		got := clitest.JSON[struct {
			Result struct {
				Scores []struct {
					AUC struct{ Estimate, SE float64 }
				}
			}
		}](p, "compare", "last", "plain", "--holdout")
		if auc := got.Result.Scores[0].AUC; auc.Estimate > 0.5+3*auc.SE {
			t.Errorf("the blocks of %s predict noise: %+v", search, auc)
		}
	}

	// With half of the edges hidden, the search finds one block.
	runLines(p, `
		simulate sbm --name faint --nodes 80 --blocks 2 --within 0.25 --between 0.06
		fit sbm faint --label found
		fit blocks faint --by run:found --label known`)
	if got := p.Run("compare", "known", "found", "--holdout", "--folds", "2").Stderr; !strings.Contains(got, "found no blocks") {
		t.Errorf("got %q", got)
	}
}

// The path drifts for a hundred steps, until one phi passes zero. BIC chooses a step at which it rests there.
func TestALassoThatDriftedAndThenRestsIsMarked(t *testing.T) {
	p := clitest.New(t)
	p.Run("import", clitest.Shared(t, "data/PADGETT.DAT"), "--relation", "PADGM", "--name", "families")
	p.Run("fit", "communities", "families")
	r := clitest.JSON[struct{ Result blockmodel.Result }](p, "fit", "blocks", "families", "--by", "run:last").Result
	for _, phi := range r.Lasso.Phi {
		if phi.Estimate != 0 && !phi.Diverges {
			t.Errorf("the lasso's %+v is not marked", phi)
		}
	}
	if !r.Lasso.Diverges {
		t.Error("the lasso is not marked")
	}
}
