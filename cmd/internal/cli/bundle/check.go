package bundle

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/project"
	"blockfit/workspace/project/difference"
)

// A namedTable is one table of a result.
type namedTable struct {
	name string
	table.Table
}

// tablesOf returns every table that a run has, after one of its single numbers.
func tablesOf(ctx context.Context, p *project.Project, record workspace.Run) ([]namedTable, error) {
	record, err := p.Run(ctx, record.ID) // with its figures
	if err != nil {
		return nil, err
	}
	run, err := p.Read(ctx, record)
	if err != nil {
		return nil, err
	}
	var tables []namedTable
	if names := record.FigureNames(); len(names) > 0 {
		tables = append(tables, namedTable{"numbers", table.Of(names, []string{"name", "value"}, func(name string) []table.Value {
			return []table.Value{table.Text(name), table.Number(record.Figure(name))}
		})})
	}
	for _, offered := range run.Model.Tables() {
		t, err := offered.Make(ctx, run.Inputs)
		if _, lacking := errors.AsType[*analysis.InputError](err); lacking { // such as the draws of a fit without MCMC
			continue
		} else if err != nil {
			return nil, err
		}
		tables = append(tables, namedTable{offered.Name, t})
	}
	return tables, nil
}

// runCheck compares the tables of a run with those in a folder.
func runCheck(ctx context.Context, a *app.App, p *project.Project, dir, ref string) error {
	run, err := p.FindResult(ctx, ref)
	if err != nil {
		return err
	}
	tables, err := tablesOf(ctx, p, run)
	if err != nil {
		return err
	}
	provenance, err := p.Provenance(ctx, run.ID)
	if err != nil {
		return err
	}
	c := checker{Differences: []string{}, runNames: project.InputNames(project.Operands(provenance.Inputs))}
	for _, t := range tables {
		if err := c.compare(filepath.Join(dir, t.name+".csv"), t.Table); err != nil {
			return err
		}
	}
	err = a.Out.Emit(c, func() {
		if c.Count == 0 {
			a.Out.Printf("%s: all %s agree", ref, document.Count(c.Cells, "cell"))
		} else {
			a.Out.Printf("%s differs in %s:\n  %s", ref, document.Count(c.Count, "place"), strings.Join(c.Differences, "\n  "))
		}
	})
	if err == nil && c.Count > 0 {
		return app.ErrDifferent
	}
	return err
}

// A checker compares tables with files, cell by cell.
type checker struct {
	Cells       int      `json:"cells"`
	Count       int      `json:"count"`
	Differences []string `json:"differences"` // the first few
	runNames    []string // of the runs that the rebuilt one reads
}

func (c *checker) differ(format string, args ...any) {
	const listed = 10
	c.Count++
	if c.Count <= listed {
		c.Differences = append(c.Differences, fmt.Sprintf(format, args...))
	}
}

func (c *checker) compare(path string, t table.Table) error {
	var written bytes.Buffer
	if err := writeCSV(&written, t); err != nil {
		return err
	}
	rebuilt, err := csv.NewReader(&written).ReadAll()
	if err != nil {
		return err
	}
	bundled, err := readCSV(path)
	switch {
	case err != nil:
		c.differ("%v", err)
	case len(bundled) != len(rebuilt) || len(bundled[0]) != len(rebuilt[0]):
		c.differ("%s does not have the %d lines of %d cells that are rebuilt", path, len(rebuilt), len(rebuilt[0]))
	default:
		for row := range rebuilt {
			for column, cell := range rebuilt[row] {
				c.Cells++
				if !c.agree(bundled[row][column], cell) {
					c.differ("%s, line %d: %s is %q, and is rebuilt as %q",
						path, row+1, rebuilt[0][column], bundled[row][column], cell)
				}
			}
		}
	}
	return nil
}

func readCSV(path string) ([][]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

var runID = regexp.MustCompile(`\b[0-9a-f]{12}\b`)

// agree allows numbers the tolerance of a replay. It allows text to differ only in how it names a run, since a rebuilt run
// has a new id, and may have its old id as its label.
func (c *checker) agree(bundled, rebuilt string) bool {
	if bundled == rebuilt {
		return true
	}
	x, errX := strconv.ParseFloat(bundled, 64)
	y, errY := strconv.ParseFloat(rebuilt, 64)
	if errX == nil && errY == nil {
		return difference.NumbersAgree(x, y)
	}
	return runID.MatchString(bundled+" "+rebuilt) && c.anonymous(bundled) == c.anonymous(rebuilt)
}

func (c *checker) anonymous(text string) string {
	text = runID.ReplaceAllString(text, "\x00")
	for _, name := range c.runNames {
		text = strings.ReplaceAll(text, name, "\x00")
	}
	return text
}
