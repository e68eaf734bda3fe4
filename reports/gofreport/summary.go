// Package gofreport presents how a network compares with draws from a model that was fitted to it.
package gofreport

import (
	"cmp"
	"fmt"
	"strings"

	"blockfit/analysis/gof"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
)

// A Subject is the run that was checked. A summary needs only its ID.
type Subject struct {
	ID, Label, Model string
	By               []string // the attributes whose block pairs were counted; none for the run's own blocks
}

// Headline names the statistics on which the model fails.
func Headline(r *gof.Result) string { return "fails on " + cmp.Or(failedStatistics(r), "no check") }

// Summary says where the model fails, and tabulates each statistic.
func Summary(run Subject, r *gof.Result, _ reports.Look) *document.Section {
	s, r := document.New(""), withPairNames(r)
	s.Textf("%s", strings.Join(append([]string{finding(r)}, misfits(r)...), "\n"))
	s.Table(fmt.Sprintf("The network against %d draws from run %s", r.Draws, run.ID), statisticTable(r))
	return s
}

// Tables lists the tables of a check.
func Tables() []reports.Table[gof.Result] {
	return []reports.Table[gof.Result]{reports.TableOf("envelopes", envelopeTable), reports.TableOf("statistics", statisticTable)}
}

func envelopeTable(r *gof.Result) table.Table {
	var rows [][]table.Value
	for _, s := range r.Statistics {
		for _, b := range s.Bins {
			rows = append(rows, []table.Value{table.Text(string(s.Name)), table.Text(b.Label),
				table.Number(b.Observed), table.Number(b.Expected), table.Number(b.Low), table.Number(b.High)})
		}
	}
	columns := []string{"statistic", "bin", "observed", "expected", "low", "high"}
	return table.Of(rows, columns, func(row []table.Value) []table.Value { return row })
}

// statisticTable has a row for each statistic.
func statisticTable(r *gof.Result) table.Table {
	names := []string{"statistic", "fails", "p", "excess", "mean", "mean in draws", "SD", "SD in draws"}
	return table.Of(r.Statistics, names, func(s gof.Statistic) []table.Value {
		var fails table.Value
		if s.PValue.Exists() {
			fails = table.Boolean(s.Fails)
		}
		row := []table.Value{table.Text(statisticWords[s.Name].name), fails, table.Number(s.PValue), table.Number(s.Excess)}
		if s.Mean == nil {
			return append(row, make([]table.Value, 4)...)
		}
		row = append(row, table.Number(s.Mean.Observed), table.Number(s.Mean.Expected))
		return append(row, table.Number(s.SD.Observed), table.Number(s.SD.Expected))
	})
}
