package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace"
	"blockfit/workspace/models"
)

// Update says what to bring up to date.
type Update struct {
	Network string // only what rests on this network, and what that needs; empty for all
	DryRun  bool   // list the steps, and take none
}

// An Updated is what an update did, or would do.
type Updated struct {
	Steps []UpdateStep
	// Summary is the run that says what changed in the results. It is nil if no run was replaced.
	Summary *Recorded
}

// An UpdateStep is a network that was made again, or a run that was computed again.
type UpdateStep struct {
	Kind     string   `json:"kind"` // derive, simulate, attrs or retract, or the kind of run
	Name     string   `json:"name"` // of the network, or the run's label or id
	Network  string   `json:"network,omitempty"`
	Changed  []string `json:"changed"`
	Old      string   `json:"old"`                // the id of the version or run
	New      string   `json:"new"`                // empty in a dry run, and after an error
	Warnings []string `json:"warnings,omitempty"` // those that the new run has and the old had not
	Error    string   `json:"error,omitempty"`
	Blocked  bool     `json:"blocked,omitempty"` // the error is that of a step before it

	err    error
	parent string // of a step that is new: the id of the version that it reads
}

// Update takes again every step that a change of data has put out of date, each after those that it reads. Labels move to
// the new runs, and the old runs stay. A step that fails is listed with its error, and the others go on.
//
// Each step is stored on its own, and what is out of date is worked out from the log alone. So an update that is cut short
// loses only the step in progress, and the next goes on from there.
func (p *Project) Update(ctx context.Context, request Update) (*Updated, error) {
	if request.Network != "" {
		v, err := p.Network(ctx, request.Network)
		if err != nil {
			return nil, err
		}
		request.Network = v.Name
	}
	if !request.DryRun {
		end, err := p.BeginUpdate()
		if err != nil {
			return nil, err
		}
		defer end()
	}
	u := &updater{Project: p, request: request, visited: map[string]outcome{}, splits: map[Derive]bool{}}
	if err := u.updateAll(ctx); err != nil || request.DryRun {
		return &Updated{Steps: u.steps}, err
	}
	summary, err := u.summarise(ctx)
	return &Updated{Steps: u.steps, Summary: summary}, err
}

type updater struct {
	*Project
	request Update
	lineage *Lineage
	runs    []workspace.Run    // those that were done at the start, the oldest first
	visited map[string]outcome // by the id of a run, or by "network " and a name
	steps   []UpdateStep

	splits   map[Derive]bool // those that have been searched for new keys
	planned  []string        // the slices that a dry run would make or fill again
	families []*family       // the oldest first
	retiring []workspace.Run // whose data are gone
}

// An outcome is the version or run to read in place of an old one, or why there is none.
type outcome struct {
	id      string
	blocked error
	gone    bool // it is a slice that has been emptied, or a run that read only such
}

func (u *updater) updateAll(ctx context.Context) (err error) {
	u.lineage, err = u.Lineage(ctx)
	if err != nil || u.lineage.settled {
		return err
	}
	networks, err := u.Networks(ctx)
	if err != nil {
		return err
	}
	u.runs, err = u.finishedRuns(ctx)
	if err != nil {
		return err
	}
	size := func(v workspace.Version) int { return v.Nodes + v.Edges }
	for ctx, v := range analysis.Steps(ctx, "checking the networks", networks, size) {
		if err := u.ifWanted(ctx, v.ID, func() (outcome, error) { return u.network(ctx, v.Name) }); err != nil {
			return err
		}
	}
	if err := u.lineage.Mark(ctx, u.runs); err != nil { // all at once, which is quicker than one by one
		return err
	}
	fits := func(ctx context.Context) error { return u.updateRuns(ctx, false) }
	comparisons := func(ctx context.Context) error { return u.updateRuns(ctx, true) }
	for _, stage := range []func(context.Context) error{fits, u.extendFamilies, comparisons, u.retractRetiring} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

// updateRuns updates the fits, or else the comparisons.
func (u *updater) updateRuns(ctx context.Context, comparisons bool) error {
	runs := slices.DeleteFunc(slices.Clone(u.runs), func(run workspace.Run) bool { return run.Comparison != comparisons })
	cost := func(run workspace.Run) int {
		if len(run.Changed) == 0 || run.ReplacedBy != "" {
			return 0
		}
		if wanted, _ := u.wants(ctx, run.ID); !wanted { // its turn reports the error
			return 0
		}
		return run.Cost()
	}
	for ctx, run := range analysis.Steps(ctx, "updating the results", runs, cost) {
		if err := u.ifWanted(ctx, run.ID, func() (outcome, error) { return u.run(ctx, run) }); err != nil {
			return err
		}
	}
	return nil
}

// finishedRuns returns the fits that are done and stand, and then the comparisons.
func (p *Project) finishedRuns(ctx context.Context) ([]workspace.Run, error) {
	fits, err := p.Runs(ctx, workspace.RunFilter{})
	if err != nil {
		return nil, err
	}
	comparisons, err := p.Runs(ctx, workspace.RunFilter{Comparisons: true})
	unfinished := func(run workspace.Run) bool { return run.Status != workspace.Done }
	return slices.DeleteFunc(append(fits, comparisons...), unfinished), err
}

// wants reports whether the request covers the version or run with that id.
func (u *updater) wants(ctx context.Context, id string) (bool, error) {
	if u.request.Network == "" {
		return true, nil
	}
	return u.lineage.restsOn(ctx, id, u.request.Network)
}

func (u *updater) ifWanted(ctx context.Context, id string, update func() (outcome, error)) error {
	if wanted, err := u.wants(ctx, id); err != nil || !wanted {
		return err
	}
	_, err := update()
	return err
}

// finish lists a step. An error that is not the step's own, such as an interruption or a full disk, ends the update.
func (u *updater) finish(ctx context.Context, step UpdateStep, err error, recorded bool) (outcome, error) {
	_, mendable := errors.AsType[*analysis.InputError](err)
	if err != nil && (ctx.Err() != nil || !mendable && !recorded) {
		return outcome{}, err
	}
	made := outcome{id: cmp.Or(step.New, step.Old)}
	if err != nil {
		step.err, step.Error = err, analysis.SpellError(err, u.Spelling())
		made.blocked = analysis.InputErrorf("it needs %s, which could not be brought up to date", step.Name)
	}
	u.steps = append(u.steps, step)
	return made, nil
}

// network brings the named network up to date, after whatever it is made from.
func (u *updater) network(ctx context.Context, name string) (made outcome, err error) {
	if known, ok := u.visited["network "+name]; ok {
		return known, nil
	}
	defer func() { u.visited["network "+name] = made }()
	current, err := u.Network(ctx, name)
	if err != nil {
		return made, err
	}
	u.visited["network "+name] = outcome{id: current.ID} // in case it is made from a run that reads it
	h, err := u.historyOf(ctx, current)
	if err != nil {
		return made, err
	}
	source, err := u.lineage.sourceOf(ctx, h.base)
	if err != nil {
		return made, err
	}
	var from outcome
	if source.ID != "" {
		from, err = u.input(ctx, source)
		if err != nil {
			return made, err
		}
	}
	r, err := u.lineage.renewal(ctx, name)
	if err != nil || !r.due {
		return outcome{id: current.ID, gone: current.Emptied()}, err
	}
	d := ReceiptOf(h.base).Derivation
	isSlice := d != nil && d.Split != ""
	if isSlice && source.ID != "" && from.blocked == nil {
		if err := u.addSlices(ctx, *d, source); err != nil {
			return made, err
		}
	}
	gone := isSlice && r.draft != nil && r.draft.Network.EdgeCount() == 0

	step := UpdateStep{Kind: string(h.base.Origin), Name: name, Old: current.ID, Changed: differences(r.current.digest, r.digest)}
	if r.draft != nil {
		step.Kind = string(r.draft.origin)
	}
	step.Blocked = from.blocked != nil
	err = cmp.Or(from.blocked, r.err)
	if err == nil && !u.request.DryRun {
		step.New, err = u.renew(ctx, r, h, from.id)
	}
	if err == nil && len(step.Changed) == 0 { // only its lineage was renewed
		return outcome{id: cmp.Or(step.New, step.Old), gone: gone}, nil
	}
	if gone && !current.Emptied() {
		step.Warnings = []string{emptiedWarning}
	}
	if !gone && current.Emptied() && err == nil && u.request.DryRun {
		u.planned = append(u.planned, name)
	}
	made, err = u.finish(ctx, step, err, false)
	made.gone = gone
	return made, err
}

// renew stores a network's new version, and returns its id.
func (u *updater) renew(ctx context.Context, r *renewal, h *history, sourceID string) (id string, err error) {
	draft := r.draft
	if draft == nil {
		step := Simulate{Target{Name: r.current.Name, Replace: true},
			Simulation{Seed: ReceiptOf(h.base).Simulation.Seed, Run: sourceID}}
		draft, err = step.draft(ctx, u.Project)
		if err != nil {
			return "", err
		}
		draft.renew = true
		if err := u.inherit(ctx, draft, r.current.Version); err != nil {
			return "", err
		}
	}
	saved, err := u.store(ctx, draft)
	if err != nil {
		return "", err
	}
	u.lineage, err = u.Lineage(ctx)
	return saved.Version.ID, err
}

// input brings one input of a step up to date.
func (u *updater) input(ctx context.Context, input workspace.Input) (outcome, error) {
	if input.Role != workspace.RoleRun {
		v, err := u.lineage.version(ctx, input.ID)
		if err != nil {
			return outcome{}, err
		}
		return u.network(ctx, v.Name)
	}
	run, err := u.Run(ctx, input.ID)
	if err != nil {
		return outcome{}, err
	}
	return u.run(ctx, run)
}

// run brings a run up to date, after whatever it reads.
func (u *updater) run(ctx context.Context, old workspace.Run) (made outcome, err error) {
	if known, ok := u.visited[old.ID]; ok {
		return known, nil
	}
	defer func() { u.visited[old.ID] = made }()
	marked := []workspace.Run{old}
	if err := u.lineage.Mark(ctx, marked); err != nil {
		return made, err
	}
	old = marked[0]
	joining, err := u.newOperands(ctx, old)
	if err != nil || len(old.Changed)+len(joining) == 0 && !old.Retracted {
		return outcome{id: old.ID}, err
	}
	if old.ReplacedBy != "" {
		return u.input(ctx, workspace.Input{Role: workspace.RoleRun, ID: old.ReplacedBy})
	}
	switch gone, err := u.isOnEmptied(ctx, old); {
	case err != nil:
		return made, err
	case gone:
		return u.retire(old), nil
	case old.Retracted:
		return outcome{blocked: errRetracted(old)}, nil
	}

	inputs, blocked, err := u.renewedInputs(ctx, &old)
	if err != nil {
		return made, err
	}
	for _, operand := range joining {
		inputs, old.Changed = operand.joining(inputs), append(old.Changed, "the new run "+operand.Name)
	}
	if old.Comparison && len(Operands(inputs)) < 2 {
		return u.retire(old), nil
	}
	step := UpdateStep{Kind: old.Model, Name: nameOf(old), Network: old.Network, Old: old.ID, Changed: old.Changed}
	if blocked != nil || u.request.DryRun {
		step.Blocked = blocked != nil
		return u.finish(ctx, step, blocked, false)
	}
	run, err := u.rerun(ctx, old, inputs)
	if err == nil {
		step.New = run.Record.ID
		told := old.Warnings.Texts()
		step.Warnings = slices.DeleteFunc(run.Record.Warnings.Texts(), func(text string) bool {
			return slices.Contains(told, text)
		})
	}
	return u.finish(ctx, step, err, run != nil)
}

func errRetracted(run workspace.Run) error {
	return analysis.InputErrorf("it rests on run %s, which was retracted", nameOf(run))
}

// renewedInputs returns a run's inputs, each with the id of its successor, and puts those ids in the run's options. A
// comparison goes on without the operands that are gone.
func (u *updater) renewedInputs(ctx context.Context, old *workspace.Run) (inputs []workspace.Input, blocked, err error) {
	stored, err := u.lineage.inputsOf(ctx, old.ID)
	if err != nil {
		return nil, nil, err
	}
	for _, input := range stored {
		if input.Role == workspace.RolePattern {
			inputs = append(inputs, input)
		}
		if !carriesData(input) {
			continue
		}
		renewed, err := u.input(ctx, input)
		if err != nil {
			return nil, nil, err
		}
		if old.Comparison && renewed.gone {
			continue
		}
		blocked = cmp.Or(blocked, renewed.blocked)
		// The options name a run by its id, and so does an input that has no label.
		if input.Role == workspace.RoleRun && renewed.blocked == nil {
			old.Options = bytes.ReplaceAll(old.Options, []byte(input.ID), []byte(renewed.id))
			if name, level := models.CutLevel(input.Name); strings.HasPrefix(input.ID, name) || name == workspace.Last {
				input.Name = models.WithLevel(renewed.id, level)
			}
		}
		input.ID = renewed.id
		inputs = append(inputs, input)
	}
	return inputs, blocked, nil
}

// rerun takes the step that made a run again, on other inputs.
func (u *updater) rerun(ctx context.Context, old workspace.Run, inputs []workspace.Input) (*Recorded, error) {
	label, err := u.labelToPass(ctx, old)
	if err != nil {
		return nil, err
	}
	empty, err := u.newModel(old)
	if err == nil {
		old, err = models.Renewed(old, empty)
	}
	if err != nil {
		return nil, err
	}
	step, err := u.Step(ctx, workspace.Subject{Run: &old})
	if err != nil {
		return nil, err
	}
	inputs = append(inputs, replacing(old))
	if compare, ok := step.(Compare); ok {
		compare.Label, compare.Pinned = label, inputs
		if compare.Options.Levels != nil { // the operands may be others than before
			compare.Options.Levels = nil
			for _, operand := range Operands(inputs) {
				_, level := u.cutLevel(ctx, operand.Name)
				compare.Options.Levels = append(compare.Options.Levels, level)
			}
		}
		return u.Compare(ctx, compare)
	}
	fit := step.(Fit)
	fitted, _ := inputWithRole(inputs, workspace.RoleNetwork)
	fit.Network = fitted.ID
	fit.Label = label
	fit.Pinned = slices.DeleteFunc(inputs, func(input workspace.Input) bool { return input == fitted })
	return u.Fit(ctx, fit)
}

func replacing(old workspace.Run) workspace.Input {
	return workspace.Input{Role: workspace.RoleReplaces, Name: nameOf(old), ID: old.ID}
}

// labelToPass returns the old run's label, unless the user has since given that to a run which is up to date and would lose
// it to the new one.
func (u *updater) labelToPass(ctx context.Context, old workspace.Run) (string, error) {
	for _, later := range slices.Backward(u.runs) {
		if later.ID == old.ID || old.Label == "" {
			break
		}
		if later.Label != old.Label {
			continue
		}
		causes, err := u.lineage.causesOf(ctx, later)
		if err != nil {
			return "", err
		}
		inputs, err := u.lineage.inputsOf(ctx, later.ID)
		if _, byUpdate := inputWithRole(inputs, workspace.RoleReplaces); err != nil || len(causes) == 0 && !byUpdate {
			return "", err
		}
	}
	return old.Label, nil
}
