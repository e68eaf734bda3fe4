// Package cli is blockfit's command line. It lists the commands, runs one, and turns its error into an exit status.
//
// The commands are in the packages below, one for each group of the help and a file for each command. A command reads its
// flags into a step, makes one call to the project, and prints what came of it.
package cli

import (
	"context"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/audit"
	"blockfit/cmd/internal/cli/bundle"
	"blockfit/cmd/internal/cli/data"
	"blockfit/cmd/internal/cli/fit"
	"blockfit/cmd/internal/cli/results"
)

// The groups of commands in the help.
var groups = []struct {
	title    string
	commands []func(*app.App) *cobra.Command
}{
	{"Networks:", []func(*app.App) *cobra.Command{
		data.ImportCommand, data.AttrsCommand, data.DeriveCommand, data.NetworksCommand, data.SimulateCommand, data.DemoCommand,
	}},
	{"Models:", []func(*app.App) *cobra.Command{
		fit.Command, fit.AssortativityCommand, fit.NodesCommand, fit.GofCommand,
	}},
	{"Results:", []func(*app.App) *cobra.Command{
		results.RunsCommand, results.ShowCommand, results.CompareCommand,
		results.ReportCommand, results.ExportCommand, results.SQLCommand, bundle.Command,
	}},
	{"The workspace and its record:", []func(*app.App) *cobra.Command{
		audit.InitCommand, audit.LogCommand, audit.NoteCommand, audit.RetractCommand, audit.PurgeCommand,
		audit.VerifyCommand, audit.ReplayCommand, audit.UpdateCommand,
		audit.BackupCommand, audit.MergeCommand,
	}},
}

// An invocation is one command line.
type invocation struct {
	*app.App
	accepted bool // the arguments were accepted, so later errors are not about usage
}

// Run carries out a command line and returns the exit status.
func Run(ctx context.Context, args []string, env app.Env) int {
	a := &invocation{App: app.New(env, args)}
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	command, err := root.ExecuteContextC(analysis.WithProgress(ctx, &a.Out.Progress))
	return a.exit(command, err)
}

// Root returns the tree of commands, from which their manual is made.
func Root() *cobra.Command { return (&invocation{App: app.New(app.Env{}, nil)}).root() }

func (a *invocation) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "blockfit",
		Short: "Fit block models to networks, and keep every step",
		Long: `blockfit fits block models to networks, keeps every import, fit and comparison in one
SQLite file, and writes the report.

Exit status: 0 done, 1 failed, 2 bad usage or input, 3 verify or replay found a
difference, 130 interrupted.`,
		Example: `  blockfit demo
  blockfit import edges.csv --nodes nodes.csv --name school
  blockfit fit blocks school --by class
  blockfit report last -o school.html`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	addVersionFlag(a.App, root)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.WorkspacePath, "workspace", "w", "",
		"the workspace `FILE` (default $BLOCKFIT_WORKSPACE, else blockfit.db here or above)")
	flags.BoolVar(&a.Out.JSON, "json", false, "print one JSON value")
	flags.BoolVarP(&a.Out.Quiet, "quiet", "q", false, "print no progress, notices or hints, only results and warnings")
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, build := range group.commands {
			command := build(a.App)
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	a.prepare(root)
	return root
}

// prepare makes every command below this one explain a wrong number of arguments, and say when they have been accepted.
func (a *invocation) prepare(command *cobra.Command) {
	if command.Args != nil {
		command.Args = namingArguments(command.Args)
	}
	if run := command.RunE; run != nil {
		command.RunE = func(c *cobra.Command, args []string) error {
			a.accepted = true
			a.Out.StartProgress()
			return run(c, args)
		}
	}
	for _, below := range command.Commands() {
		a.prepare(below)
	}
}
