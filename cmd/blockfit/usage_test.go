package main

import (
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

func TestAMistypedCommandLineGetsItsCure(t *testing.T) {
	p := clitest.New(t)
	for line, want := range map[string]string{
		"import e.csv n.csv":                "did you mean --nodes n.csv?",
		"export last out.csv":               "did you mean --output out.csv?",
		"fit blocks net --by a, b":          `"b" is one argument too many; a flag's value follows its name, in quotes`,
		"verify now":                        `"now" is one argument too many`,
		"fit blocks --by a":                 "the argument NET is missing",
		"note last":                         "the argument TEXT is missing",
		"compare last":                      "the argument Y is missing",
		"simulate --name x":                 "the argument RUN|sbm|blocks|latent is missing",
		"import e.csv --node n.csv":         "there is no flag --node; did you mean --nodes?",
		"runs -z":                           "there is no flag -z\n",
		"fit blocks net -by a":              "write --by with two hyphens",
		"fit blocks net –by a":              "write --by with two hyphens",
		"fit blocks net --by a -where x":    "write --where with two hyphens",
		"fit sbm net -k 2":                  "write --k with two hyphens",
		"fit blocks net --bootstrap":        "--bootstrap needs a value: refit N networks",
		"fit blocks net --bootstrap lots":   `--bootstrap cannot be "lots"; give a whole number`,
		"fit sbm net --seed -1":             "give a whole number, 0 or more",
		"derive net --min-weight 1,5":       "give a number, such as 0.5",
		"import e.csv --directed=yes":       "it takes no value",
		"fit latent net --dim 0":            `--dim cannot be "0"; give a whole number above 0, or auto`,
		"sbm net --k 3":                     "did you mean `blockfit fit sbm`?",
		"improt e.csv":                      "did you mean `blockfit import`?",
		"plot last":                         "did you mean `blockfit report`?",
		"cluster":                           "there is no command \"cluster\"\n`blockfit --help` lists the commands",
		"export net --what edges -o job.db": "leave out --what and --with",
		"replay --all --on net":             "--on refits the runs that you name",
		"compare a b --as blocks --holdout": "give --as or --holdout, not both",
	} {
		p.Refuses(want, strings.Fields(line)...)
	}
}

func TestCommandsSayWhatToDoAboutTheData(t *testing.T) {
	p := clitest.New(t)
	p.Write("events.txt", "10 a b\n20 a b\n30 b c\n40 c d\n50 a d\n")
	p.Write("teams.txt", "a x\nb x\nc y\nd y\n")
	p.Write("fix.csv", "id,column2\na,y\n")
	p.Write("excel.csv", "sep=;\r\nsource;target\r\na;b\r\n")
	for _, step := range []struct{ line, want, unwanted string }{
		{"import events.txt --source 2 --target 3", "--merge sum would count them", "no heading"},
		{"attrs events teams.txt", "column2 had no heading; --columns", "earlier data"},
		{"fit communities events", "", "changed"},
		{"replay --all", "identical", "changed"},
		{"attrs events fix.csv", "changed 1 value", "out of date"},
		{"import events.txt --source 2 --target 3 --merge sum --replace", "this puts 1 earlier step out of date", "would count"},
		{"replay --all", "a replay uses the data as they were, and some have changed", "different"},
		{"import excel.csv --nodes teams.txt --columns id,team", "4 nodes, 1 edge", "sep="},
	} {
		got := p.Run(strings.Fields(step.line)...)
		if said := got.Stdout + got.Stderr; !strings.Contains(said, step.want) || strings.Contains(said, step.unwanted) {
			t.Errorf("%s should say %q and not %q:\n%s", step.line, step.want, step.unwanted, said)
		}
	}
}

func TestATermThatLacksAValueIsNotOfferedABlock(t *testing.T) {
	p := clitest.New(t)
	p.Run("import", p.Write("net.txt", "a b\nb c\nc d\n"), "--nodes",
		p.Write("nodes.csv", "id,team,age\na,x,1\nb,x,\nc,y,3\nd,y,4\n"))
	p.Refuses("so use --missing drop", "fit", "blocks", "net", "--by", "team", "--terms", "absdiff(age)")
	p.Refuses("or --missing block", "fit", "blocks", "net", "--by", "age")
}

func TestTheVersionAsTextAndAsJSON(t *testing.T) {
	p := clitest.New(t)
	got := clitest.JSON[struct{ Blockfit, Platform string }](p, "--version")
	if text := p.Run("--version").Stdout; got.Blockfit == "" || !strings.HasPrefix(text, "blockfit "+got.Blockfit) ||
		!strings.HasSuffix(text, " "+got.Platform+"\n") {
		t.Errorf("got %+v and %q", got, text)
	}
}

func TestAnEarlierVersionTakesNoAttributes(t *testing.T) {
	p := projectOfClasses(t, 30)
	first := clitest.JSON[struct{ Version string }](p, "networks", "pupil").Version
	p.Run("attrs", "pupil", p.Write("fix.csv", "id,class\npupil0,B\n"))
	p.Refuses("is an earlier version", "attrs", first, "fix.csv")
}

func TestAnEmptiedWorkspaceIsNotCalledIntact(t *testing.T) {
	p := clitest.New(t)
	p.Write("blockfit.db", "")
	got := p.Try("verify")
	text := got.Stdout + got.Stderr
	if got.Status != 3 || !strings.Contains(text, "is empty") || strings.Contains(text, "intact") {
		t.Errorf("got %+v", got)
	}
}

func TestEveryModelTakesKeywordsInAnyCaseAndSpacesInLists(t *testing.T) {
	p := projectOfClasses(t, 30)
	runLines(p, `
		fit communities pupil --method Leiden
		fit latent pupil --method MAP --starts 1
		fit sbm pupil --method VEM --k 2 --weights Ignore`)
	p.Run("gof", "last", "--by", "class, age", "--draws", "20", "--refits", "0")
	p.Run("assortativity", "pupil", "--by", "class, age", "--missing", "DROP")
}
