// Package formattest checks the readers of package formats against small files, whole and damaged.
package formattest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/clock"
	"blockfit/workspace/formats"
)

// A Case is a small file, with the network that it holds as [Sketch] spells it. A Want that starts
// with "!" lists parts of the error instead, separated by " ... ".
type Case struct {
	Name, Text, Flags, Want string
	Warning                 string
	Events                  string // as [SketchEvents] spells them; not checked if empty
}

// Sketch spells a network in a line: "a-b=2 b-c d; age: a=31 b=40". Arcs are a>b, an unobserved pair is a?b, and
// text is quoted.
func Sketch(net *network.Network) string {
	var words []string
	link, ids := map[bool]string{false: "-", true: ">"}[net.Directed()], net.IDs()
	for e := range net.Edges() {
		words = append(words, ids[e.Source]+link+ids[e.Target])
		if net.Weighted() {
			words[len(words)-1] += "=" + table.Number(e.Weight).String()
		}
	}
	for i, degree := range net.Degrees() {
		if degree == 0 {
			words = append(words, ids[i])
		}
	}
	for i, j := range net.Dyads().UnobservedPairs() {
		words = append(words, ids[i]+"?"+ids[j])
	}
	if net.UndeclaredModes() {
		words = append(words, "(one mode)")
	}
	text := strings.Join(words, " ")
	for _, attribute := range net.Attributes() {
		text += "; " + attribute.Name + ":"
		for i, id := range ids {
			if v := attribute.Value(i); v.Kind == table.KindText {
				text += fmt.Sprintf(" %s='%s'", id, v)
			} else if v.Kind != table.KindMissing {
				text += fmt.Sprintf(" %s=%s", id, v)
			}
		}
	}
	return text
}

// SketchEvents spells a network's events as the rows of their table, "a,b,2024-03-01,advice b,c,2024-03-02,advice", or as "none".
// It also checks that they add up to the network.
func SketchEvents(t *testing.T, net *network.Network) string {
	t.Helper()
	if net.Events() == nil {
		return "none"
	}
	events, err := clock.EventTable(net)
	if err != nil || !net.AddsUp(net.Events()) {
		t.Fatalf("the events do not add up to %s (%v)", Sketch(net), err)
	}
	rows := make([]string, events.Rows)
	for row := range rows {
		var cells []string
		for _, column := range events.Columns {
			cells = append(cells, column.Cell(row).String())
		}
		rows[row] = strings.Join(cells, ",")
	}
	return strings.Join(rows, " ")
}

// WriteFile writes text to a file.
func WriteFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Check compares the outcome of an import with the case.
func (c Case) Check(t *testing.T, imported *formats.Import, err error) {
	t.Helper()
	if parts, refused := strings.CutPrefix(c.Want, "!"); refused {
		if err == nil {
			t.Fatalf("read %s, want an error with %q", Sketch(imported.Network), parts)
		}
		CheckRefusal(t, err, strings.Split(parts, " ... ")...)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := Sketch(imported.Network); got != c.Want {
		t.Errorf("got  %s\nwant %s", got, c.Want)
	}
	if got := SketchEvents(t, imported.Network); c.Events != "" && got != c.Events {
		t.Errorf("got the events %s\nwant           %s", got, c.Events)
	}
	warnings := imported.Receipt.Warnings
	isWanted := func(w analysis.Warning) bool { return w.Code != "" && strings.Contains(w.Spell(asFlag), c.Warning) }
	if c.Warning != "" && !slices.ContainsFunc(warnings, isWanted) {
		t.Errorf("the warnings %q lack %q", warnings.Texts(), c.Warning)
	}
}

// ParseFlags reads the flags of "blockfit import".
func ParseFlags(t *testing.T, args []string) formats.Options {
	t.Helper()
	var o formats.Options
	flags := flag.NewFlagSet("import", flag.ContinueOnError)
	for name, value := range map[string]*string{
		"format": &o.Format, "encoding": &o.Encoding, "sheet": &o.Sheet, "header": &o.Header, "decimal": &o.Decimal,
		"separator": &o.Separator, "relation": &o.Relation, "source": &o.Source,
		"target": &o.Target, "weight": &o.Weight, "merge": &o.Merge,
		"target-separator": &o.TargetSeparator, "layer": &o.Layer,
		"time": &o.Time, "time-zone": &o.TimeZone, "time-origin": &o.TimeOrigin, "date-order": &o.DateOrder,
		"nodes": &o.Nodes, "nodes-sheet": &o.NodesSheet, "nodes-header": &o.NodesHeader, "id": &o.ID,
	} {
		flags.StringVar(value, name, "", "")
	}
	flags.StringVar(&o.Unobserved, "unobserved", "", "")
	flags.BoolVar(&o.TwoMode, "two-mode", false, "")
	flags.BoolVar(&o.Directed, "directed", false, "")
	flags.BoolVar(&o.Undirected, "undirected", false, "")
	flags.Func("columns", "", func(names string) error { o.Columns = strings.Split(names, ","); return nil })
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return o
}

// asFlag spells an option as the cases do.
func asFlag(s analysis.Setting) string {
	return strings.TrimSpace("--" + strings.ReplaceAll(string(s.Option), "_", "-") + " " + s.Value)
}

// CheckRefusal requires an input error that has all the parts in any letter case, with its options spelled as flags.
func CheckRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*analysis.InputError](err); !ok {
		t.Fatalf("got %v, want an input error with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(strings.ToLower(analysis.SpellError(err, asFlag)), strings.ToLower(part)) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}
