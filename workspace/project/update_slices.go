package project

// What an update does when a correction changes the keys of a split. A new slice is made, and gets the runs that the others got
// through a pattern. One whose key is gone is emptied, and its runs are retracted. Comparisons follow suit.

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"blockfit/analysis"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
	"blockfit/workspace/project/internal/slicing"
)

const emptiedWarning = "no edge has its key any more, so it is now empty, and no pattern matches it"

// addSlices makes the slices whose keys are new in the split of which the derivation makes one. It does so before any slice is
// renewed, so that an update which is cut short finds the split out of date again.
func (u *updater) addSlices(ctx context.Context, d Derivation, source workspace.Input) error {
	then, err := u.lineage.version(ctx, source.ID)
	if err != nil {
		return err
	}
	whole := Derive{From: then.Name, Derivation: d}.Whole()
	parent, err := u.lineage.renewal(ctx, then.Name)
	if err != nil || u.splits[whole] || parent.due && parent.draft == nil {
		return err
	}
	u.splits[whole] = true
	net, err := parent.network(ctx, u.Project)
	if err != nil {
		return err
	}
	cut, fault := u.cut(ctx, net, d)
	if fault != nil {
		return ctx.Err() // the step of each slice tells the fault
	}
	steps, err := u.stepsOfNewKeys(ctx, whole, cut)
	if err != nil {
		return err
	}
	for _, step := range steps {
		listed := UpdateStep{Kind: string(workspace.KindDerive), Name: step.Name, Changed: []string{"a new key"}}
		listed.parent = parent.current.ID
		draft, err := step.from(ctx, u.Project, parent.current.Version, net)
		if err == nil && u.request.DryRun {
			u.planned = append(u.planned, step.Name)
		} else if err == nil {
			var made workspace.Subject
			made, err = versionMade(u.store(ctx, draft))
			listed.New = idOf(made, err)
		}
		if _, err := u.finish(ctx, listed, err, false); err != nil {
			return err
		}
	}
	return nil
}

// idOf returns the id of what a step has made, unless it failed.
func idOf(made workspace.Subject, err error) string {
	if err != nil {
		return ""
	}
	return made.ID()
}

// stepsOfNewKeys returns a step for each key that has no slice, unless that slice was purged.
func (u *updater) stepsOfNewKeys(ctx context.Context, whole Derive, cut *slicing.Series) (steps []Derive, err error) {
	stored, err := u.storedSlices(ctx, whole.Name+"/")
	if err != nil {
		return nil, err
	}
	networks, err := u.Networks(ctx)
	taken := map[string]bool{}
	for _, v := range networks {
		taken[v.Name] = true
	}
	for _, key := range cut.Keys {
		if slices.ContainsFunc(stored, func(s storedSlice) bool { return s.Slice == SliceOf{whole.Name, key} }) {
			continue
		}
		name := slicing.Name(whole.Name, key, func(name string) bool { return taken[name] })
		purged, lookupErr := u.Purged(ctx, name)
		err = errors.Join(err, lookupErr)
		taken[name] = true
		if !purged {
			steps = append(steps, whole.ofKey(name, key))
		}
	}
	return steps, err
}

// isOnEmptied reports whether a run fitted a slice that is now empty.
func (u *updater) isOnEmptied(ctx context.Context, run workspace.Run) (bool, error) {
	if run.Comparison {
		return false, nil
	}
	fitted, err := u.network(ctx, run.Network)
	return fitted.gone, err
}

// retire lists the retraction of a run whose data are gone, after which patterns, reports and bundles no longer take it in.
func (u *updater) retire(run workspace.Run) outcome {
	if !run.Retracted {
		u.retiring = append(u.retiring, run)
	}
	return outcome{gone: true, blocked: errRetracted(run)}
}

// retractRetiring comes last, since a retraction hides the comparisons of a run from an update that was cut short.
func (u *updater) retractRetiring(ctx context.Context) error {
	for _, run := range u.retiring {
		if !u.request.DryRun {
			if _, err := u.Retract(ctx, run, "an update found no edges left in what it read"); err != nil {
				return err
			}
		}
		u.steps = append(u.steps,
			UpdateStep{Kind: "retract", Name: nameOf(run), Network: run.Network, Old: run.ID, Changed: run.Changed})
	}
	return nil
}

// A family is the fits or checks that one command made through a pattern, with those that updates have made after them.
type family struct {
	mark    workspace.Input
	pattern *pattern.Pattern
	members []workspace.Run // of any status, the oldest first
}

func stands(run workspace.Run) bool {
	return run.Status == workspace.Done && !run.Retracted && run.ReplacedBy == ""
}

// standing returns the runs that stand.
func (f *family) standing() []workspace.Run {
	return slices.DeleteFunc(slices.Clone(f.members), func(run workspace.Run) bool { return !stands(run) })
}

// lacks reports whether a slice has come since the family began, and the family has not yet tried it.
func (f *family) lacks(slice string, arrived time.Time) bool {
	return arrived.After(f.members[0].Started) && !slices.ContainsFunc(f.members, func(run workspace.Run) bool {
		ended := run.Status == workspace.Done || run.Status == workspace.Failed
		return run.Network == slice && (stands(run) || ended && !run.Started.Before(arrived))
	})
}

// familyOf returns the family of the run with that id, or an empty one.
func (u *updater) familyOf(id string) *family {
	for _, f := range u.families {
		if slices.ContainsFunc(f.members, func(run workspace.Run) bool { return run.ID == id }) {
			return f
		}
	}
	return &family{}
}

// findFamilies reads the families as they are now. It returns every fit and check.
func (u *updater) findFamilies(ctx context.Context) ([]workspace.Run, error) {
	runs, err := u.Runs(ctx, workspace.RunFilter{Retracted: true})
	if err != nil {
		return nil, err
	}
	successors, err := u.Successors(ctx)
	if err := errors.Join(err, u.lineage.readInputs(ctx, idsOf(runs)...)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(runs, func(a, b workspace.Run) int { return a.Started.Compare(b.Started) })
	byMark := map[workspace.Input]*family{}
	for k := range runs {
		run := &runs[k]
		run.ReplacedBy = successors[run.ID]
		if latest := u.visited[run.ID]; latest.id != "" && latest.id != run.ID { // perhaps by a run that the user repeated
			run.ReplacedBy = latest.id
		}
		run.Retracted = run.Retracted || u.visited[run.ID].gone
		mark, marked := inputWithRole(u.lineage.inputs[run.ID], workspace.RolePattern)
		if !marked {
			continue
		}
		if byMark[mark] == nil {
			parsed, err := pattern.New(mark.Name)
			if err != nil {
				return nil, err
			}
			byMark[mark] = &family{mark: mark, pattern: parsed}
			u.families = append(u.families, byMark[mark])
		}
		byMark[mark].members = append(byMark[mark].members, *run)
	}
	return runs, nil
}

// arrivals returns, by the name of each slice that has edges, since when it has had some.
func (u *updater) arrivals(ctx context.Context) (map[string]time.Time, error) {
	stored, err := u.storedSlices(ctx, "")
	if err != nil {
		return nil, err
	}
	arrived := map[string]time.Time{}
	for _, s := range stored {
		versions, err := u.Versions(ctx, s.Name)
		if err != nil {
			return nil, err
		}
		for _, v := range slices.Backward(versions) {
			if v.Emptied() || u.visited["network "+s.Name].gone {
				break
			}
			arrived[s.Name] = v.Time
		}
	}
	for _, name := range u.planned {
		arrived[name] = u.Now()
	}
	return arrived, nil
}

// extendFamilies repeats the command of each family on the slices that have come since, if its pattern matches them.
func (u *updater) extendFamilies(ctx context.Context) error {
	all, err := u.findFamilies(ctx)
	if err != nil || len(u.families) == 0 {
		return err
	}
	arrived, err := u.arrivals(ctx)
	if err != nil {
		return err
	}
	names := slices.SortedFunc(maps.Keys(arrived), analysis.CompareNatural)
	for _, f := range u.families {
		sound := slices.DeleteFunc(f.standing(), func(run workspace.Run) bool { return u.visited[run.ID].blocked != nil })
		if len(sound) == 0 {
			continue
		}
		err := u.ifWanted(ctx, sound[0].ID, func() (_ outcome, err error) {
			for _, name := range names {
				if err == nil && f.lacks(name, arrived[name]) {
					err = u.extend(ctx, f, sound[0], name, all)
				}
			}
			return outcome{}, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// extend makes a run on a slice like the family's example, unless the user has made one: a run with its label or,
// without labels, with its options.
func (u *updater) extend(ctx context.Context, f *family, example workspace.Run, slice string, all []workspace.Run) error {
	match, matches := f.pattern.Match(slice, slice)
	isCheck := u.kindOf(example).Diagnostic
	if isCheck { // whose pattern is of runs
		examined, _ := inputWithRole(u.lineage.inputs[example.ID], workspace.RoleRun)
		fits := u.familyOf(examined.ID).standing()
		k := slices.IndexFunc(fits, func(run workspace.Run) bool { return run.Network == slice })
		if k < 0 {
			return nil
		}
		match, matches = f.pattern.MatchRun(fits[k])
	}
	made := workspace.Run{Model: example.Model, Network: slice, Label: match.Relabel(example.Label), Status: workspace.Done}
	if !matches || slices.ContainsFunc(all, func(run workspace.Run) bool {
		alike := made.Label != "" || run.Model == made.Model && string(run.Options) == string(example.Options)
		return stands(run) && run.Network == slice && run.Label == made.Label && alike
	}) {
		return nil
	}
	listed := UpdateStep{Kind: made.Model, Name: cmp.Or(made.Label, slice), Network: slice, Changed: []string{"a new slice"}}
	var err error
	var run *Recorded
	if !u.request.DryRun {
		v, missing := u.Network(ctx, slice)
		if missing != nil {
			return missing
		}
		listed.parent = v.ID
		run, err = u.repeatOn(ctx, example, match, f.mark)
		listed.New = idOf(runMade(run, err))
	}
	if run != nil {
		made, listed.Warnings = run.Record, run.Record.Warnings.Texts()
	}
	if err == nil {
		f.members = append(f.members, made)
	}
	_, err = u.finish(ctx, listed, err, run != nil)
	return err
}

// repeatOn takes the step that made a run on another match of its pattern.
func (u *updater) repeatOn(
	ctx context.Context, example workspace.Run, match pattern.Match, mark workspace.Input,
) (*Recorded, error) {
	model, err := u.unfitted(example)
	if err != nil {
		return nil, err
	}
	label := match.Relabel(example.Label)
	if check, isCheck := model.(*models.Gof); isCheck {
		check.Options.Run = match.ID
		return u.Check(ctx, Check{check.Options, example.Seed, label, []workspace.Input{mark}})
	}
	covariates, err := u.currentCovariates(ctx, example)
	if err != nil {
		return nil, err
	}
	return u.Fit(ctx, Fit{match.ID, model, example.Seed, label, append(covariates, mark)})
}

// A newOperand is a run that a pattern of a comparison has come to stand for.
type newOperand struct {
	workspace.Input
	pattern *pattern.Pattern
}

// newOperands returns the runs that have joined the family of a comparison's operands, and that its patterns match.
func (u *updater) newOperands(ctx context.Context, comparison workspace.Run) (joining []newOperand, err error) {
	if !comparison.Comparison || comparison.ReplacedBy != "" {
		return nil, nil
	}
	inputs, err := u.lineage.inputsOf(ctx, comparison.ID)
	if err != nil {
		return nil, err
	}
	taken := InputNames(Operands(inputs))
	for _, mark := range inputs {
		if mark.Role != workspace.RolePattern {
			continue
		}
		parsed, err := pattern.New(mark.Name)
		if err != nil {
			return nil, err
		}
		k := slices.IndexFunc(inputs, newOperand{pattern: parsed}.isLike)
		if k < 0 {
			continue
		}
		_, level := models.CutLevel(inputs[k].Name)
		for _, run := range u.familyOf(inputs[k].ID).standing() {
			match, matches := parsed.MatchRun(run)
			name := models.WithLevel(match.Name, level)
			isNew := run.ID == "" || run.Started.After(comparison.Started) // a dry run gives no id
			if matches && isNew && !slices.Contains(taken, name) {
				taken = append(taken, name)
				joining = append(joining, newOperand{workspace.Input{Role: workspace.RoleRun, Name: name, ID: run.ID}, parsed})
			}
		}
	}
	return joining, nil
}

// isLike reports whether an input is an operand of the same pattern.
func (o newOperand) isLike(input workspace.Input) bool {
	name, _ := models.CutLevel(input.Name)
	_, matches := o.pattern.Match(name, input.ID)
	return matches && input.Role == workspace.RoleRun
}

// joining puts the operand in its place among those of its pattern.
func (o newOperand) joining(inputs []workspace.Input) []workspace.Input {
	names := []string{o.Name}
	for _, input := range inputs {
		if o.isLike(input) {
			names = append(names, input.Name)
		}
	}
	at, order := max(0, slices.IndexFunc(inputs, o.isLike)), analysis.SeriesOrder(names)
	for k, input := range inputs {
		if o.isLike(input) && order(input.Name, o.Name) < 0 {
			at = k + 1
		}
	}
	return slices.Insert(inputs, at, o.Input)
}
