package where

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	_ "modernc.org/sqlite" // the driver

	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// classes numbers the combinations of values in the expression's columns, and gives a node of each.
func (e *nodeExpression) classes(nodes int) (class []int32, examples []int) {
	if len(e.columns) == 0 {
		return make([]int32, nodes), []int{0}
	}
	if !slices.ContainsFunc(e.attributes, func(a *network.Attribute) bool { return len(a.Levels) == nodes }) {
		return network.Combinations(e.attributes)
	}
	class, examples = make([]int32, nodes), make([]int, nodes) // as with id, each node is a class of its own
	for i := range class {
		class[i], examples[i] = int32(i), i
	}
	return class, examples
}

// definition returns the SQL of a table that has the expression as its column "#value". The declared types make SQLite
// convert the other side of a comparison: grade = '1' and id = 7 hold. Numbers are REAL, so that a division does not round.
func (e *expression) definition() string {
	columns := []string{`"#" INTEGER PRIMARY KEY`}
	for _, column := range e.columns {
		declared := " REAL"
		if column.kind == table.KindText {
			declared = " TEXT"
		}
		columns = append(columns, quoteName(norm.NFC.String(column.name))+declared)
	}
	return fmt.Sprintf("CREATE TABLE nodes (%s, \"#value\" AS (%s\n))", strings.Join(columns, ", "), e.sql)
}

// A scanner reads a selected row, given the place among the nodes of the first that the row is about.
type scanner func(first int, rows *sql.Rows) error

// evaluate puts the nodes in the table a batch at a time, selects from each batch, and scans the rows that this gives.
func (e *expression) evaluate(ctx context.Context, nodes []int, selection string, scan scanner) error {
	db, err := sql.Open("sqlite", ":memory:?_dqs=0")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, e.definition()); err != nil || len(nodes) == 0 {
		return err
	}

	const batchSize = 128
	batch := make([]string, min(batchSize, len(nodes)))
	for k := range batch {
		batch[k] = fmt.Sprintf("(%d%s)", k, strings.Repeat(",?", len(e.columns)))
	}
	replace, err := db.PrepareContext(ctx, "REPLACE INTO nodes VALUES "+strings.Join(batch, ","))
	if err != nil {
		return err
	}
	query, err := db.PrepareContext(ctx, "SELECT "+selection+" FROM nodes")
	if err != nil {
		return err
	}
	for next := 0; next < len(nodes); next += len(batch) {
		first := min(next, len(nodes)-len(batch)) // the last batch overlaps the one before, to be as long
		if _, err := replace.ExecContext(ctx, e.arguments(nodes[first:first+len(batch)])...); err != nil {
			return err
		}
		if err := scanRows(ctx, query, first, scan); err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether a condition is true of each of the nodes or rows.
func (e *expression) holds(ctx context.Context, nodes []int) ([]bool, error) {
	passes := make([]bool, len(nodes))
	return passes, e.evaluate(ctx, nodes, `group_concat("#value" IS TRUE, '')`, func(first int, rows *sql.Rows) error {
		var marks string
		err := rows.Scan(&marks)
		for k, mark := range marks {
			passes[first+k] = mark == '1'
		}
		return err
	})
}

func scanRows(ctx context.Context, query *sql.Stmt, first int, scan scanner) error {
	rows, err := query.QueryContext(ctx)
	if err != nil {
		return err
	}
	defer rows.Close()
	for ; err == nil && rows.Next(); first++ {
		err = scan(first, rows)
	}
	return errors.Join(err, rows.Err())
}

func (e *expression) arguments(nodes []int) []any {
	values := make([]any, 0, len(nodes)*len(e.columns))
	for _, i := range nodes {
		for _, column := range e.columns {
			switch v := column.value(i); v.Kind {
			case table.KindMissing:
				values = append(values, nil)
			case table.KindText:
				values = append(values, norm.NFC.String(v.Text))
			default:
				values = append(values, v.Number)
			}
		}
	}
	return values
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
