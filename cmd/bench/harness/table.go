package harness

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Sizes in bytes.
const (
	MB = 1_000_000
	GB = 1000 * MB
)

// A Row is one task on one input.
type Row struct {
	Task, Input string
	Ours        Usage
	Tenth       Usage // the same task on an input a tenth of the size, if measured
	Peer        string
	PeerSeconds float64

	// The targets; 0 sets none.
	MaxSeconds float64
	MaxBytes   int64
	MinSpeedup float64 // PeerSeconds over ours
	MaxGrowth  float64 // our seconds over those of Tenth
	Also       []Target
}

// A Target is a requirement in words, with what was measured, and whether it holds.
type Target struct {
	Text string
	Met  bool
}

// Targetf formats a [Target].
func Targetf(met bool, format string, args ...any) Target {
	return Target{fmt.Sprintf(format, args...), met}
}

func (t Target) String() string {
	if t.Met {
		return t.Text + ": met"
	}
	return t.Text + ": **missed**"
}

func (r Row) targets() []Target {
	var targets []Target
	if r.MaxSeconds > 0 {
		targets = append(targets, Targetf(r.Ours.Seconds < r.MaxSeconds, "under %s", Duration(r.MaxSeconds)))
	}
	if r.MaxBytes > 0 && r.Ours.Bytes > 0 {
		targets = append(targets, Targetf(r.Ours.Bytes < r.MaxBytes, "under %s", size(r.MaxBytes)))
	}
	if r.MinSpeedup > 0 && r.PeerSeconds > 0 {
		targets = append(targets, Targetf(r.PeerSeconds >= r.MinSpeedup*r.Ours.Seconds, "%g× the peer", r.MinSpeedup))
	}
	if r.MaxGrowth > 0 {
		targets = append(targets, Targetf(r.Ours.Seconds <= r.MaxGrowth*r.Tenth.Seconds, "grows at most %g×", r.MaxGrowth))
	}
	return append(targets, r.Also...)
}

var rowHeader = []string{"Task", "Input", "Time", "Peak memory", "Growth at 10× (time, memory)", "Peer", "Speed-up", "Targets"}

func (r Row) cells() []string {
	var growth, peer, speedup string
	if r.Tenth.Seconds > 0 {
		growth = fmt.Sprintf("%.1f×", r.Ours.Seconds/r.Tenth.Seconds)
	}
	if r.Tenth.Bytes > 0 {
		growth += fmt.Sprintf(", %.1f×", float64(r.Ours.Bytes)/float64(r.Tenth.Bytes))
	}
	if r.PeerSeconds > 0 {
		peer, speedup = r.Peer+", "+Duration(r.PeerSeconds), significant(r.PeerSeconds/r.Ours.Seconds)+"×"
	}
	var targets []string
	for _, t := range r.targets() {
		targets = append(targets, t.String())
	}
	return []string{
		r.Task, r.Input, Duration(r.Ours.Seconds), size(r.Ours.Bytes), growth, peer, speedup, strings.Join(targets, "; "),
	}
}

// A section holds what the studies of one heading found.
type section struct {
	heading    string
	rows       [][]string
	paragraphs []string
}

func (b *Bench) section() *section {
	heading, _, _ := strings.Cut(b.study, "/")
	k := slices.IndexFunc(b.sections, func(s *section) bool { return s.heading == heading })
	if k < 0 {
		k, b.sections = len(b.sections), append(b.sections, &section{heading: heading})
	}
	return b.sections[k]
}

// Add puts a row in the study's table, and shows it on standard error meanwhile.
func (b *Bench) Add(row Row) {
	fmt.Fprint(os.Stderr, tableLine(row.cells()))
	b.section().rows = append(b.section().rows, row.cells())
}

// Growth measures a task on an input and on one ten times its size, and adds a row for each. The targets
// of row apply to the larger.
func (b *Bench) Growth(row Row, small, large Input, measure func(Input) Usage) {
	row.Tenth = measure(small)
	b.Add(Row{Task: row.Task, Input: small.Name, Ours: row.Tenth})
	row.Input, row.Ours = large.Name, measure(large)
	b.Add(row)
}

// CheckedGrowth is [Bench.Growth] for a measure that also judges the answer.
func (b *Bench) CheckedGrowth(row Row, small, large Input, measure func(Input) (Usage, Target)) {
	tenth, answer := measure(small)
	b.Add(Row{Task: row.Task, Input: small.Name, Ours: tenth, Also: []Target{answer}})
	row.Ours, answer = measure(large)
	row.Input, row.Tenth, row.Also = large.Name, tenth, append(row.Also, answer)
	b.Add(row)
}

// Note adds a paragraph below the table.
func (b *Bench) Note(format string, args ...any) {
	b.section().paragraphs = append(b.section().paragraphs, fmt.Sprintf(format, args...)+"\n")
}

// Table adds a table of the study's own, such as the results of a simulation.
func (b *Bench) Table(caption string, header []string, rows [][]string) {
	b.Note("%s", caption)
	b.section().paragraphs = append(b.section().paragraphs, markdownTable(header, rows))
}

func (b *Bench) print(w io.Writer) {
	fmt.Fprintf(w, "Measured on %d cores, %s/%s, with %s.\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, s := range b.sections {
		fmt.Fprintf(w, "\n## %s\n", s.heading)
		if len(s.rows) > 0 {
			fmt.Fprint(w, "\n", markdownTable(rowHeader, s.rows))
		}
		for _, paragraph := range s.paragraphs {
			fmt.Fprint(w, "\n", paragraph)
		}
	}
}

func markdownTable(header []string, rows [][]string) string {
	text := tableLine(header) + strings.Repeat("|---", len(header)) + "|\n"
	for _, row := range rows {
		text += tableLine(row)
	}
	return text
}

func tableLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// significant rounds to three figures, without an exponent.
func significant(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Duration spells a time to three figures: 12.3 ms, 4.56 s.
func Duration(seconds float64) string {
	if seconds < 1 {
		return significant(seconds*1000) + " ms"
	}
	return significant(seconds) + " s"
}

func size(bytes int64) string {
	switch {
	case bytes == 0:
		return ""
	case bytes < GB:
		return significant(float64(bytes)/MB) + " MB"
	}
	return significant(float64(bytes)/GB) + " GB"
}

// Count abbreviates a round number: 300, 10k, 1M.
func Count(n int) string {
	switch {
	case n >= 1_000_000:
		return significant(float64(n)/1e6) + "M"
	case n >= 1000:
		return significant(float64(n)/1e3) + "k"
	}
	return strconv.Itoa(n)
}
