package bundle

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/models"
	"blockfit/workspace/where"
)

// A codebookRow describes one column of one file.
type codebookRow struct{ file, about, column, kind, meaning string }

func codebookTable(rows []codebookRow) table.Table {
	return table.Of(rows, []string{"file", "about", "column", "type", "meaning"}, func(r codebookRow) []table.Value {
		return []table.Value{
			table.Text(r.file), table.Text(r.about), table.Text(r.column), table.Text(r.kind), table.Text(r.meaning),
		}
	})
}

// typeOf names the narrowest type that holds every cell of a column.
func typeOf(column table.Column, rows int) string {
	kind := table.KindMissing
	for row := range rows {
		switch cell := column.Cell(row).Kind; {
		case cell == table.KindMissing || cell == kind:
		case kind == table.KindMissing:
			kind = cell
		case min(kind, cell) == table.KindInteger && max(kind, cell) == table.KindNumber:
			kind = table.KindNumber
		default:
			kind = table.KindText
		}
	}
	return cmp.Or(kind, table.KindText).String()
}

var edgeColumns = map[string]string{
	"source": "The id of one end, which sends an arc",
	"target": "The id of the other end",
	"weight": "The edge's weight",
	"type":   "Whether the edge is directed",
}

var eventColumns = map[string]string{
	"time":       "When the event took place",
	"local_time": "The same, as a date",
	"layer":      "The event's layer or wave",
	"weight":     "The event's weight",
}

// meaningOfAttribute describes a column of a node table by its values, and by the rules that made it.
func meaningOfAttribute(net *network.Network, column string, rules []string) string {
	attribute, err := net.Attribute(column)
	if err != nil {
		return "The node's id"
	}
	if net.TwoMode() && column == network.ModeAttribute {
		return "The node's mode, 1 or 2; every edge joins the two"
	}
	const mostListed = 12
	levels := attribute.Levels
	meaning := fmt.Sprintf("An attribute with %s", analysis.Count(len(levels), "distinct value"))
	if len(levels) > mostListed && attribute.Kind == table.KindNumber {
		meaning += fmt.Sprintf(", from %s to %s", levels[0], levels[len(levels)-1])
	} else if 0 < len(levels) && len(levels) <= mostListed {
		var spelled []string
		for _, level := range levels {
			spelled = append(spelled, level.String())
		}
		meaning += ": " + strings.Join(spelled, "; ")
	}
	for _, rule := range rules {
		if assignment, err := where.ParseAssignment(rule); err == nil && strings.EqualFold(assignment.Name, column) {
			meaning += ". Recoded by the rule " + rule
		}
	}
	return meaning
}

// glossaryText has a line "KIND TABLE: what it holds" for each table of a result, and below it a line "\tPATTERN: meaning" for
// each column. A pattern is a regular expression for the column's whole name, and the first that matches counts.
//
//go:embed glossary.txt
var glossaryText string

// glossaryEntry returns what a table holds, and the lines on its columns.
func glossaryEntry(kind models.Kind, name string) (about string, columns []string) {
	key := kind.Name
	if kind.Comparison {
		key = "compare-" + key
	}
	for entry := range strings.SplitSeq(strings.ReplaceAll(glossaryText, "\r", ""), "\n\n") {
		lines := strings.Split(strings.TrimSpace(entry), "\n\t")
		heading, about, _ := strings.Cut(lines[0], ": ")
		if heading != key+" "+name && heading != "any "+name {
			continue
		}
		if other, shared := strings.CutPrefix(lines[len(lines)-1], "the columns of "); shared {
			_, columns = glossaryEntry(kind, other)
			return about, columns
		}
		return about, lines[1:]
	}
	return "", nil
}

func aboutTable(kind models.Kind, name string) string {
	about, _ := glossaryEntry(kind, name)
	return about
}

func meaningOf(kind models.Kind, name, column string) string {
	_, lines := glossaryEntry(kind, name)
	for _, line := range lines {
		pattern, meaning, _ := strings.Cut(line, ": ")
		if regexp.MustCompile("^(?s:" + pattern + ")$").MatchString(column) {
			return meaning
		}
	}
	return ""
}
