package analysis

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// A Progress counts the work of a long job. Workers bump it, and whoever shows it reads it on a timer and infers the time left.
// That is right if all units of a job take about as long. A nil Progress ignores every call.
//
// A function calls Begin once for its whole job, and gives each stage or repetition a [Part]. Then its caller can in turn
// make it a part of a larger job.
type Progress struct {
	done atomic.Int64

	mutex  sync.Mutex
	job    int // counts the calls of Begin
	name   string
	total  int64
	advice Message
	parts  []*Progress // those under way, the oldest first
	worth  int64       // the units of the parent's job that this part stands for
}

type progressKey struct{}

// WithProgress returns a context whose jobs report to p.
func WithProgress(ctx context.Context, p *Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, p)
}

// ProgressOf returns the context's counter, or nil.
func ProgressOf(ctx context.Context) *Progress {
	p, _ := ctx.Value(progressKey{}).(*Progress)
	return p
}

// Begin starts a job of total units of work; 0 means that the total is unknown.
func (p *Progress) Begin(name string, total int) {
	p.change(func() {
		p.job++
		p.name, p.total, p.advice = name, int64(total), Message{}
		p.done.Store(0)
	})
}

// Expect revises the total, for a job that learns as it goes: so many units are left, with those of the parts under way.
func (p *Progress) Expect(left int) {
	p.change(func() { p.total = p.done.Load() + int64(left) })
}

// Advise says, in a clause such as "fewer draws would shorten it", which option the job's time depends on.
// The arguments are those of [Messagef]. The user sees it only if the job will take minutes.
func (p *Progress) Advise(format string, args ...any) {
	p.change(func() { p.advice = Messagef(format, args...) })
}

// Add counts finished units.
func (p *Progress) Add(units int) {
	if p != nil {
		p.done.Add(int64(units))
	}
}

func (p *Progress) change(apply func()) {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		apply()
	}
}

// Part returns a context for work that is worth some units of ctx's job. Whatever job is begun in it fills those units as it
// advances, and finish counts them as done. Parts may run at the same time.
func Part(ctx context.Context, units int) (_ context.Context, finish func()) {
	p := ProgressOf(ctx)
	if p == nil {
		return ctx, func() {}
	}
	part := &Progress{worth: int64(units)}
	p.change(func() { p.parts = append(p.parts, part) })
	return WithProgress(ctx, part), sync.OnceFunc(func() {
		p.change(func() {
			p.parts = slices.DeleteFunc(p.parts, func(q *Progress) bool { return q == part })
			p.done.Add(part.worth)
		})
	})
}

// Steps makes a job of some items, and yields each with the context of its [Part]. An item's cost is in proportion to its
// time; with a nil cost, all are alike.
func Steps[T any](ctx context.Context, name string, items []T, cost func(T) int) iter.Seq2[context.Context, T] {
	return func(yield func(context.Context, T) bool) {
		costs, total := slices.Repeat([]int{1}, len(items)), 0
		for k, item := range items {
			if cost != nil {
				costs[k] = cost(item)
			}
			total += costs[k]
		}
		ProgressOf(ctx).Begin(name, total)
		for k, item := range items {
			part, finish := Part(ctx, costs[k])
			more := yield(part, item)
			finish()
			if !more {
				return
			}
		}
	}
}

// A Reading is the state of a job at one moment.
type Reading struct {
	Job     int     // changes when another job begins
	Name    string  // what is being done
	Stage   string  // the innermost part that is under way alone, if it has a name
	Bounded bool    // whether the total is known
	Share   float64 // of the total, from 0 to 1
	Done    int64   // units
	Advice  Message // of the outermost job that gives any
}

// Read returns the state of the current job.
func (p *Progress) Read() (r Reading) {
	p.change(func() {
		r = Reading{Job: p.job, Name: p.name, Bounded: p.total > 0, Done: p.done.Load(), Advice: p.advice}
		units := float64(r.Done)
		for _, part := range p.parts {
			inner := part.Read()
			units += inner.Share * float64(part.worth)
			if r.Advice.String() == "" {
				r.Advice = inner.Advice
			}
			if len(p.parts) == 1 {
				r.Stage = cmp.Or(inner.Stage, inner.Name)
			}
		}
		if r.Bounded {
			r.Share = min(units/float64(p.total), 1)
		}
	})
	return r
}
