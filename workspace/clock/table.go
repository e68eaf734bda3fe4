package clock

import (
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// EventTable lists the events of a network that has them, in a form that reads back: the ends, and whichever of time, layer and
// weight they have. Where times count from a known origin, local_time gives their dates.
func EventTable(net *network.Network) (table.Table, error) {
	events := net.Events().Compact()
	calendar, err := New(events.Clock)
	if err != nil {
		return table.Table{}, err
	}
	t := table.Table{Rows: events.Len()}
	add := func(name string, cell func(row int) table.Value) {
		t.Columns = append(t.Columns, table.Column{Name: name, Cell: cell})
	}
	add("source", func(row int) table.Value {
		source, _ := net.Ends(events.EventLog, row)
		return table.Text(source)
	})
	add("target", func(row int) table.Value {
		_, target := net.Ends(events.EventLog, row)
		return table.Text(target)
	})
	date := func(row int) table.Value { return calendar.Zoned(events.Times[row]) }
	number := func(row int) table.Value { return table.Number(events.Times[row]) }
	switch {
	case events.Times == nil:
	case calendar.GivenAsDates():
		add("time", date)
	case calendar.Dated():
		add("time", number)
		add("local_time", date)
	default:
		add("time", number)
	}
	if events.Layers != nil {
		add("layer", events.Layer)
	}
	if events.Weighted() {
		add("weight", func(row int) table.Value { return table.Number(events.Weight(row)) })
	}
	return t, nil
}
