package audit

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/bundle"
	"blockfit/reports/document"
	"blockfit/workspace"
)

// PurgeCommand makes `purge`.
func PurgeCommand(a *app.App) *cobra.Command {
	var why string
	var confirmed bool
	command := &cobra.Command{
		Use:   "purge NET --why TEXT --yes",
		Short: "Erase a network and all that was computed from it",
		Long: `Erase every version of a network from the bytes of the workspace, with the networks derived
from it and their runs, comparisons and notes, and the runs that "replay --on" made from theirs.
This cannot be undone. The log keeps the network's name, your reason and a tombstone for each
entry, so "verify" still passes.

Without --yes, say what would be erased. Backups, exports, reports and the files that you
imported are not touched.`,
		Example:           `  blockfit purge school --why "A participant withdrew consent" --yes`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames),
		RunE:              func(c *cobra.Command, args []string) error { return purge(c.Context(), a, args[0], why, confirmed) },
	}
	command.Flags().StringVar(&why, "why", "", "the reason, as `TEXT` that stays in the log; name nobody in it")
	command.Flags().BoolVar(&confirmed, "yes", false, "really erase")
	cobra.CheckErr(command.MarkFlagRequired("why"))
	return command
}

func purge(ctx context.Context, a *app.App, name, why string, confirmed bool) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	if !confirmed {
		plan, err := p.PlanPurge(ctx, name)
		if err != nil {
			return err
		}
		return analysis.InputErrorf("this would erase for good %s; add --yes to do so", describePurge(plan))
	}
	purge, err := p.Purge(ctx, name, why)
	if err != nil {
		return err
	}
	defer a.Next("verify")
	defer a.Out.Warn(purgeWarnings(purge)...)
	defer a.Out.Noticef("backups, exports and imported files are outside the workspace, and still hold the data")
	return a.Out.Emit(purge, func() { a.Out.Printf("erased %s", describePurge(purge)) })
}

// purgeWarnings names what a purge has left for the user to deal with.
func purgeWarnings(p workspace.Purge) (warnings []string) {
	add := func(format string, names []string) {
		if len(names) > 0 {
			warnings = append(warnings, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	written := slices.Clone(p.Reports)
	for k, path := range written {
		if filepath.Base(path) == bundle.ManifestName {
			written[k] += " with all that it lists"
		}
	}
	add("these files were written from it, and are yours to delete: %s", written)
	add("the same node ids are still held by %s; purge each that is about the same people", foldSlices(p.Twins))
	add("these look like copies from an upgrade, but not of this log, so they were left; delete them if they hold it: %s",
		p.OtherCopies)
	add("the label of an erased run is still a word in the command of these entries, which do not rest on it: %s; "+
		"`blockfit log --json` shows them", strings.Fields(strings.Trim(fmt.Sprint(p.Mentions), "[]")))
	return warnings
}

// foldSlices counts the names that share a folder, if there are many, and keeps the others.
func foldSlices(names []string) (folded []string) {
	folderOf := func(name string) string { return name[:strings.LastIndex(name, "/")+1] }
	sizes := map[string]int{}
	for _, name := range names {
		sizes[folderOf(name)]++
	}
	for _, name := range names {
		if folder := folderOf(name); folder != "" && sizes[folder] > analysis.MostListed {
			name = fmt.Sprintf("%s like %s*", document.Count(sizes[folder], "network"), folder)
		}
		if !slices.Contains(folded, name) {
			folded = append(folded, name)
		}
	}
	return folded
}

func describePurge(p workspace.Purge) string {
	networks := strings.Join(append([]string{p.Network}, foldSlices(p.Derived)...), ", ")
	text := fmt.Sprintf("%s of %s, with %s, %s and %s", document.Count(p.Versions, "version"), networks,
		document.Count(p.Runs, "run"), document.Count(p.Comparisons, "comparison"), document.Count(p.Notes, "note"))
	if len(p.Elsewhere) > 0 {
		text += fmt.Sprintf(" (counting the runs on %s that drew on them)", strings.Join(foldSlices(p.Elsewhere), ", "))
	}
	if len(p.Copies) > 0 {
		text += ", and what upgrades kept of the workspace: " + strings.Join(p.Copies, ", ")
	}
	return text
}
