package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"blockfit/analysis"
)

// StartProgress follows, on a timer, the counter that the workers bump. On a terminal it redraws one line of standard error.
// Anywhere, it says once that a job will take minutes. A command that ends before the first tick prints nothing.
func (t *Terminal) StartProgress() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.Quiet || t.stopProgress != nil {
		return
	}
	stop := make(chan struct{})
	t.stopProgress = func() { stop <- struct{}{}; <-stop }
	go func() {
		defer close(stop)
		ticker := time.NewTicker(200 * time.Millisecond)
		defer ticker.Stop()
		for erase := ""; ; {
			select {
			case <-stop:
				fmt.Fprint(t.Stderr, erase)
				return
			case now := <-ticker.C:
				t.forecast.update(t.Progress.Read(), now)
				if notice := t.forecast.notice(t.Spelling); notice != "" {
					fmt.Fprintln(t.Stderr, erase+wrap(harmless(notice), width(t.Stderr)))
				}
				if t.isInteractive(t.Stderr) {
					fmt.Fprint(t.Stderr, "\r", twwidth.Truncate(t.forecast.line(), width(t.Stderr)-1), "\x1b[K")
					erase = "\r\x1b[K"
				}
			}
		}
	}()
}

// EndProgress erases the line, and reports whether progress was being followed.
func (t *Terminal) EndProgress() (wasShown bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	wasShown = t.stopProgress != nil
	if wasShown {
		t.stopProgress()
		t.stopProgress = nil
	}
	return wasShown
}

const (
	settling = 2 * time.Second  // a job's pace is not trusted before this
	longWait = 90 * time.Second // from here on, the time left is given in minutes and announced
)

// A forecast infers the time that a job has left from its pace so far.
type forecast struct {
	analysis.Reading
	began     time.Time // of the first reading of this job
	first     float64   // its share then
	elapsed   time.Duration
	announced bool
}

func (f *forecast) update(r analysis.Reading, now time.Time) {
	// A job that stood still and then crept forward was preparing, which says nothing of its pace.
	prepared := f.Share == 0 && r.Share > 0 && r.Share < 0.01
	if f.began.IsZero() || r.Job != f.Job || prepared {
		*f = forecast{began: now, first: r.Share}
	}
	f.Reading, f.elapsed = r, now.Sub(f.began)
}

// left returns the time left, if there is a pace to go by.
func (f *forecast) left() (_ time.Duration, known bool) {
	if f.elapsed < settling || f.Share <= f.first || f.Share == 1 {
		return 0, false
	}
	const year = 365 * 24 * time.Hour // keeps the product within a Duration
	return time.Duration(min(float64(f.elapsed)*(1-f.Share)/(f.Share-f.first), float64(year))), true
}

// notice announces a long wait, once for each job.
func (f *forecast) notice(spelling analysis.Spelling) string {
	left, _ := f.left()
	if f.announced || left < longWait {
		return ""
	}
	f.announced = true
	notice := fmt.Sprintf("%s will take about %s", OneLine(f.Name), roughly(left))
	if advice := f.Advice.Spell(spelling); advice != "" {
		notice += "; " + advice
	}
	return notice
}

// line puts the time before the words, so that a narrow terminal keeps it.
func (f *forecast) line() string {
	const barWidth = 16
	doing := OneLine(f.Name)
	if doing == "" {
		doing = "working"
	}
	if f.Stage != "" {
		doing += ": " + OneLine(f.Stage)
	}
	if !f.Bounded {
		return fmt.Sprintf("%s  %s", f.elapsed.Truncate(time.Second), doing)
	}
	filled := int(f.Share * barWidth)
	line := fmt.Sprintf("[%s%s] %3.0f%%  ", strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled), 100*f.Share)
	if left, known := f.left(); known {
		line += roughly(left) + " left  "
	}
	return line + doing
}

// roughly spells a time no more finely than it can be foreseen.
func roughly(d time.Duration) string {
	switch {
	case d < 20*time.Second:
		return fmt.Sprintf("%.0f s", max(d.Seconds(), 1))
	case d < longWait:
		return fmt.Sprintf("%.0f s", d.Round(5*time.Second).Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f minutes", d.Round(time.Minute).Minutes())
	}
	return fmt.Sprintf("%.0f hours", d.Round(time.Hour).Hours())
}
