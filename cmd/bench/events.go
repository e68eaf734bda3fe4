package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"blockfit/analysis"
	"blockfit/cmd/bench/harness"
)

// An eventFile is 10M simulated contacts over 100 days, in no order.
type eventFile struct {
	nodes  int
	times  string // in words
	layout string // of a date; empty for seconds since 1970
}

const eventCount, eventDays = 10_000_000, 100

func benchEventsAsDates(b *harness.Bench) {
	eventFile{10_000, "dates", time.DateTime}.measure(b)
	eventFile{10_000, "day-first dates", "02/01/2006 15:04:05"}.measure(b)
}

func benchEventsAsSeconds(b *harness.Bench) { eventFile{1_000_000, "seconds", ""}.measure(b) }

// write returns the paths of the events, and of the same rows without their times.
func (f eventFile) write(b *harness.Bench) (timed, plain string) {
	dir := b.Cached(fmt.Sprintf("events-%d-%s", f.nodes, f.times), func(dir string) {
		b.WriteFile(filepath.Join(dir, "timed.csv"), func(w io.Writer) { f.writeRows(w, true) })
		b.WriteFile(filepath.Join(dir, "plain.csv"), func(w io.Writer) { f.writeRows(w, false) })
	})
	return filepath.Join(dir, "timed.csv"), filepath.Join(dir, "plain.csv")
}

func (f eventFile) writeRows(w io.Writer, timed bool) {
	random := analysis.Random(uint64(f.nodes), 0)
	start := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()
	row := []byte("source,target")
	if timed {
		row = append(row, ",time"...)
	}
	for range eventCount {
		fmt.Fprintf(w, "%s\n", row)
		i := random.IntN(f.nodes)
		j := (i + 1 + random.IntN(f.nodes-1)) % f.nodes
		second := start + random.Int64N(eventDays*24*60*60)
		row = fmt.Appendf(row[:0], "n%d,n%d", i, j)
		if timed && f.layout != "" {
			row = time.Unix(second, 0).UTC().AppendFormat(append(row, ','), f.layout)
		} else if timed {
			row = strconv.AppendInt(append(row, ','), second, 10)
		}
	}
	fmt.Fprintf(w, "%s\n", row)
}

func (f eventFile) measure(b *harness.Bench) {
	input := "10M events among " + harness.Count(f.nodes) + " nodes, with " + f.times
	timed, plain := f.write(b)
	p := b.Project()
	stored := func() float64 {
		info, err := os.Stat(filepath.Join(p.Dir, "blockfit.db"))
		b.Check(err)
		return float64(info.Size())
	}

	without, with := importFile(b, 1, plain), p.Run("import", timed, "--name", "net")
	ratio := with.Seconds / without.Seconds
	b.Add(harness.Row{Task: "`import` of the same rows without times", Input: input, Ours: without})
	b.Add(harness.Row{Task: "`import` with times", Input: input, Ours: with, Also: []harness.Target{
		harness.Targetf(ratio <= 2, "at most 2× the time without (%.2f×)", ratio),
	}})

	before := stored()
	split := p.Run("derive", "net", "--name", "day", "--split", "day", "--json")
	if made := len(harness.Decode[[]struct{}](b, split)); made != eventDays {
		b.Check(fmt.Errorf("the split made %d slices", made))
	}
	passes, growth := split.Seconds/with.Seconds, stored()/before-1
	b.Add(harness.Row{Task: "`derive --split day`, 100 slices", Input: input, Ours: split, Also: []harness.Target{
		harness.Targetf(passes <= 1, "at most the time of the import (%.2f×)", passes),
		harness.Targetf(growth < 0.01, "under 1%% more space (%.2f%%)", 100*growth),
	}})
}

// benchSlices takes a study of a year of days through a correction, on two sizes. Every slice has all the nodes and few of the
// edges, so this shows whatever a command spends on each node or on each run.
func benchSlices(b *harness.Bench) {
	small, large := b.Planted(2000, 8), b.Planted(20_000, 8)
	projects := map[harness.Input]harness.Project{small: b.Project(), large: b.Project()}
	for in, p := range projects {
		edges, err := os.ReadFile(in.Edges)
		b.Check(err)
		random, start := analysis.Random(1, 0), time.Date(2023, time.January, 1, 0, 0, 0, 0, time.UTC)
		b.WriteFile(filepath.Join(p.Dir, "events.csv"), func(w io.Writer) {
			fmt.Fprintln(w, "source,target,time")
			for _, row := range strings.Fields(string(edges))[1:] {
				fmt.Fprintf(w, "%s,%s\n", row, start.AddDate(0, 0, random.IntN(365)).Format(time.DateOnly))
			}
		})
		p.Run("import", "events.csv", "--nodes", in.Nodes, "--name", "net")
	}
	for _, command := range []string{
		"derive net --name day --split day", "derive net --name month --split month",
		"fit blocks day/* --by group --effects block --label daily", "fit blocks month/* --by group --label monthly",
		"compare monthly/* --label year", "export daily/* --what phi -o phi.csv",
		`attrs net --set group=iif(born=1935,'g001',"group")`, "update",
		"report last -o update.html", "report -o project.html", "bundle replication year",
	} {
		run := func(in harness.Input) harness.Usage { return projects[in].RunLine("%s", command) }
		b.Growth(harness.Row{Task: "`" + command + "`"}, small, large, run)
	}
}
