package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/workspace"
	"blockfit/workspace/models"
)

// summarise records what the update changed in the results. It covers every replaced run that no earlier summary does, and so
// also those of an update that was cut short.
func (u *updater) summarise(ctx context.Context) (*Recorded, error) {
	replacements, err := u.unreported(ctx)
	if err != nil || len(replacements) == 0 {
		return nil, err
	}
	model := &models.Update{Options: models.UpdateOptions{Replacements: replacements}}
	var inputs []workspace.Input
	for _, r := range replacements {
		inputs = append(inputs,
			workspace.Input{Role: workspace.RoleRun, Name: r.Old, ID: r.Old},
			workspace.Input{Role: workspace.RoleRun, Name: r.New, ID: r.New})
	}
	if revised := u.ofEarlierMethods(replacements); len(revised) > 0 {
		model.Remarks.Addf(models.MethodRevised, "an earlier method computed %s, so not all that changed there is due to the "+
			"data; `blockfit replay` on an old run says how the method differs", strings.Join(revised, ", "))
	}
	for _, step := range u.steps {
		if step.err != nil {
			model.Remarks.Addf(models.NotUpdated, "%s was not brought up to date: %s", step.Name, step.err)
			// The message may quote its data, so a purge of those must reach this run.
			subject := cmp.Or(step.Old, step.parent)
			inputs = append(inputs, workspace.Input{Role: workspace.RoleSubject, Name: step.Name, ID: subject})
		}
	}
	in, err := models.NewInputs(ctx, u.Project, inputs, 0)
	if err != nil {
		return nil, err
	}
	return u.record(ctx, model, in, "")
}

// ofEarlierMethods names the replaced runs whose method has been corrected since.
func (u *updater) ofEarlierMethods(replacements []models.Replacement) (names []string) {
	for _, run := range u.runs {
		isOld := func(r models.Replacement) bool { return r.Old == run.ID }
		if run.Algorithm < u.kindOf(run).Algorithm && slices.ContainsFunc(replacements, isOld) {
			names = append(names, nameOf(run))
		}
	}
	return names
}

// unreported lists the replacements that no stored summary covers, in the order of the old runs.
func (u *updater) unreported(ctx context.Context) (replacements []models.Replacement, err error) {
	successors, err := u.Successors(ctx)
	if err != nil {
		return nil, err
	}
	summaries, err := u.Runs(ctx, workspace.RunFilter{Comparisons: true, Model: models.UpdateKind, Retracted: true})
	if err != nil {
		return nil, err
	}
	for _, summary := range summaries {
		var earlier models.Update
		if err := models.Decode(&earlier, summary, nil); err != nil {
			return nil, err
		}
		for _, r := range earlier.Options.Replacements {
			if summary.Status == workspace.Done {
				delete(successors, r.Old)
			}
		}
	}
	for _, run := range u.runs {
		if heir, replaced := successors[run.ID]; replaced {
			replacements = append(replacements, models.Replacement{Old: run.ID, New: heir})
		}
	}
	return replacements, nil
}
