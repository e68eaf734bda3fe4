package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"blockfit/workspace"
	"blockfit/workspace/models"
)

// A cause is one input of a run that is no longer as the run read it.
type cause struct {
	input   workspace.Input
	network string   // the name of the network that has changed, unless the input is a run
	what    []string // "edges", or the attributes that were read
	pending bool     // the network will change only with an update
}

// causesOf lists why a run is out of date, if it is.
func (l *Lineage) causesOf(ctx context.Context, run workspace.Run) ([]cause, error) {
	if known, ok := l.causes[run.ID]; ok || l.settled || isUpdate(run) {
		return known, nil
	}
	inputs, err := l.inputsOf(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	var causes []cause
	for _, input := range inputs {
		c := cause{input: input}
		if input.Role == workspace.RoleRun {
			c.what, err = l.changedUnder(ctx, input.ID)
		} else if carriesData(input) {
			c, err = l.changeIn(ctx, run, input)
		}
		if err != nil {
			return nil, err
		}
		if len(c.what) > 0 {
			causes = append(causes, c)
		}
	}
	l.causes[run.ID] = causes
	return causes, nil
}

// isUpdate reports whether the run is the record of an update, which tells of the past and so is never out of date.
func isUpdate(run workspace.Run) bool { return run.Comparison && run.Model == models.UpdateKind }

// changedUnder lists what has changed under the run with that id.
func (l *Lineage) changedUnder(ctx context.Context, id string) ([]string, error) {
	causes, known := l.causes[id]
	if !known {
		run, err := l.p.Run(ctx, id)
		if err != nil {
			return nil, err
		}
		causes, err = l.causesOf(ctx, run)
		if err != nil {
			return nil, err
		}
	}
	var changed []string
	for _, c := range causes {
		for _, what := range c.what {
			if c.input.Role != workspace.RoleRun {
				what += " of " + c.network
			}
			if !slices.Contains(changed, what) {
				changed = append(changed, what)
			}
		}
	}
	return changed, nil
}

// changeIn compares what a run read of a version with that network as an update would leave it.
func (l *Lineage) changeIn(ctx context.Context, run workspace.Run, input workspace.Input) (cause, error) {
	then, err := l.version(ctx, input.ID)
	if err != nil {
		return cause{}, err
	}
	r, err := l.renewal(ctx, then.Name)
	if err != nil {
		return cause{}, err
	}
	c := cause{input: input, network: then.Name, what: l.readChanges(run, input, then.digest, r.digest)}
	c.pending = len(c.what) > 0 && len(l.readChanges(run, input, then.digest, r.current.digest)) == 0
	return c, nil
}

// readChanges lists those differences between two states of an input that the run read.
func (l *Lineage) readChanges(run workspace.Run, input workspace.Input, then, now workspace.Digest) []string {
	if input.Role == workspace.RoleAttribute && then.Nodes == now.Nodes {
		now.Edges = then.Edges // the operand is the attribute alone
	}
	now.Events = then.Events // a run reads only what they add up to
	changed := differences(then, now)
	if len(changed) == 0 || then.Edges != now.Edges {
		return changed
	}
	reads := func(string) bool { return false }
	switch input.Role {
	case workspace.RoleAttribute:
		reads = func(name string) bool { return strings.EqualFold(models.AttributePrefix+name, input.Name) }
	case workspace.RoleNetwork:
		model, err := l.p.unfitted(run)
		if err != nil {
			return changed // a kind that this version does not know may have read any
		}
		if reader, ok := model.(models.AttributeReader); ok {
			reads = reader.Reads
		}
	}
	return slices.DeleteFunc(changed, func(name string) bool { return !reads(name) })
}

// Mark fills in what has changed under each run, and which run has replaced it.
func (l *Lineage) Mark(ctx context.Context, runs []workspace.Run) error {
	if l.settled {
		return nil
	}
	if err := l.readInputs(ctx, idsOf(runs)...); err != nil {
		return err
	}
	for k := range runs {
		run := &runs[k]
		causes, err := l.causesOf(ctx, *run)
		if err != nil {
			return err
		}
		run.ReplacedBy = l.successors[run.ID]
		if run.ReplacedBy == "" && len(causes) > 0 {
			if err := l.findRepeats(ctx); err != nil {
				return err
			}
			run.ReplacedBy = l.repeats[run.ID]
		}
		run.Changed = []string{}
		for _, c := range causes {
			run.Changed = append(run.Changed, c.names()...)
		}
	}
	return nil
}

// A command is what two runs share if one repeats the other.
type command struct {
	model, network, label, options, operands string
	seed                                     uint64
}

// findRepeats finds, for each run whose command the user has given again, the newest run of that command. An update need not
// compute such a run again.
func (l *Lineage) findRepeats(ctx context.Context) error {
	if l.repeats != nil {
		return nil
	}
	runs, err := l.p.finishedRuns(ctx)
	runs = slices.DeleteFunc(runs, isUpdate)
	if err == nil {
		err = l.readInputs(ctx, idsOf(runs)...)
	}
	if err != nil {
		return err
	}
	runsOf := map[command][]string{}
	original := map[string]string{} // the first run of the same command, by which those that read a run name it
	for _, run := range runs {
		c := command{model: run.Model, network: run.Network, label: run.Label, options: string(run.Options), seed: run.Seed}
		for _, input := range l.inputs[run.ID] {
			switch input.Role {
			case workspace.RoleRun:
				ground := cmp.Or(original[input.ID], input.ID)
				c.options = strings.ReplaceAll(c.options, input.ID, ground)
				c.operands += ground + "\n"
			case workspace.RoleAttribute:
				v, err := l.version(ctx, input.ID)
				if err != nil {
					return err
				}
				c.operands += input.Name + " of " + v.Name + "\n"
			}
		}
		runsOf[c] = append(runsOf[c], run.ID)
		original[run.ID] = runsOf[c][0]
	}
	l.repeats = map[string]string{}
	for _, ids := range runsOf {
		last := len(ids) - 1
		for _, id := range ids[:last] {
			l.repeats[id] = ids[last]
		}
	}
	return nil
}

func idsOf(runs []workspace.Run) []string {
	ids := make([]string, len(runs))
	for k, run := range runs {
		ids[k] = run.ID
	}
	return ids
}

// names spells the cause for a list.
func (c cause) names() []string {
	switch c.input.Role {
	case workspace.RoleRun:
		return []string{"run " + c.input.Name}
	case workspace.RoleCovariate:
		return []string{changedEdges + " of " + c.network}
	}
	return c.what
}

// MarkedRuns is [workspace.Workspace.Runs] with [Lineage.Mark].
func (p *Project) MarkedRuns(ctx context.Context, filter workspace.RunFilter) ([]workspace.Run, error) {
	runs, err := p.Runs(ctx, filter)
	if err != nil {
		return nil, err
	}
	l, err := p.Lineage(ctx)
	if err != nil {
		return nil, err
	}
	return runs, l.Mark(ctx, runs)
}

// Caveats marks a run, and says in sentences what has befallen its grounds: a retraction, or a change of data.
func (l *Lineage) Caveats(ctx context.Context, run *workspace.Run) (caveats []string, err error) {
	marked := []workspace.Run{*run}
	if err := l.Mark(ctx, marked); err != nil || isUpdate(*run) {
		return nil, err
	}
	*run = marked[0]
	for _, c := range l.causes[run.ID] {
		caveats = append(caveats, c.sentence())
	}
	if len(caveats) > 0 {
		caveats[len(caveats)-1] += "; " + cureFor(*run)
	}
	inputs, err := l.inputsOf(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	for _, input := range inputs {
		if input.Role != workspace.RoleRun {
			continue
		}
		ground, err := l.p.Run(ctx, input.ID)
		if err != nil {
			return nil, err
		}
		if ground.Retracted {
			caveats = append(caveats, fmt.Sprintf("run %s was retracted, and this result rests on it", nameOf(ground)))
		}
	}
	return caveats, nil
}

func (c cause) sentence() string {
	what := strings.Join(c.what, ", ")
	subject := c.network
	if c.pending {
		subject = "what " + c.network + " is made from"
	}
	switch c.input.Role {
	case workspace.RoleRun:
		return fmt.Sprintf("the data have changed since run %s (%s), on which this result rests", c.input.Name, what)
	case workspace.RoleAttribute:
		return fmt.Sprintf("%s has changed since this comparison read %s (%s)", subject, c.input.Name, what)
	}
	return fmt.Sprintf("%s has changed since this run (%s)", subject, what)
}

func cureFor(run workspace.Run) string {
	if run.ReplacedBy != "" {
		return "this result is of the data as they were, and " + run.ReplacedBy + " has replaced it"
	}
	return "this result is of the data as they were, and `blockfit update` computes it again"
}

// nameOf returns the run's label or, if it has none, its id.
func nameOf(run workspace.Run) string { return cmp.Or(run.Label, run.ID) }
