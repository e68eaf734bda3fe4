package results

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/project"
)

// PrintAttempts prints the runs that a pattern gave, as a table or a JSON list. Its error tells of those that it did not give.
func PrintAttempts(ctx context.Context, a *app.App, p *project.Project, attempts iter.Seq[project.Attempt]) error {
	list := []shownRun{}
	var names []string
	var warnings, failures Remarks
	var firstErr error
	for attempt := range attempts {
		names = append(names, attempt.Name)
		if attempt.Err != nil {
			firstErr = cmp.Or(firstErr, attempt.Err)
			failures.Add(attempt.Name, analysis.SpellError(attempt.Err, app.AsFlag))
			continue
		}
		printer := runPrinter{App: a, project: p, run: attempt.Run.Record}
		if a.Out.JSON {
			printer.result = attempt.Run.Result
		}
		shown, warned, err := printer.describe(context.WithoutCancel(ctx)) // it is stored, so say so
		if err != nil {
			return err
		}
		list = append(list, shown)
		for k, warning := range warned {
			kind := analysis.Code("")
			if k < len(shown.WarningCodes) {
				kind = shown.WarningCodes[k]
			}
			warnings.addOfKind(kind, attempt.Name, warning)
		}
	}
	if len(list) == 0 && len(failures) == 1 {
		return firstErr
	}
	if err := a.Out.Emit(list, func() { a.Out.Table(attemptsTable(list)) }); err != nil {
		return err
	}
	a.Out.Warn(warnings.Spell(len(list))...)
	if firstErr == nil || ctx.Err() != nil {
		return firstErr
	}
	for _, failure := range failures.Spell(len(names)) {
		a.Out.Fail("no result: ", failure)
	}
	return analysis.InputErrorf("%d of the %d gave no result, and the other %d are stored",
		len(names)-len(list), len(names), len(list))
}

func attemptsTable(list []shownRun) table.Table {
	return table.Of(list, []string{"network", "run", "result"}, func(run shownRun) []table.Value {
		return []table.Value{table.Text(run.Network), table.Text(cmp.Or(run.Label, run.ID)), table.Text(run.Headline)}
	})
}

// Remarks holds what was said of the matches of a pattern, so that what was said of several is printed once.
type Remarks []remark

type remark struct {
	text  string
	kind  analysis.Code // empty if it is like no other
	about []string
}

// Add notes what was said of one match.
func (r *Remarks) Add(name, text string) { r.addOfKind("", name, text) }

func (r *Remarks) addOfKind(kind analysis.Code, name, text string) {
	k := slices.IndexFunc(*r, func(earlier remark) bool { return earlier.text == text })
	if k < 0 {
		k = len(*r)
		*r = append(*r, remark{text: text, kind: kind})
	}
	(*r)[k].about = append((*r)[k].about, name)
}

// Spell puts before each remark whom it is about, unless that is all of the matches. Of many remarks of one kind it gives the
// first, and counts the others.
func (r Remarks) Spell(matches int) (lines []string) {
	const mostOfAKind = 2
	alike, spelled := map[analysis.Code]int{}, map[analysis.Code]bool{}
	for _, remark := range r {
		alike[remark.kind]++
	}
	for _, remark := range r {
		line := remark.text
		if len(remark.about) < matches {
			line = analysis.ListSome(remark.about) + ": " + line
		}
		if remark.kind != "" && alike[remark.kind] > mostOfAKind {
			if spelled[remark.kind] {
				continue
			}
			spelled[remark.kind] = true
			line += fmt.Sprintf(" (and %d more such warnings, which `blockfit show` gives for each run)", alike[remark.kind]-1)
		}
		lines = append(lines, line)
	}
	return lines
}
