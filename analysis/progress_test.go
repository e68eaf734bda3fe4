package analysis

import (
	"context"
	"slices"
	"testing"
)

func TestPartsFillTheirUnitsOfAJob(t *testing.T) {
	var p Progress
	ctx := WithProgress(context.Background(), &p)
	p.Begin("bootstrap", 8)
	p.Add(2)
	first, finishFirst := Part(ctx, 4)
	ProgressOf(first).Begin("fit", 2)
	ProgressOf(first).Advise("a smaller %s would shorten it", Option("folds"))
	path, _ := Part(first, 1)
	ProgressOf(path).Begin("lasso path", 100)
	ProgressOf(path).Add(50)
	got := p.Read()
	if got.Share != 3.0/8 || got.Stage != "lasso path" || got.Advice.String() != "a smaller folds would shorten it" {
		t.Errorf("with 2 units and a quarter of 4 more: %+v", got)
	}

	second, _ := Part(ctx, 2)
	ProgressOf(second).Begin("fit", 0)
	ProgressOf(second).Add(7)
	finishFirst()
	finishFirst()
	if got := p.Read(); got.Share != 6.0/8 {
		t.Errorf("with 6 units, and a part of unknown length: %+v", got)
	}
	p.Expect(6)
	if got := p.Read(); got.Share != 0.5 {
		t.Errorf("with 6 units done and 6 left: %+v", got)
	}
}

func TestStepsCountByTheirCosts(t *testing.T) {
	var p Progress
	var shares []float64
	for ctx := range Steps(WithProgress(context.Background(), &p), "fitting", []int{2, 6}, func(cost int) int { return cost }) {
		ProgressOf(ctx).Begin("one fit", 2)
		ProgressOf(ctx).Add(1)
		shares = append(shares, p.Read().Share)
	}
	if want := []float64{1.0 / 8, 5.0 / 8}; !slices.Equal(shares, want) || p.Read().Share != 1 {
		t.Errorf("halfway through each: got %v, want %v; at the end: %v", shares, want, p.Read().Share)
	}
}
