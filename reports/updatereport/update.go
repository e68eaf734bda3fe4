// Package updatereport says what an update changed: for each run that it computed again, the findings that were gained or
// lost, and the key numbers before and after.
package updatereport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// A Result has a revision for each run that was replaced.
type Result struct {
	Runs []Revision `json:"runs"`
}

// A Revision sets a run beside the one that replaced it.
type Revision struct {
	Name string `json:"name"` // the new run's label or id
	Kind string `json:"kind"`
	Old  string `json:"old"`
	New  string `json:"new"`
	// Causes say what a fit read that has changed, such as "the department of 5 nodes".
	Causes []string `json:"causes,omitempty"`
	// Tested is whether both runs test for findings. If not, none is gained or lost.
	Tested  bool     `json:"tested"`
	Gained  []string `json:"gained"`
	Lost    []string `json:"lost"`
	Kept    int      `json:"kept"`
	Numbers []Number `json:"numbers"`
	// Agreement is the adjusted mutual information of the old and the new blocks, if they were found by a search.
	Agreement analysis.Float `json:"agreement"`
}

// A Number is a key number of a run, before and after. Either may not exist.
type Number struct {
	Name   string         `json:"name"`
	Before analysis.Float `json:"before"`
	After  analysis.Float `json:"after"`
}

func (n Number) moved() bool { return n.Before != n.After && (n.Before.Exists() || n.After.Exists()) }

// Headline is the result in a few words.
func Headline(r *Result) string {
	gained, lost, tested := 0, 0, false
	for _, run := range r.Runs {
		gained += len(run.Gained)
		lost += len(run.Lost)
		tested = tested || run.Tested
	}
	headline := document.Count(len(r.Runs), "run") + " computed again"
	if tested {
		headline += fmt.Sprintf(", %s gained and %d lost", document.Count(gained, "finding"), lost)
	}
	return headline
}

// Summary is what the terminal shows: the findings, and only the numbers that moved.
func Summary(r *Result, _ reports.Look) *document.Section {
	s := document.New("")
	for _, run := range r.Runs {
		const mostShown = 12
		caption, moved := "", largestFirst(run.moved())
		if len(moved) > mostShown {
			caption, moved = "The first of them, with the largest changes of phi", moved[:mostShown]
		}
		s.Textf("%s (%s): %s", run.Name, run.Kind, run.sentences())
		s.Table(caption, numberTable(moved))
	}
	return s
}

// Section writes the update's part of a report.
func Section(s *document.Section, r *Result, _ reports.Look) {
	s.Textf("The data changed, so %s computed again. The old runs stay in the workspace. "+
		"What follows describes the differences and does not test them: a finding near its threshold can be gained or lost "+
		"through a small change.", prose.Agreeing(len(r.Runs), "1 run was", document.Count(len(r.Runs), "run")+" were"))
	for _, run := range r.Runs {
		run.Numbers = largestFirst(run.Numbers)
		run = run.inPlainWords()
		part := s.Section(fmt.Sprintf("%s (%s)", run.Name, reports.KindName(run.Kind)))
		part.Textf("Run %s replaces run %s. %s", run.New, run.Old, run.sentences())
		part.KeyTable("The key numbers of "+run.Name+", before and after.", reports.Headed(numberTable(run.Numbers), nil), "")
	}
	s.Methods("After the data had changed, each analysis that had read them was repeated with its own options and seed. " +
		"Its findings and key numbers were set beside the earlier ones, and the differences were not tested.")
}

// largestFirst puts the interactions after the other numbers, by the size of their change.
func largestFirst(numbers []Number) []Number {
	size := func(n Number) float64 {
		if change := n.After - n.Before; strings.HasPrefix(n.Name, "phi ") && change.Exists() {
			return math.Abs(float64(change))
		}
		return math.Inf(1)
	}
	return slices.SortedStableFunc(slices.Values(numbers), func(a, b Number) int { return cmp.Compare(size(b), size(a)) })
}

// inPlainWords renames the interactions and the terms, which are stored as an export names them.
func (r Revision) inPlainWords() Revision {
	plain := func(name string) string {
		if pair, found := strings.CutPrefix(name, "phi "); found {
			return "φ " + pair
		}
		if strings.HasPrefix(name, "p of ") { // a statistic of a check, such as shared_partners
			return strings.NewReplacer("_mode", " in mode ", "_", " ").Replace(name)
		}
		if term, found := strings.CutPrefix(name, "a change of "); found {
			return "a change of " + prose.Term(blockmodel.Undirected, term)
		}
		for _, sign := range []string{" above 0", " below 0"} {
			if term, found := strings.CutSuffix(name, sign); found {
				return prose.Term(blockmodel.Undirected, term) + sign
			}
		}
		return prose.Term(blockmodel.Undirected, name)
	}
	r.Gained, r.Lost = seq.Map(r.Gained, plain), seq.Map(r.Lost, plain)
	r.Numbers = seq.Map(r.Numbers, func(n Number) Number { return Number{plain(n.Name), n.Before, n.After} })
	return r
}

func (r Revision) moved() (moved []Number) {
	for _, number := range r.Numbers {
		if number.moved() {
			moved = append(moved, number)
		}
	}
	return moved
}

func (r Revision) sentences() string {
	var sentences []string
	if len(r.Gained) > 0 {
		sentences = append(sentences, "Now a finding: "+list(r.Gained)+".")
	}
	if len(r.Lost) > 0 {
		sentences = append(sentences, "No longer a finding: "+list(r.Lost)+".")
	}
	switch {
	case len(sentences) > 0 && r.Kept > 0:
		sentences = append(sentences, fmt.Sprintf("Findings that stand: %d.", r.Kept))
	case len(sentences) == 0 && r.Kept > 0:
		sentences = append(sentences, fmt.Sprintf("The findings (%d) are the same.", r.Kept))
	case len(sentences) == 0 && r.Tested:
		sentences = append(sentences, "There is no finding, as before.")
	}
	if r.Agreement.Exists() {
		sentences = append(sentences, fmt.Sprintf("The old and the new blocks agree with an adjusted mutual information of %s.",
			document.Number(r.Agreement)))
	}
	sentences = slices.Insert(sentences, 0, prose.Listing("What has changed in its data: %s.", r.Causes))
	if moved := len(r.moved()); moved > 0 {
		return prose.Sentences(append(sentences, fmt.Sprintf("Key numbers that changed: %d of %d.", moved, len(r.Numbers)))...)
	}
	return prose.Sentences(append(sentences, "No key number changed.")...)
}

// list parts findings with semicolons, since their names may hold commas and dashes.
func list(findings []string) string {
	const named = 12
	if len(findings) > named {
		return fmt.Sprintf("%s; and %d more", strings.Join(findings[:named], "; "), len(findings)-named)
	}
	return strings.Join(findings, "; ")
}

func numberTable(numbers []Number) table.Table {
	return table.Of(numbers, []string{"number", "before", "after", "change"}, func(n Number) []table.Value {
		return []table.Value{table.Text(n.Name), cell(n.Before), cell(n.After), cell(n.After - n.Before)}
	})
}

// cell keeps a count from being shown with decimals.
func cell(x analysis.Float) table.Value {
	if x.Exists() && float64(x) == math.Trunc(float64(x)) {
		return table.Integer(int64(x))
	}
	return table.Number(x)
}

// Tables lists what can be exported.
func Tables() []reports.Table[Result] {
	return []reports.Table[Result]{reports.TableOf("numbers", allNumbers), reports.TableOf("findings", changedFindings)}
}

func allNumbers(r *Result) table.Table {
	var rows [][]table.Value
	for _, run := range r.Runs {
		for _, n := range run.Numbers {
			rows = append(rows, []table.Value{table.Text(run.Name), table.Text(n.Name), cell(n.Before), cell(n.After)})
		}
	}
	return table.Of(rows, []string{"run", "number", "before", "after"}, func(row []table.Value) []table.Value { return row })
}

func changedFindings(r *Result) table.Table {
	var rows [][]table.Value
	for _, run := range r.Runs {
		for _, finding := range run.Gained {
			rows = append(rows, []table.Value{table.Text(run.Name), table.Text(finding), table.Text("gained")})
		}
		for _, finding := range run.Lost {
			rows = append(rows, []table.Value{table.Text(run.Name), table.Text(finding), table.Text("lost")})
		}
	}
	return table.Of(rows, []string{"run", "finding", "change"}, func(row []table.Value) []table.Value { return row })
}
