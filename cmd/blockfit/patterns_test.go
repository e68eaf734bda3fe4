package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
	"blockfit/workspace/project"
)

// projectOfDays holds the networks day/1, day/2 and day/10, and day/2/young below one of them.
func projectOfDays(t *testing.T) *clitest.Project {
	p := clitest.New(t)
	for _, day := range []uint64{10, 1, 2} {
		writeClasses(p, "pupil", 45, day)
		p.Run(append(importArgs("pupil"), "--name", fmt.Sprint("day/", day))...)
	}
	p.Run("derive", "day/2", "--name", "day/2/young", "--where", "age < 10")
	return p
}

func namesOf(runs []auditedRun) (names []string) {
	for _, run := range runs {
		names = append(names, run.Network+" "+run.Label)
	}
	return names
}

func operandsOf(p *clitest.Project, args ...string) (names []string) {
	for _, operand := range clitest.JSON[struct{ Operands []struct{ Name string } }](p, args...).Operands {
		names = append(names, operand.Name)
	}
	return names
}

func TestPatternStandsForItsMatchesInNaturalOrder(t *testing.T) {
	p := projectOfDays(t)
	fits := clitest.JSON[[]auditedRun](p, "fit", "blocks", "day/*", "--by", "class", "--label", "known")
	if got, want := namesOf(fits), []string{"day/1 known/1", "day/2 known/2", "day/10 known/10"}; !slices.Equal(got, want) {
		t.Fatalf("fitted %q, want %q", got, want)
	}
	alone := clitest.JSON[auditedRun](p, "fit", "blocks", "day/10", "--by", "class")
	if string(alone.Result) != string(fits[2].Result) || string(alone.Options) != string(fits[2].Options) {
		t.Error("a fit through the pattern differs from the same fit alone")
	}
	runLines(p, `
		fit communities day/* --rewirings 0
		gof known/? --draws 19 --refits 0 --label check`)
	for _, c := range []struct{ args, want string }{
		{"known/*", "known/1 known/2 known/10"},
		{"day/*", "day/1 day/2 day/10"},
		{"run:known/1* known/2", "known/1 known/10 known/2"},
		{"monday=known/1 a=b=known/2", "monday a=b"},
		{"day/? attr:class", "day/1 day/2 attr:class"},
	} {
		if got := strings.Join(operandsOf(p, append([]string{"compare"}, strings.Fields(c.args)...)...), " "); got != c.want {
			t.Errorf("compare %s took %s, want %s", c.args, got, c.want)
		}
	}
	if got := clitest.JSON[[]auditedRun](p, "runs", "day/?", "--model", "gof"); len(got) != 2 {
		t.Errorf("runs lists %q", namesOf(got))
	}
	if got := clitest.JSON[struct{ Subjects []string }](p, "report", "known/*", "known/2").Subjects; len(got) != 3 {
		t.Errorf("the report covers %q", got)
	}
	for _, replay := range clitest.JSON[[]project.Replay](p, "replay", "--all") {
		if replay.Verdict != project.Identical {
			t.Errorf("%+v", replay)
		}
	}

	p.Run("retract", "known/2", "--why", "wrong day")
	if got := operandsOf(p, "compare", "known/*"); len(got) != 2 {
		t.Errorf("with one retracted, compare took %q", got)
	}
}

func TestPatternKeepsTheMeaningOfLast(t *testing.T) {
	p := projectOfDays(t)
	found := clitest.JSON[auditedRun](p, "fit", "communities", "day/1", "--rewirings", "0")
	for _, run := range clitest.JSON[[]auditedRun](p, "assortativity", "day/*", "--by", "run:last") {
		if !strings.Contains(string(run.Options), found.Run) {
			t.Errorf("%s was measured with %s", run.Network, run.Options)
		}
	}
}

func TestPatternExportsStackedOrInAFileForEach(t *testing.T) {
	p := projectOfDays(t)
	p.Run("fit", "blocks", "day/*", "--by", "class", "--label", "known")
	for _, c := range []struct{ pattern, what string }{{"known/*", "phi"}, {"day/*", "edges"}} {
		p.Run("export", c.pattern, "--what", c.what, "-o", c.what+"-*.csv")
		var header, rows string
		for _, key := range []string{"1", "2", "10"} {
			alone := p.Run("export", strings.Replace(c.pattern, "*", key, 1), "--what", c.what).Stdout
			if got := p.Read(c.what + "-" + key + ".csv"); strings.TrimPrefix(got, "\ufeff") != alone {
				t.Errorf("the file of %s differs from its own export", key)
			}
			first, rest, _ := strings.Cut(alone, "\n")
			header = "key," + first + "\n"
			for line := range strings.Lines(rest) {
				rows += key + "," + line
			}
		}
		if got := p.Run("export", c.pattern, "--what", c.what).Stdout; got != header+rows {
			t.Errorf("the stack of %s is\n%.300s", c.pattern, got)
		}
	}
	if p.Run("export", "day/*", "--what", "phi").Stdout != p.Run("export", "known/*", "--what", "phi").Stdout {
		t.Error("the networks do not stand for their fits")
	}
	p.Refuses("put a * in its name", "export", "day/*", "-o", "days.graphml")
	p.Run("export", "day/*", "-o", "job.db")
	if got := clitest.JSON[[]struct{}](p, "networks", "-w", "job.db"); len(got) != 3 {
		t.Errorf("the job has %d networks", len(got))
	}
}

func TestPatternSaysWhatItCouldNotDo(t *testing.T) {
	p := projectOfDays(t)
	p.Refuses(`no network matches "night/*"`, "fit", "sbm", "night/*")
	p.Refuses("matches neither", "report", "night/*")
	p.Refuses("has been fitted", "compare", "day/*")
	p.Refuses(`there is no attribute "form"`, "fit", "blocks", "day/*", "--by", "form")
	if runs := clitest.JSON[[]auditedRun](p, "runs"); len(runs) > 0 {
		t.Errorf("refusals stored %q", namesOf(runs))
	}

	p.Run("import", "pupil.csv", "--name", "day/3")
	p.Refuses("no result: day/3: ", "assortativity", "day/*", "--by", "class", "--label", "mixing")
	if runs := clitest.JSON[[]auditedRun](p, "runs", "--label", "mixing/*"); len(runs) != 3 {
		t.Errorf("beside the one that was refused, stored %q", namesOf(runs))
	}
	p.Refuses("there is only mixing/10", "compare", "mixing/1?")

	p.Run("import", "pupil.csv", "--name", "day/?")
	if run := clitest.JSON[auditedRun](p, "fit", "communities", "day/?", "--rewirings", "0"); run.Network != "day/?" {
		t.Errorf("a name with a wildcard stood for %s", run.Network)
	}
}

func TestWavesNamedByMonthsAreTakenInTheOrderOfTime(t *testing.T) {
	p := clitest.New(t)
	importWaves := func(waves ...string) {
		rows := "source,target,wave\n"
		for k, wave := range waves {
			rows += fmt.Sprintf("a,b,%[1]s\nb,c,%[1]s\nc,n%[2]d,%[1]s\n", wave, k)
		}
		p.Write("waves.csv", rows)
		p.Run("import", "waves.csv", "--name", "w", "--replace")
	}
	importWaves("Nov", "Jan", "Dec")
	p.Write("waves.csv", p.Read("waves.csv")+"a,c,Nov\n")
	p.Run("import", "waves.csv", "--name", "w", "--replace")
	_, listed, _ := strings.Cut(p.Run("derive", "w", "--name", "w", "--split", "layer").Stdout, "events\n")
	if got := strings.Join(strings.Fields(listed), " "); got != "w/Nov 6 2 4 4 w/Dec 6 2 3 3 w/Jan 6 2 3 3" {
		t.Errorf("derive listed %s", got)
	}
	p.Run("fit", "communities", "w/*", "--rewirings", "0", "--label", "c")
	if got := strings.Join(operandsOf(p, "compare", "c/*", "--label", "all"), " "); got != "c/Nov c/Dec c/Jan" {
		t.Errorf("compare took %s", got)
	}
	importWaves("Nov", "Jan", "Dec", "Feb")
	p.Run("update")
	if got := strings.Join(operandsOf(p, "show", "all"), " "); got != "c/Nov c/Dec c/Jan c/Feb" {
		t.Errorf("the updated comparison has %s", got)
	}
}

func TestManySlicesAreCountedAndNotAllListed(t *testing.T) {
	p := clitest.New(t)
	rows := "source,target,wave\n"
	for wave := range 12 {
		rows += fmt.Sprintf("a,b,%[1]d\nb,c,%[1]d\nc,d,%[1]d\n", wave)
	}
	p.Write("w.csv", rows)
	runLines(p, `
		import w.csv
		derive w --name w --split layer
		fit communities w/* --rewirings 0`)
	if got := p.Run("compare", "w/*").Stdout; !strings.Contains(got, "w/6, w/7 and 4 more\n") {
		t.Errorf("compare printed\n%s", got)
	}
	if got := p.Run("purge", "w/0", "--yes", "--why", "a test").Stderr; !strings.Contains(got, "by w, 11 networks like w/*;") {
		t.Errorf("purge warned\n%s", got)
	}
}

func TestAWaveInWhichNoPairMetTwiceIsComparedWithTheOthers(t *testing.T) {
	p := clitest.New(t)
	rows, nodes := "source,target,wave\nn0,n1,2\n", "id,side,team\n"
	for i := range 30 {
		nodes += fmt.Sprintf("n%d,%d,%s\n", i, i%3, []string{"", "red", "blue"}[min(i, 1+i%2)])
		for _, apart := range []int{1, 3, 7} {
			rows += fmt.Sprintf("n%[1]d,n%[2]d,1\nn%[1]d,n%[2]d,2\n", i, (i+apart)%30)
		}
	}
	p.Write("w.csv", rows)
	p.Write("nodes.csv", nodes)
	runLines(p, `
		import w.csv --nodes nodes.csv --merge sum
		derive w --name w --split layer`)
	for flag, family := range map[string]string{"--seed=1": "poisson", "--family=bernoulli": "bernoulli"} {
		for _, fit := range clitest.JSON[[]auditedRun](p, "fit", "blocks", "w/*", "--by", "side", flag) {
			if !strings.Contains(string(fit.Options), family) {
				t.Errorf("with %s, %s has the options %s", flag, fit.Network, fit.Options)
			}
		}
		if got := p.Run("compare", "w/*").Stdout; !strings.Contains(got, "There is no evidence that") {
			t.Errorf("with %s, compare printed\n%s", flag, got)
		}
	}
	if got := p.Run("nodes", "w/*", "--by", "team").Stderr; strings.Count(got, "lack team") != 1 {
		t.Errorf("a warning about every wave should be given once:\n%s", got)
	}
}
