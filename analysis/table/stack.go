package table

import (
	"slices"
	"sort"
)

// Stack puts tables one below another, after a first column with the key of each. Columns are matched by name, and one that a
// table lacks is missing in its rows.
func Stack(keyName string, keys []string, tables []Table) Table {
	var stacked Table
	var names []string
	starts := make([]int, len(tables))
	for k, t := range tables {
		starts[k] = stacked.Rows
		stacked.Rows += t.Rows
		for _, column := range t.Columns {
			if !slices.Contains(names, column.Name) {
				names = append(names, column.Name)
			}
		}
	}
	tableOf := func(row int) int { return sort.SearchInts(starts, row+1) - 1 }

	for slices.Contains(names, keyName) {
		keyName += "_"
	}
	stacked.Columns = []Column{{keyName, func(row int) Value { return Text(keys[tableOf(row)]) }}}
	for _, name := range names {
		cells := make([]func(int) Value, len(tables))
		for k, t := range tables {
			cells[k] = func(int) Value { return Value{} }
			if c := slices.IndexFunc(t.Columns, func(column Column) bool { return column.Name == name }); c >= 0 {
				cells[k] = t.Columns[c].Cell
			}
		}
		stacked.Columns = append(stacked.Columns, Column{name, func(row int) Value {
			k := tableOf(row)
			return cells[k](row - starts[k])
		}})
	}
	return stacked
}
