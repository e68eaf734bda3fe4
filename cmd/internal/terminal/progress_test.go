package terminal

import (
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"blockfit/analysis"
)

func TestTheTimeLeftFollowsThePaceOfTheCurrentJob(t *testing.T) {
	var f forecast
	start := time.Unix(0, 0)
	for _, step := range []struct {
		second  int
		reading analysis.Reading
		want    string
	}{
		{0, analysis.Reading{Job: 1, Name: "storing"}, "0s  storing"},
		{50, analysis.Reading{Job: 1, Name: "storing"}, "50s  storing"},
		{60, analysis.Reading{Job: 2, Name: "fit", Bounded: true}, "[                ]   0%  fit"},
		{61, analysis.Reading{Job: 2, Name: "fit", Bounded: true, Share: 0.01}, "[                ]   1%  fit"},
		{70, analysis.Reading{Job: 2, Name: "fit", Stage: "path", Bounded: true, Share: 0.25},
			"[====            ]  25%  30 s left  fit: path"},
		{660, analysis.Reading{Job: 2, Name: "fit", Bounded: true, Share: 0.5}, "[========        ]  50%  10 minutes left  fit"},
		{700, analysis.Reading{Job: 3, Name: "fit", Bounded: true}, "[                ]   0%  fit"},
		{705, analysis.Reading{Job: 3, Name: "fit", Bounded: true, Share: 0.001}, "[                ]   0%  fit"},
		{710, analysis.Reading{Job: 3, Name: "fit", Bounded: true, Share: 0.5}, "[========        ]  50%  5 s left  fit"},
	} {
		f.update(step.reading, start.Add(time.Duration(step.second)*time.Second))
		if got := f.line(); got != step.want {
			t.Errorf("at %d s: got %q, want %q", step.second, got, step.want)
		}
	}
}

func TestALongWaitIsAnnouncedOnceEvenInALog(t *testing.T) {
	for name, c := range map[string]struct {
		draws int // of a second each
		quiet bool
		want  string
	}{
		"long":  {600, false, "sampling will take about 10 minutes; fewer --draws would shorten it\n"},
		"short": {40, false, ""},
		"quiet": {600, true, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			var log lockedLog
			terminal := Terminal{Stderr: &log, Quiet: c.quiet}
			terminal.Spelling = func(s analysis.Setting) string { return "--" + string(s.Option) }
			terminal.Progress.Begin("sampling", 10*c.draws)
			terminal.Progress.Advise("fewer %s would shorten it", analysis.Option("draws"))
			terminal.StartProgress()
			for tenths := range 10 * c.draws {
				time.Sleep(100*time.Millisecond + time.Nanosecond)
				terminal.Progress.Add(1)
				if tenths == 30 && log.String() != c.want {
					t.Errorf("%s, after three seconds: got %q, want %q", name, log.String(), c.want)
				}
			}
			terminal.EndProgress()
			if log.String() != c.want {
				t.Errorf("%s, at the end: got %q, want %q", name, log.String(), c.want)
			}
		})
	}
}

type lockedLog struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(p)
}

func (l *lockedLog) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}
