// Package results has the commands that list, show, compare, report and export results.
package results

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/terminal"
	"blockfit/reports"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// ShowCommand makes `show`.
func ShowCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "show RUN|COMPARISON",
		Short: "Show a run or a comparison, and where it came from",
		Long: `Show a run or a comparison, with the command, data and files behind it. A RUN is an id, the
start of an id, a label, or "last".`,
		Example: `  blockfit show last
  blockfit show 3fa9 --json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.RunNames, app.ComparisonNames),
		RunE:              func(c *cobra.Command, args []string) error { return show(c.Context(), a, args[0]) },
	}
}

func show(ctx context.Context, a *app.App, ref string) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	run, err := p.FindResult(ctx, ref)
	if err != nil {
		return err
	}
	printer := runPrinter{App: a, project: p, run: run, traced: true}
	if a.Out.JSON {
		printer.result, err = p.Result(ctx, run.ID)
	} else if run.Status == workspace.Done {
		printer.model, err = p.Model(ctx, run)
	}
	if err != nil {
		return err
	}
	return printer.print(ctx)
}

// PrintNewRun takes what a step returned, and prints the run or passes the error on.
func PrintNewRun(ctx context.Context, a *app.App, p *project.Project, run *project.Recorded, stepErr error) error {
	if stepErr != nil {
		if run != nil && run.Record.Status == workspace.Interrupted {
			a.Out.Noticef("run %s is recorded as %s", run.Record.ID, run.Record.Status)
		}
		return stepErr
	}
	printer := runPrinter{App: a, project: p, run: run.Record, model: run.Model, result: run.Result}
	if err := printer.print(context.WithoutCancel(ctx)); err != nil { // it is stored, so say so
		return err
	}
	a.Next("report", cmp.Or(run.Record.Label, run.Record.ID))
	return nil
}

// PrintNewRuns prints several runs that have just been made: one after another, or as one JSON list.
func PrintNewRuns(ctx context.Context, a *app.App, p *project.Project, runs []*project.Recorded) error {
	ctx = context.WithoutCancel(ctx) // they are stored, so say so
	list := []shownRun{}
	for k, run := range runs {
		printer := runPrinter{App: a, project: p, run: run.Record, model: run.Model, result: run.Result}
		shown, warnings, err := printer.describe(ctx)
		if err != nil {
			return err
		}
		list = append(list, shown)
		if !a.Out.JSON {
			a.Out.Print(strings.Repeat("\n", min(k, 1)))
			printer.printText(shown)
		}
		a.Out.Warn(warnings...)
	}
	return a.Out.Emit(list, func() {})
}

// shownRun is a run as --json prints it. A comparison has the keys of a run, and some of its own.
type shownRun struct {
	workspace.Run
	*shownComparison
	WarningCodes   []analysis.Code      `json:"warning_codes"`
	NetworkHash    string               `json:"network_hash"`
	AttributesHash string               `json:"attributes_hash"`
	Provenance     workspace.Provenance `json:"provenance"`
	Result         json.RawMessage      `json:"result"`
}

type shownComparison struct {
	Comparison string            `json:"comparison"`
	Kind       string            `json:"kind"`
	Operands   []workspace.Input `json:"operands"`
	Time       time.Time         `json:"time"`
}

// A runPrinter prints a run's result and warnings.
type runPrinter struct {
	*app.App
	project *project.Project
	run     workspace.Run
	model   models.Model    // for text, if the run is done
	result  json.RawMessage // for JSON
	traced  bool            // also print where it came from
}

func (r runPrinter) print(ctx context.Context) error {
	shown, warnings, err := r.describe(ctx)
	if err != nil {
		return err
	}
	defer r.Out.Warn(warnings...)
	return r.Out.Emit(shown, func() { r.printText(shown) })
}

func (r runPrinter) describe(ctx context.Context) (shown shownRun, warnings []string, err error) {
	provenance, err := r.project.Provenance(ctx, r.run.ID)
	if err != nil {
		return shown, nil, err
	}
	lineage, err := r.project.Lineage(ctx)
	if err != nil {
		return shown, nil, err
	}
	caveats, err := lineage.Caveats(ctx, &r.run)
	if err != nil {
		return shown, nil, err
	}
	warnings = append(runWarnings(r.run), caveats...)
	shown = shownRun{Run: r.run, WarningCodes: []analysis.Code{}, Provenance: provenance, Result: r.result}
	for _, warning := range r.run.Warnings {
		shown.WarningCodes = append(shown.WarningCodes, warning.Code)
	}
	if r.run.Comparison {
		shown.shownComparison = &shownComparison{r.run.ID, r.run.Model, project.Operands(provenance.Inputs), provenance.Time}
		return shown, warnings, nil
	}
	v, err := r.project.Version(ctx, r.run.Version)
	shown.NetworkHash, shown.AttributesHash = v.Hash, v.AttributesHash
	return shown, warnings, err
}

func (r runPrinter) printText(shown shownRun) {
	r.Out.Title(shown.title())
	if r.model != nil {
		r.Out.Document(r.model.Summary(reports.Look{Spelling: app.AsFlag}))
	}
	if r.traced {
		r.Out.Print("\n")
		r.Out.Fields(append(shown.fields(), ProvenanceFields(shown.Provenance, r.run.Version)...))
	}
}

// fields lists how a fit was made.
func (s shownRun) fields() (fields terminal.Fields) {
	if s.Run.Comparison {
		return nil
	}
	fields.Add("options", string(s.Options))
	fields.Add("seed", fmt.Sprint(s.Seed))
	fields.Add("data", fmt.Sprintf("%s, version %s (edges %.12s, attributes %.12s)",
		s.Network, s.Version, s.NetworkHash, s.AttributesHash))
	fields.Add("algorithm", fmt.Sprintf("%s %d", s.Model, s.Algorithm))
	fields.Add("started", SpellTime(s.Started))
	return fields
}

func (s shownRun) title() string {
	if s.Run.Comparison {
		return s.comparisonTitle()
	}
	title := "run " + s.ID
	if s.Label != "" {
		title += " (" + s.Label + ")"
	}
	return title + ": " + s.Model + " on " + s.Network + ", " + spellOutcome(s.Run)
}

func (s shownRun) comparisonTitle() string {
	if s.Kind == models.UpdateKind && s.Status == workspace.Done {
		return "update " + s.ID + ": " + s.Headline
	}
	title := fmt.Sprintf("comparison %s (%s): %s",
		strings.TrimSpace(s.ID+" "+s.Label), s.Kind, analysis.ListSome(project.InputNames(s.Operands)))
	if s.Status != workspace.Done {
		title += ", " + spellOutcome(s.Run)
	}
	return title
}

func spellOutcome(run workspace.Run) string {
	switch {
	case run.Status == workspace.Running:
		return "still running"
	case run.Status != workspace.Done:
		return string(run.Status) + ": " + run.Headline
	case run.TestSeconds >= 0.0001:
		return "done in " + spellSeconds(run.Seconds) + ", then tested in " + spellSeconds(analysis.Float(run.TestSeconds))
	}
	return "done in " + spellSeconds(run.Seconds)
}

func runWarnings(run workspace.Run) []string {
	warnings := run.Warnings.Texts()
	if run.Retracted {
		warnings = append(warnings, "this run was retracted")
	}
	return warnings
}

// ProvenanceFields lists all of a provenance but the input with the id that was already described.
func ProvenanceFields(p workspace.Provenance, described string) (fields terminal.Fields) {
	fields.Add("recorded", SpellTime(p.Time)+" by "+p.User+"@"+p.Host)
	fields.Add("command", p.Command)
	fields.Add("blockfit", app.DescribeBuild(p.Author))
	for _, input := range p.Inputs {
		switch {
		case input.Role == workspace.RoleReplaces:
			fields.Add("replaces", "run "+input.ID)
		case input.Role == workspace.RoleOptions:
			fields.Add("options of", "run "+input.ID)
		case input.Role == workspace.RolePattern:
			fields.Add("pattern", input.Name)
		case input.Role == workspace.RoleEarlier:
			fields.Add("keeps", "the attributes and corrections of version "+input.ID)
		case input.ID != described:
			fields.Add("built on", fmt.Sprintf("%s %s (%s)", input.Role, input.Name, input.ID))
		}
	}
	for _, source := range p.Sources {
		fields.Add("source", source.File+" (SHA-256 "+source.SHA256+")")
	}
	for _, note := range p.Notes {
		name := "note"
		if note.Retracts {
			name = "retracted"
		}
		fields.Add(name, fmt.Sprintf("%s (%s, %s)", note.Text, note.User, SpellTime(note.Time)))
	}
	return fields
}

// SpellTime writes a time of the log in the local zone.
func SpellTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 -0700") }

func spellSeconds(seconds analysis.Float) string {
	switch {
	case !seconds.Exists():
		return ""
	case seconds < 0.01:
		return fmt.Sprintf("%.1f ms", 1000*seconds)
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", 1000*seconds)
	case seconds < 100:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}
