package project

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"

	"blockfit/analysis"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/redact"
)

// A Recorded is a run that has just been made. Unless its status is done, its model has no result.
type Recorded struct {
	models.Run
	Result json.RawMessage // as it was stored
}

// checkSeed refuses a seed that some readers of JSON would round.
func checkSeed(seed uint64) error {
	const largest uint64 = 1<<53 - 1
	if seed > largest {
		return analysis.InputErrorf("%s must be at most %d", optionSeed, largest)
	}
	return nil
}

func checkSeedAndLabel(seed uint64, label string) error {
	if err := checkSeed(seed); err != nil || label == "" {
		return err
	}
	return workspace.CheckName("label", label)
}

// record is the one path from a resolved model to a run in the log. A fit that fails or is interrupted is recorded too, and
// its run is returned with the error.
func (p *Project) record(ctx context.Context, model models.Model, in *models.Inputs, label string) (*Recorded, error) {
	storedOptions, err := storedOptionsOf(model)
	if err != nil {
		return nil, err
	}
	kind := model.Kind()
	plan := workspace.Plan{
		Model: kind.Name, Comparison: kind.Comparison, Algorithm: kind.Algorithm,
		Label: label, Seed: in.Seed, Options: storedOptions, Inputs: in.Seal(),
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	recording, err := p.Begin(ctx, plan, abandon)
	if err != nil {
		return nil, err
	}
	outcome, fitErr := p.compute(ctx, model, in)
	record, err := recording.Finish(ctx, outcome)
	if err != nil {
		return nil, err
	}
	return &Recorded{models.Run{Record: record, Model: model, Inputs: in}, outcome.Result}, fitErr
}

func storedOptionsOf(model models.Model) (json.RawMessage, error) {
	options, _ := model.Stored()
	stored, err := json.Marshal(options)
	if err != nil {
		return nil, analysis.InputErrorf("an option is not a finite number: %w", err)
	}
	return stored, nil
}

// compute fits a resolved model, and describes the result or the lack of one.
func (p *Project) compute(ctx context.Context, model models.Model, in *models.Inputs) (outcome workspace.Outcome, err error) {
	outcome.Seconds, err = p.timed(ctx, func() error { return model.Fit(ctx, in) })
	if tester, ok := model.(models.Tester); ok && err == nil {
		outcome.TestSeconds, err = p.timed(ctx, func() error { return tester.Test(ctx, in) })
	}
	if err == nil {
		err = p.describe(model, in, &outcome)
	}
	switch {
	case err == nil:
		outcome.Status = workspace.Done
	case ctx.Err() != nil:
		outcome.Status, outcome.Headline = workspace.Interrupted, "stopped by a signal"
		err = ctx.Err()
	default:
		outcome.Status, outcome.Headline = workspace.Failed, analysis.SpellError(err, p.Spelling())
	}
	return outcome, err
}

// describe fills an outcome with what the workspace keeps of a fitted model.
func (p *Project) describe(model models.Model, in *models.Inputs, outcome *workspace.Outcome) error {
	warnings := model.Warnings()
	warnings.Anonymise(p.Spelling(), redact.IsNodeOf(in.Network))
	warnings.Respell(p.Spelling()) // in place, and so in a result that holds them too
	_, result := model.Stored()
	stored, err := json.Marshal(result)
	if err != nil {
		return err
	}
	outcome.Result, outcome.Headline, outcome.Warnings = stored, model.Headline(), warnings
	if model, ok := model.(models.Partitioner); ok {
		outcome.Blocks = model.Partition()
	}
	if model, ok := model.(models.Tabulator); ok {
		outcome.Tables = model.ResultTables()
	}
	if model, ok := model.(models.NodeLister); ok {
		outcome.NodeArrays = model.NodeArrays()
	}
	return nil
}

func (p *Project) timed(ctx context.Context, work func() error) (seconds float64, err error) {
	started := p.Now()
	err = runInterruptibly(ctx, work)
	return p.Now().Sub(started).Seconds(), err
}

// runInterruptibly returns as soon as ctx is cancelled, even if work is in a step that does not look at it, such as a
// factorisation. A panic becomes an error, so that the run is still recorded.
func runInterruptibly(ctx context.Context, work func() error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("a fault in blockfit: %v\n%s", cause, debug.Stack())
			}
		}()
		done <- work()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
