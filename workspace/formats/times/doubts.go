package times

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/clock"
)

// WarnOfDoubts reports missing times, and times that lie far from the rest. It takes the times both as they were listed, with
// the line of each, and as the log has sorted them.
func WarnOfDoubts(listed []float64, lines []int32, log *network.EventLog, warn *analysis.Warnings) error {
	calendar, err := clock.New(log.Clock)
	if err != nil {
		return err
	}
	sorted := log.Times
	for len(sorted) > 0 && math.IsNaN(sorted[0]) {
		sorted = sorted[1:]
	}
	if missing := len(log.Times) - len(sorted); missing > 0 {
		warn.Addf(TimesMissing, "no time is given for %s (the first on line %d), which no slice by time will hold",
			analysis.Count(missing, "event"), lines[slices.IndexFunc(listed, math.IsNaN)])
	}
	from, to := bulk(sorted, calendar)
	if far := len(sorted) - (to - from); far > 0 {
		first := slices.IndexFunc(listed, func(t float64) bool { return t < sorted[from] || t > sorted[to-1] })
		warn.Addf(TimesFar, "%s far from the rest, which run from %s to %s; check %s on line %d",
			countLying(far), calendar.Time(sorted[from]), calendar.Time(sorted[to-1]), calendar.Time(listed[first]), lines[first])
	}
	return nil
}

func countLying(far int) string {
	if far == 1 {
		return "1 time lies"
	}
	return analysis.Count(far, "time") + " lie"
}

// bulk returns the stretch of the sorted times that is left without those that are far. These are at most a twentieth at either
// end, or else one time, and lie beyond a gap of over three times the range of those between.
func bulk(sorted []float64, calendar *clock.Calendar) (from, to int) {
	const fewest, gapInRanges = 5, 3
	if len(sorted) < fewest {
		return 0, len(sorted)
	}
	tail := max(1, len(sorted)/20)
	from, to = tail, len(sorted)-tail
	step := 1.0 // the next wave, day or year is never far
	if calendar.GivenAsDates() {
		step = clock.Day
	}
	gap := gapInRanges * max(sorted[to-1]-sorted[from], step)
	for from > 0 && sorted[from]-sorted[from-1] <= gap {
		from--
	}
	for to < len(sorted) && sorted[to]-sorted[to-1] <= gap {
		to++
	}
	return from, to
}
