package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/cmd/internal/clitest"
	"blockfit/workspace/project"
)

// meetings returns the rows of one day of March 2024, on which 24 people in three teams meet 200 times.
func meetings(day int) string {
	var rows strings.Builder
	random := analysis.Random(uint64(day), 0)
	for range 200 {
		i, step := random.IntN(24), 1+random.IntN(23)
		if random.IntN(2) == 0 {
			step = 3 * (1 + random.IntN(7))
		}
		fmt.Fprintf(&rows, "p%d,p%d,2024-03-%02d %02d:%02d\n", i, (i+step)%24, day, 8+random.IntN(10), random.IntN(60))
	}
	return rows.String()
}

// importMeetings imports some days as the network office, in which one more person meets nobody.
func importMeetings(p *clitest.Project, days ...int) {
	rows, people := "source,target,time\n", "id,team\n"
	for _, day := range days {
		rows += meetings(day)
	}
	for i := range 25 {
		people += fmt.Sprintf("p%d,%c\n", i, 'A'+i%3)
	}
	p.Write("meetings.csv", rows)
	p.Write("people.csv", people)
	runLines(p, "import meetings.csv --nodes people.csv --name office --merge sum --time-zone Europe/Paris --replace")
}

type sliceReceipt struct {
	Network, Hash string
	Nodes, Events int
}

func rowsOf(p *clitest.Project, query string) string {
	p.T.Helper()
	_, rows, _ := strings.Cut(p.Run("sql", query).Stdout, "\n")
	return strings.Join(strings.Fields(rows), " ")
}

func TestASliceIsTheNetworkOfItsRowsAlone(t *testing.T) {
	t.Parallel()
	p, alone := clitest.New(t), clitest.New(t)
	importMeetings(p, 11, 4, 5)
	importMeetings(alone, 5)
	days := jsonOfWords[[]sliceReceipt](p, "derive office --name day --split day")
	want := sliceReceipt{"day/2024-03-05", jsonOfWords[sliceReceipt](alone, "networks office").Hash, 25, 200}
	if len(days) != 3 || days[1] != want {
		t.Fatalf("got %+v, want %+v in the middle", days, want)
	}
	for k, rule := range []string{"weekday = 'Tue'", "time >= '2024-03-05' AND week = '2024-W10'"} {
		got := clitest.JSON[sliceReceipt](p, "derive", "office", "--name", fmt.Sprint("x", k), "--edges-where", rule)
		if got.Hash != want.Hash {
			t.Errorf("%s gave %+v", rule, got)
		}
	}
	atNoon := fmt.Sprint(strings.Count(meetings(5), " 12:"))
	if got := rowsOf(p, "SELECT count(*) FROM edges WHERE network = 'day/2024-03-05' AND hour = 12"); got != atNoon {
		t.Errorf("sql counts %s events at noon, want %s", got, atNoon)
	}
	odd := clitest.JSON[[]sliceReceipt](p, "derive", "office", "--name", "odd", "--split", "iif(hour < 12, 'a/b', 'a*b')")
	if len(odd) != 2 || odd[0].Network != "odd/a-b" || odd[1].Network != "odd/a-b-2" {
		t.Errorf("keys with wildcards gave %+v", odd)
	}
	p.Run("replay", "odd/a-b-2")
}

func TestBadSlicesStoreNothing(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	importMeetings(p, 1, 2, 3, 4, 5, 6, 7, 8)
	runLines(p, "derive office --name day/2024-03-08 --unweighted")
	before := p.Run("log", "--json").Stdout
	for command, want := range map[string]string{
		"import bad.csv --time time":                      "bad.csv:3",
		"derive office --name x --split time":             "1,000 slices",
		"derive office --name x --edges-where hour=3":     "no edge has hour=3",
		"derive office --name x --split layer":            "no layers",
		"derive office --name x --split dya":              `did you mean "day"`,
		"derive office --name x --edges-where day=3":      "'2024-03-01'",
		"derive office --name x --split nullif(1,weight)": "no edge has a value",
		"derive office --name day --split day":            "day/2024-03-08",
		"fit blocks night/* --by team":                    "no network matches",
	} {
		p.Write("bad.csv", "source,target,time\na,b,2024-03-01\nb,c,2024-02-30\n")
		p.Refuses(want, strings.Fields(command)...)
	}
	if p.Run("log", "--json").Stdout != before {
		t.Error("a refusal stored something")
	}
}

const studyByDay = `
	derive office --name day --split day
	fit blocks day/* --by team --label known
	gof known/* --draws 19 --refits 0 --label check
	compare known/* --label change
	assortativity day/* --by team
	compare day/* --label mixing`

func TestUpdateFollowsSlicesThatComeAndGo(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	importMeetings(p, 4, 6, 7)
	runLines(p, studyByDay+"\ncompare known/2024-03-04 known/2024-03-06 --label pair")
	for _, days := range [][]int{{4, 5, 6, 7}, {4, 5, 6, 8}, {4, 6, 7}} {
		importMeetings(p, days...)
		steps := func(args ...string) (names []string) {
			for _, step := range clitest.JSON[struct{ Steps []project.UpdateStep }](p, args...).Steps {
				names = append(names, step.Kind+" "+step.Name)
			}
			return names
		}
		if planned, taken := steps("update", "--dry-run"), steps("update"); !slices.Equal(planned, taken) {
			t.Errorf("days %v: planned %q, but took %q", days, planned, taken)
		}
		if again := steps("update"); len(again) > 0 {
			t.Errorf("days %v: a second update took %q", days, again)
		}
		afresh := clitest.New(t)
		importMeetings(afresh, days...)
		runLines(afresh, studyByDay)
		for _, command := range []string{"day/* --what events", "known/* --what phi", "check/*", "change", "mixing"} {
			args := strings.Fields("export " + command)
			if got, want := p.Run(args...).Stdout, afresh.Run(args...).Stdout; got != want {
				t.Errorf("days %v: %s gives\n%.500s\nwant\n%.500s", days, command, got, want)
			}
		}
		if got, want := operandsOf(p, "show", "change"), operandsOf(afresh, "show", "change"); !slices.Equal(got, want) {
			t.Errorf("days %v: compared %q, want %q", days, got, want)
		}
		if got := operandsOf(p, "show", "pair"); len(got) != 2 {
			t.Errorf("days %v: a comparison without a pattern took %q", days, got)
		}
	}
	runLines(p, "verify\nreport\nbundle package")
	rebuilds(p, p.Path("package"))
}

func TestABundleSlicesAgainAndHoldsNoOtherEvents(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	importMeetings(p, 4, 5, 6)
	runLines(p, `
		derive office --name day --edges-where weekday<3 --split day
		fit blocks day/* --by team --label known
		bundle package known/*`)
	bundle := rebuilds(p, p.Path("package"))
	if script := bundle.Read("run.sh"); strings.Count(script, "--split day") != 1 {
		t.Errorf("the script is\n%s", script)
	}
	if events := bundle.Read("data/office_events.csv"); strings.Count(events, "\n") != 401 || strings.Contains(events, "03-06") {
		t.Error("the bundle does not hold just the events of the two days")
	}
	explainsEveryColumn(bundle)
}

func TestEventsStayWhole(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	importMeetings(p, 4, 5)
	runLines(p, "derive office --name day --split day")
	const tuesday = "day/2024-03-05"
	events := func(args ...string) string {
		return p.Run(append([]string{"export", "--what", "events"}, args...)...).Stdout
	}
	whole, slice := events("office"), events(tuesday)

	p.Write("fix.csv", "id,team\np0,B\na newcomer,A\n")
	runLines(p, `
		attrs office fix.csv --add-nodes
		attrs office --set big=team<'B'
		update
		export office --what events -o events.csv
		import events.csv --name again --merge sum --time-zone Europe/Paris
		export day/2024-03-05 -o job.db
		fit blocks day/2024-03-05 --by team --label away -w job.db
		verify -w job.db
		merge job.db
		replay away
		purge day/2024-03-04 --why test --yes
		verify`)
	for name, c := range map[string][2]string{
		"after corrections": {events("office"), whole}, "read back": {events("again"), whole},
		"of the slice": {events(tuesday), slice}, "in the job": {events(tuesday, "-w", "job.db"), slice},
	} {
		if c[0] != c[1] || strings.Count(c[1], "\n") < 200 {
			t.Errorf("the events %s are\n%.300s", name, c[0])
		}
	}
	if got := clitest.JSON[sliceReceipt](p, "networks", tuesday); got.Nodes != 26 {
		t.Errorf("the slice has not got the new node: %+v", got)
	}
	runLines(p, "purge office --why test --yes\npurge again --why test --yes\nverify")
	if got := rowsOf(p, "SELECT count(*) FROM objects"); got != "0" {
		t.Errorf("%s objects outlast the purge", got)
	}
}

func TestBlocksFoundOnOneDayCanBeTestedOnAnother(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	importMeetings(p, 4, 5)
	runLines(p, `
		derive office --name day --split day
		derive office --name noon --edges-where hour=12
		fit communities day/2024-03-04 --rewirings 0 --label found`)
	for _, network := range []string{"day/2024-03-04", "day/2024-03-05", "noon", "office"} {
		said := p.Run("fit", "blocks", network, "--by", "run:found").Stderr
		if strings.Contains(said, "same edges") != (network != "day/2024-03-05") {
			t.Errorf("on %s: %q", network, said)
		}
	}
}

func TestPublicStudiesTakeFiveCommands(t *testing.T) {
	t.Parallel()
	const workplace = "DATA/workplace_contacts.dat.gz --time 1 --nodes DATA/workplace_departments.txt --columns id,department"
	const hospital = "DATA/hospital_contacts.dat.gz --time 1 --source 2 --target 3 --nodes DATA/hospital_nodes.csv"
	// The events of each slice were counted with awk.
	for _, c := range []struct{ name, read, split, fit, events string }{
		{"workplace by day", workplace, "day", "department", "[12162 8254 6904 8455 7738 7252 9129 4677 7941 5737]"},
		{"workplace at lunch", workplace, "hour BETWEEN 12 AND 13", "department", "[55464 22785]"},
		{"hospital", hospital + " --time-origin 2010-12-06T13:00", "day", "status", "[2051 9158 8424 7274 5517]"},
		{"s50", "DATA/s50_waves.csv --nodes DATA/s50_nodes.csv --directed", "wave", "smoking1", "[113 116 122]"},
		{"Lazega", "DATA/lazega_layers.csv --nodes DATA/lazega_nodes.csv --directed", "layer", "status", "[892 1104 575]"},
		{"AUCS", "DATA/aucs_layers.csv --nodes DATA/aucs_nodes.csv", "layer", "role --missing drop", "[21 124 88 193 194]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p, read := clitest.New(t), strings.Fields("import --name net "+c.read)
			for k := range read {
				read[k] = strings.Replace(read[k], "DATA", clitest.Shared(t, "data"), 1)
			}
			p.Run(read...)
			var events []int
			for _, slice := range clitest.JSON[[]sliceReceipt](p, "derive", "net", "--name", "by", "--split", c.split) {
				events = append(events, slice.Events)
			}
			if fmt.Sprint(events) != c.events {
				t.Errorf("the slices have %v events, want %s", events, c.events)
			}
			runLines(p, "fit blocks by/* --by "+c.fit+"\ncompare by/*\nreport last -o study.html")
			reportHas(t, p.Read("study.html"), "is made of the events of net")
		})
	}
}
