package data

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/terminal"
	"blockfit/reports/document"
	"blockfit/workspace/clock"
	"blockfit/workspace/project"
)

// shownEvents are a network's times and layers, as --json prints them.
type shownEvents struct {
	Span   *shownSpan   `json:"span,omitempty"`
	Layers []shownLayer `json:"layers,omitempty"`
}

type shownSpan struct {
	First   table.Value      `json:"first"` // a date, or a number if the times have no dates
	Last    table.Value      `json:"last"`
	Days    float64          `json:"days,omitempty"` // from the first to the last
	Unit    network.TimeUnit `json:"unit"`
	Zone    string           `json:"zone,omitempty"`
	Missing int              `json:"missing,omitempty"` // events without a time
}

type shownLayer struct {
	Layer  table.Value `json:"layer"`
	Events int         `json:"events"`
}

func describeEvents(events *network.Events) (shown shownEvents) {
	if events == nil {
		return shown
	}
	if events.Times != nil {
		shown.Span = describeSpan(events)
	}
	if events.Layers == nil {
		return shown
	}
	counts := make([]int, len(events.LayerNames))
	for row := range events.Rows() {
		if layer := events.Layers[row]; layer != network.Missing {
			counts[layer]++
		}
	}
	for layer, count := range counts {
		if count > 0 {
			shown.Layers = append(shown.Layers, shownLayer{events.LayerNames[layer], count})
		}
	}
	return shown
}

func describeSpan(events *network.Events) *shownSpan {
	span := &shownSpan{Unit: events.Clock.Unit, Zone: events.Clock.Zone}
	first, last := math.NaN(), math.NaN()
	for row := range events.Rows() {
		last = events.Times[row]
		span.Missing += analysis.OneIf(math.IsNaN(last))
		if math.IsNaN(first) {
			first = last
		}
	}
	span.First, span.Last = table.Number(first), table.Number(last)
	calendar, err := clock.New(events.Clock)
	if err != nil || math.IsNaN(first) || span.Unit == network.Years {
		return span
	}
	span.Days = (calendar.Wall(last) - calendar.Wall(first)) / clock.Day
	if calendar.Dated() {
		span.First, span.Last = calendar.Local(first), calendar.Local(last)
	}
	return span
}

func (s shownSpan) String() string {
	if s.First.Kind == table.KindMissing {
		return "none"
	}
	span := s.First.String() + " to " + s.Last.String()
	switch s.Unit {
	case network.Years:
		return "the years " + span
	case network.Dates:
		return span
	case network.DateTimes:
		return fmt.Sprintf("%s (%s)", span, s.Zone)
	}
	if s.Zone != "" {
		return fmt.Sprintf("%s (%s), counted in %s", span, s.Zone, s.Unit)
	}
	if s.Days >= 1 {
		span += fmt.Sprintf(" (%.1f days)", s.Days)
	}
	return span + ", taken as seconds from an unknown start"
}

func (n shownNetwork) eventFields() (fields terminal.Fields) {
	from := func(column string) string { return ifAny(len(column), fmt.Sprintf(", from %q", column)) }
	fields.Add("events", ifAny(n.Events, document.Integer(n.Events)))
	if n.Span != nil {
		fields.Add("times", n.Span.String()+from(n.TimeColumn))
	}
	var layers []string
	for _, layer := range n.Layers[:min(len(n.Layers), mostLevels)] {
		layers = append(layers, fmt.Sprintf("%s (%s)", layer.Layer, document.Integer(layer.Events)))
	}
	if layers != nil {
		fields.Add("layers", analysis.ListFirst(layers, len(n.Layers))+from(n.LayerColumn))
	}
	return fields
}

// suggestSplit names the likely first slices of a network that has times or layers.
func suggestSplit(a *app.App, name string, net *network.Network) {
	const mostPeriods = 40
	shown, by := describeEvents(net.Events()), ""
	switch span := shown.Span; {
	case len(shown.Layers) > 1:
		by = "layer"
	case span == nil || span.First == span.Last:
	case span.Unit == network.Years || span.Zone != "" && span.Days > 30*mostPeriods:
		by = "year"
	case span.Zone != "" && span.Days > 7*mostPeriods:
		by = "month"
	case span.Days > mostPeriods:
		by = "week"
	case span.Days >= 1:
		by = "day"
	}
	if by != "" {
		a.Next("derive", name, "--name", name, "--split", by)
	}
}

// runSplit stores the slices of a network, and prints a receipt for each.
func runSplit(ctx context.Context, a *app.App, p *project.Project, step project.Derive) error {
	var receipts []savedNetwork
	var first, latest *network.Network
	var attributes []shownAttribute
	series, err := p.Split(ctx, step, func(net *network.Network) {
		if latest == nil || !net.SharesNodes(latest) {
			attributes = describeAttributes(net)
		}
		if first == nil {
			first = net
		}
		latest = net
		receipts = append(receipts, savedNetwork{shownNetwork: describeContent(net, attributes)})
	})
	if err != nil {
		return err
	}
	warnings := series.Warnings
	for k, slice := range series.Slices {
		receipts[k] = savedNetwork{receipts[k].as(slice.Version, slice.Receipt.Receipt), slice.Stored}
		for _, warning := range slice.Receipt.Warnings {
			if !warnings.Has(warning.Code) {
				warnings = append(warnings, warning)
			}
		}
	}
	if err := a.Out.Emit(receipts, func() { printSlices(a, step, receipts) }); err != nil {
		return err
	}
	a.Warn(warnings...)
	if len(series.Emptied) > 0 {
		a.Out.Noticef("emptied %s, which this split does not make; no pattern matches an empty slice",
			analysis.ListSome(series.Emptied))
	}
	if !slices.ContainsFunc(receipts, func(r savedNetwork) bool { return r.Stored }) {
		a.Out.Noticef("the slices already have this content, so nothing new was stored")
	} else if step.Replace {
		err = noticeOutdated(ctx, a, p, "")
	}
	suggestFit(a, step.Name+"/*", first)
	return err
}

func printSlices(a *app.App, step project.Derive, receipts []savedNetwork) {
	a.Out.Title(fmt.Sprintf("%s/*: %s of %s, by %s",
		step.Name, document.Count(len(receipts), "slice"), step.From, strings.TrimSpace(step.Split)))
	headings := []string{"network", "nodes", "isolates", "edges", "events", "weight"}
	t := table.Of(receipts, headings, func(r savedNetwork) []table.Value {
		return []table.Value{
			table.Text(r.Name), table.Integer(r.Nodes), table.Integer(r.Isolates), table.Integer(r.Edges),
			table.Integer(r.Events), wholeOrNot(r.Weight),
		}
	})
	t.Columns = slices.DeleteFunc(t.Columns, func(c table.Column) bool {
		return !slices.ContainsFunc(receipts, func(r savedNetwork) bool {
			return (c.Name != "events" || r.Events > 0) && (c.Name != "weight" || r.Weighted)
		})
	})
	a.Out.Table(t)
}
