package data

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/results"
	"blockfit/cmd/internal/publish"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// The names of what the demo makes.
const (
	demoFolder  = "blockfit-demo"
	demoNetwork = "school"
	demoLabel   = "demo"
)

// DemoCommand makes `demo`.
func DemoCommand(a *app.App) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Simulate a school, fit it and write the report",
		Long: `Simulate a day of contacts in a primary school, fit known blocks by class and gender, and write
the report as Markdown and HTML. Everything goes into DIR, by default ` + demoFolder + `, with a
workspace of its own. Running it again changes nothing. A workspace that holds other work is
refused.`,
		Example: `  blockfit demo
  blockfit demo playground`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(c *cobra.Command, args []string) error {
			return demo(c.Context(), a, cmp.Or(cmp.Or(args...), demoFolder), force)
		},
	}
	command.Flags().BoolVar(&force, "force", false, "replace reports that blockfit did not write, or that were edited since")
	return command
}

func demo(ctx context.Context, a *app.App, dir string, force bool) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return analysis.InputErrorf("cannot make the demo's folder (%w); name another", err)
	}
	// Neither $BLOCKFIT_WORKSPACE nor a workspace above DIR, which hold real work, gets the demo.
	a.WorkspacePath = cmp.Or(a.WorkspacePath, filepath.Join(dir, workspace.FileName))
	p, err := a.OpenOrCreate(ctx)
	if err != nil {
		return err
	}
	run, err := demoRun(ctx, p)
	if err != nil {
		return err
	}
	request := project.ReportRequest{Subjects: []string{run.ID}}
	markdown, err := results.WriteReport(ctx, a, p, request, publish.Target{Path: filepath.Join(dir, "report.md"), Force: force})
	if err != nil {
		return err
	}
	page, err := results.WriteReport(ctx, a, p, request, publish.Target{Path: filepath.Join(dir, "report.html"), Force: force})
	if err != nil {
		return err
	}
	defer a.Next("fit", "sbm", demoNetwork)
	return a.Out.Emit(struct {
		Workspace string `json:"workspace"`
		Network   string `json:"network"`
		Run       string `json:"run"`
		Report    string `json:"report"`
		HTML      string `json:"html"`
	}{a.WorkspacePath, run.Network, run.ID, markdown.File, page.File}, func() {
		a.Out.Printf("simulated the network %q: ten classes and their teachers", run.Network)
		a.Out.Printf("fitted known blocks by class and gender as run %q: %s", run.Label, run.Headline)
		a.Out.Printf("%s\n%s, to open in a browser", markdown, page)
	})
}

// demoRun returns the run of an earlier demo, or else makes it.
func demoRun(ctx context.Context, p *project.Project) (workspace.Run, error) {
	v, err := demoSchool(ctx, p)
	if err != nil {
		return workspace.Run{}, err
	}
	model := &models.Blocks{Options: blockmodel.Options{By: []string{"class", "gender"}}}
	filter := workspace.RunFilter{Networks: []string{demoNetwork}, Model: model.Kind().Name, Label: demoLabel}
	earlier, err := p.Runs(ctx, filter)
	if err != nil {
		return workspace.Run{}, err
	}
	for _, run := range earlier {
		if run.Status == workspace.Done && run.Version == v.ID {
			return run, nil
		}
	}
	run, err := p.Fit(ctx, project.Fit{Network: v.ID, Model: model, Seed: 1, Label: demoLabel})
	if err != nil {
		return workspace.Run{}, err
	}
	return run.Record, nil
}

// demoSchool returns the school of an earlier demo, or else simulates it. It refuses a workspace that did not begin
// with the demo, or has had data imported since.
func demoSchool(ctx context.Context, p *project.Project) (workspace.Version, error) {
	entries, err := p.Log(ctx, workspace.LogFilter{})
	if err != nil {
		return workspace.Version{}, err
	}
	versions, err := p.Versions(ctx, demoNetwork)
	if err != nil {
		return workspace.Version{}, err
	}
	if len(entries) > 0 {
		imported := slices.ContainsFunc(entries, func(e workspace.Entry) bool { return e.Kind == workspace.KindImport })
		if !imported && len(versions) > 0 && versions[0].ID == entries[len(entries)-1].ID && isDemo(versions[0]) {
			return versions[0], nil
		}
		return workspace.Version{}, analysis.InputErrorf("%s holds other work, "+
			"and the demo would add simulated data to its log; give the demo another folder", p.Path())
	}
	step := project.Simulate{Target: project.Target{Name: demoNetwork}, Simulation: project.Simulation{Seed: 1, School: true}}
	saved, err := p.Simulate(ctx, step)
	if err != nil {
		return workspace.Version{}, err
	}
	return saved.Version, nil
}

func isDemo(v workspace.Version) bool {
	made := project.ReceiptOf(v).Simulation
	return made != nil && made.School
}
