// Package tables reads edge tables, node tables and adjacency matrices from text or a workbook, and writes a table as CSV
// (RFC 4180), TSV, JSON (RFC 8259) or LaTeX.
package tables

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace/formats/input"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/sheet"
	"blockfit/workspace/formats/text"
	"blockfit/workspace/formats/workbook"
)

// Options are the user's choices for a table. Columns are given by name, or by number from 1.
type Options struct {
	Encoding, Sheet, Header, Separator, Decimal string

	Source, Target, Weight string // the columns of an edge table; Target may list several, with commas
	Time, Layer            string // Time may list a date and a time of day
	TargetSeparator        string // between several names in one cell of targets

	Listed []string // words such as NA that are targets, because the node table has them as ids

	ID      string   // the column of ids in a node table
	Columns []string // names for the columns of a node table
}

// A Source is a file that may hold a table: text or, if Text is nil, a workbook.
type Source struct {
	Text         *text.Reader
	HasNodeSheet bool // the sheet "edges" was read by default, and another is called "nodes"

	Lists  []List   // the targets of an edge table that may each list several nodes
	Nobody []string // those that were read as naming nobody

	file    *input.File
	options Options
}

// Open decodes a file unless it is an XLSX workbook.
func Open(in *input.File, options Options) (source *Source, err error) {
	_, extension := input.SplitName(in.Name)
	isZip := in.StartsWith("PK\x03\x04")
	switch {
	case in.StartsWith("\xd0\xcf\x11\xe0"):
		return nil, errors.New("this is an old or password-protected Excel file; save it as .xlsx without a password, or as CSV")
	case in.StartsWith("BZh") && extension == ".bz2", in.StartsWith("\xfd7zXZ"), isZip && extension == ".zip":
		return nil, errors.New("only gzip and zstd are decompressed; unpack this file first")
	case isZip:
		return &Source{file: in, options: options}, nil
	case options.Sheet != "":
		return nil, errors.New("this is not an XLSX workbook, so it has no sheet to pick")
	}
	source = &Source{file: in, options: options}
	source.Text, err = text.Decode(in.Reader, options.Encoding)
	return source, err
}

// read hands the table to visit. usualSheet is the name of the sheet to read if the user has chosen none.
func (source *Source) read(
	usualSheet string, isHeader func([][]byte) bool, warn *analysis.Warnings, visit func(*sheet.Sheet) error,
) error {
	readRows := func(rows sheet.RowReader, separator byte) error {
		s, err := sheet.New(rows, separator, isHeader, warn)
		if err != nil {
			return err
		}
		return visit(s)
	}
	if source.Text == nil {
		return source.readWorkbook(usualSheet, warn, func(rows sheet.RowReader) error { return readRows(rows, 0) })
	}
	separator, given := sheet.Separators[source.options.Separator]
	if !given {
		separator = sheet.DetectSeparator(source.Text.Head(), isHeader)
	}
	return source.Text.Cause(readRows(sheet.NewDelimitedReader(source.Text, separator), separator))
}

// readWorkbook hands the rows of the chosen sheet to read.
func (source *Source) readWorkbook(usualSheet string, warn *analysis.Warnings, read func(sheet.RowReader) error) error {
	book, err := workbook.Open(source.file)
	if err != nil {
		return err
	}
	chosen, guessed, err := source.chooseSheet(book, usualSheet)
	if err != nil {
		return err
	}
	byDefault := source.options.Sheet == "" && !guessed && usualSheet == "edges"
	source.HasNodeSheet = byDefault && indexOfName(book.Visible, "nodes") >= 0
	rows, err := book.Rows(source.file.Context(), chosen)
	if err == nil {
		err = read(rows)
		rows.Warn(warn)
	}
	if source.options.Sheet == "" && len(book.Hidden) > 0 && usualSheet == "edges" {
		warn.Addf(SheetsHidden, "passed over the hidden sheets (%s), which are read only when named", text.QuoteList(book.Hidden))
	}
	if guessed {
		hint := analysis.Messagef("read the first of the sheets %s; %s picks another",
			text.QuoteList(book.Visible), option.Sheet)
		if err != nil {
			return analysis.Errorf("%w (%s)", err, hint)
		}
		warn.Addf(SheetGuessed, "%s", hint)
	}
	return err
}

func indexOfName(names []string, wanted string) int {
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
}

// chooseSheet takes the sheet that the user gave, else the one with the usual name, else the first. A hidden sheet has no
// number, and is read only if the user names it.
func (source *Source) chooseSheet(book *workbook.Workbook, usualSheet string) (name string, guessed bool, err error) {
	wanted, names := cmp.Or(source.options.Sheet, usualSheet), book.Visible
	if source.options.Sheet != "" {
		names = slices.Concat(book.Visible, book.Hidden)
	}
	if k := indexOfName(names, wanted); k >= 0 {
		return names[k], false, nil
	}
	if number, err := strconv.Atoi(source.options.Sheet); err == nil && number >= 1 && number <= len(book.Visible) {
		return names[number-1], false, nil
	}
	if source.options.Sheet != "" || len(names) == 0 {
		return "", false, analysis.UnknownName("sheet", wanted, slices.Concat(book.Visible, book.Hidden))
	}
	return names[0], len(names) > 1, nil
}
