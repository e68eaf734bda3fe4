package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/fit"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/project"
)

type replayOptions struct {
	all       bool
	on, label string
	seed      uint64
	reseed    bool // whether a seed was given
	overrides *fit.Overrides
}

// ReplayCommand makes `replay`.
func ReplayCommand(a *app.App) *cobra.Command {
	var o replayOptions
	command := &cobra.Command{
		Use:   "replay RUN...|COMPARISON|NET|--all",
		Short: "Recompute results from their stored inputs",
		Long: `Recompute a result from the data, options and seed that were stored with it, and say whether it
is identical, equal within a tolerance, or different and where. The exit status is 3 if any
is different. Nothing is recorded. A network is derived or simulated again, or read again from
its files, and compared by its hashes.

Where a machine rounds otherwise, a search may take another path. Then the stored solution is
scored afresh, and the rest must agree within Monte Carlo error. Where a later release has
corrected a method, the verdict is revised, and what both methods share must agree.

With --on, fit the options and seed of one or more runs to another network, or to the same one
as it is now, and record each as a new run. Any flag of the runs' own command, such as --by or
--terms, takes the place of that option. With several runs, --label L gives the labels L/RUN.`,
		Example: `  blockfit replay --all
  blockfit replay day1 --on school2 --label day2
  blockfit replay main plain --on school2 --missing drop --label second`,
		ValidArgsFunction: a.Complete(app.RunNames, app.ComparisonNames, app.NetworkNames),
	}
	command.Flags().BoolVar(&o.all, "all", false, "replay every finished run and every comparison that is not retracted")
	command.Flags().StringVar(&o.on, "on", "", "fit the run's options to this `NET`, as a new run")
	app.RunFlags(command, &o.seed, &o.label)
	command.Flag("seed").Usage, command.Flag("seed").DefValue = "with --on, a seed in place of the run's", "0"
	a.CompleteFlag(command, "on", app.NetworkNames)
	o.overrides = fit.AddOverrides(command)
	command.RunE = func(c *cobra.Command, args []string) error {
		o.reseed = c.Flags().Changed("seed")
		switch {
		case o.all == (len(args) > 0):
			return analysis.InputErrorf("name one run to replay, or give --all")
		case o.all && o.on != "":
			return analysis.InputErrorf("--on refits the runs that you name; name them in place of --all, as in `%s`",
				app.CommandLine("replay", "last", "--on", o.on))
		case o.on != "":
			return replayOn(c.Context(), a, args, o)
		case o.reseed || o.label != "":
			return analysis.InputErrorf("--seed and --label are for the new run that --on NET makes; add that, or leave them out")
		case o.overrides.First() != "":
			return analysis.InputErrorf("--%s changes an option, which makes a new run; add --on NET, or leave it out",
				o.overrides.First())
		case len(args) > 1:
			return analysis.InputErrorf("%q is one argument too many; replay one result, or --all, or add --on NET", args[1])
		}
		return replay(c.Context(), a, args)
	}
	return command
}

// replay replays what the one argument names or, without one, every result.
func replay(ctx context.Context, a *app.App, args []string) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	subjects, err := replayable(ctx, p, args)
	if err != nil {
		return err
	}
	replays := make([]project.Replay, 0, len(subjects))
	holding := 0
	cost := func(subject workspace.Subject) int {
		if subject.Run == nil {
			return 1
		}
		return subject.Run.Cost()
	}
	for ctx, subject := range analysis.Steps(ctx, "replaying", subjects, cost) {
		a.Out.StartProgress()
		replayed, err := p.Replay(ctx, subject)
		if err != nil {
			return err
		}
		replays = append(replays, replayed)
		if replayed.Verdict != project.Different {
			holding++
		}
		if !a.Out.JSON {
			printReplay(a, subject, replayed)
		}
	}
	if len(args) > 0 {
		err = a.Out.Emit(replays[0], func() {})
	} else {
		err = a.Out.Emit(replays, func() { a.Out.Printf("%d of %s hold", holding, document.Count(len(replays), "result")) })
	}
	err = cmp.Or(err, noticeChangedData(ctx, a, p, subjects))
	if err == nil && holding < len(replays) {
		return app.ErrDifferent
	}
	return err
}

func noticeChangedData(ctx context.Context, a *app.App, p *project.Project, subjects []workspace.Subject) error {
	var runs []workspace.Run
	for _, subject := range subjects {
		if subject.Run != nil {
			runs = append(runs, *subject.Run)
		}
	}
	lineage, err := p.Lineage(ctx)
	if err == nil {
		err = lineage.Mark(ctx, runs)
	}
	if slices.ContainsFunc(runs, func(run workspace.Run) bool { return len(run.Changed) > 0 && run.ReplacedBy == "" }) {
		a.Out.Noticef("a replay uses the data as they were, and some have changed since; `blockfit update` uses them as they are")
	}
	return err
}

func replayable(ctx context.Context, p *project.Project, args []string) (subjects []workspace.Subject, err error) {
	if len(args) > 0 {
		if run, err := p.FindResult(ctx, args[0]); err == nil { // a label comes before a network's name
			return []workspace.Subject{{Run: &run}}, nil
		}
		subject, err := p.Subject(ctx, args[0])
		return []workspace.Subject{subject}, err
	}
	for _, comparisons := range []bool{false, true} {
		runs, err := p.Runs(ctx, workspace.RunFilter{Comparisons: comparisons})
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			if run.Status == workspace.Done {
				subjects = append(subjects, workspace.Subject{Run: &run})
			}
		}
	}
	return subjects, nil
}

func printReplay(a *app.App, subject workspace.Subject, r project.Replay) {
	verdict := string(r.Verdict)
	switch r.Verdict {
	case project.Equal:
		verdict = fmt.Sprintf("equal within %g (the largest difference is %.2g)", r.Tolerance, r.Largest)
	case project.Rescored:
		verdict = "rescored: other rounding took another path, and the stored result holds"
	case project.Revised:
		verdict = "revised: the method has changed since, and what both share holds"
	}
	a.Out.Printf("%s (%s): %s", subject, r.Kind, verdict)
	for _, change := range r.Revisions {
		a.Out.Printf("  now %s", change)
	}
	if r.Verdict == project.Identical || r.Verdict == project.Equal {
		return
	}
	if r.Error != "" {
		a.Out.Printf("  it could not be recomputed: %s", r.Error)
	}
	if r.Score != nil {
		a.Out.Printf("  %s of the stored solution: %.12g then, %.12g now", r.Score.Name, r.Score.Stored, r.Score.Recomputed)
	}
	if len(r.Causes) > 0 && r.Verdict != project.Revised {
		a.Out.Printf("  %s", strings.Join(r.Causes, "; "))
	}
	if r.Verdict != project.Different {
		return
	}
	if r.Count > 0 {
		a.Out.Printf("  the refit differs in %s:", document.Count(r.Count, "place"))
	}
	for _, d := range r.Differences {
		a.Out.Printf("    %s was %s and is %s", d.Path, d.Stored, d.Recomputed)
	}
}
