package workbook_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"blockfit/workspace/formats"
	"blockfit/workspace/formats/formattest"
)

func TestWorkbook(t *testing.T) {
	t.Chdir(t.TempDir())
	book := excelize.NewFile()
	sheets := map[string][][]any{
		"Sheet1": {{"Read me first"}},
		"Ties":   {{"Survey, 2024"}, {}, {nil, "From", "To", "Weight"}, {nil, 501, "#b", 1234.5678}, {}, {nil, "#b", "007", 2}},
		"Bad":    {{"from", "to", "weight"}, {}, {"a", "b"}},
		"Nodes":  {{"id", "on", "age"}, {501, true, 30}, {"007", false}},
		"Grid":   {{nil, "a", "b"}, {"a", nil, 2}, {"b", 2}},
	}
	var errs []error
	for name, rows := range sheets {
		_, err := book.NewSheet(name)
		errs = append(errs, err)
		for r, row := range rows {
			errs = append(errs, book.SetSheetRow(name, fmt.Sprint("A", r+1), &row))
		}
	}
	padded, paddedErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")})
	rounded, roundedErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("#,##0")})
	errs = append(errs, paddedErr, roundedErr, book.SetCellStyle("Ties", "B4", "B4", padded),
		book.SetCellStyle("Nodes", "A2", "A2", padded),
		book.SetCellStyle("Ties", "D4", "D4", rounded), book.SaveAs("f.xlsx"))
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	for _, c := range []formattest.Case{
		{Flags: "--sheet ties --nodes f.xlsx", Want: "#b-00501=1234.5678 #b-007=2; age: 00501=30; on: 00501=true 007=false"},
		{Flags: "--sheet Grid --format matrix", Want: "a-b=2"},
		{Flags: "--sheet Bad", Want: "!f.xlsx:3 ... weight"},
		{Flags: "--sheet Tees", Want: "!did you mean \"Ties\""},
		{Want: "!--sheet"},
	} {
		imported, err := formats.Read(t.Context(), "f.xlsx", formattest.ParseFlags(t, strings.Fields(c.Flags)))
		c.Check(t, imported, err)
	}
}

// handwrittenSheet has what other writers do: no references, runs of rich text, a phonetic hint, a formula and Excel's 17
// digits.
const handwrittenSheet = `<sheetData><row><c t="s"><v>0</v></c><c t="str"><v>to</v></c></row>
<row r="3"><c r="A3"><f>1+0.1</f><v>1.1000000000000001</v></c>
<c t="inlineStr"><is><r><t>a_x005F_x0041_</t></r><r><t xml:space="preserve"> b</t></r><rPh><t>c</t></rPh></is></c></row>
</sheetData>`

// workbookWith returns a workbook with one sheet, which has this XML inside its root.
func workbookWith(t *testing.T, sheet string) string {
	t.Helper()
	const types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const main = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	link := func(kind, target string) string {
		return fmt.Sprintf(`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`+
			`<Relationship Id="1" Type="%s/%s" Target=%q/></Relationships>`, types, kind, target)
	}
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"_rels/.rels", link("officeDocument", "xl/workbook.xml")},
		{"xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/one.xml")},
		{"xl/workbook.xml", `<workbook ` + main + ` xmlns:r="` + types + `"><sheets>` +
			`<sheet name="One" sheetId="1" r:id="1"/></sheets></workbook>`},
		{"xl/sharedStrings.xml", "<sst " + main + "><si><t>from</t></si></sst>"},
		{"xl/worksheets/one.xml", "<worksheet " + main + ">" + sheet + "</worksheet>"},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part[0]})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, part[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// edgeTo is a sheet with one edge, from 1 to this cell.
func edgeTo(cell string) string {
	return `<sheetData><row><c t="s"><v>0</v></c><c t="str"><v>to</v></c></row><row><c><v>1</v></c>` + cell + `</row></sheetData>`
}

var sheetCases = []formattest.Case{
	{Name: "another writer's", Text: handwrittenSheet, Want: "1.1-a_x0041_ b"},
	{Name: "cut short", Text: strings.TrimSuffix(handwrittenSheet, "</sheetData>"), Want: "!cannot be read"},
	{Name: "absent text", Text: edgeTo(`<c t="s"><v>9</v></c>`), Want: "!cannot be read"},
	{Name: "a surrogate pair", Text: edgeTo(`<c t="inlineStr"><is><t>a_xD83D__xDE00_</t></is></c>`), Want: "1-a😀"},
	{Name: "an escape in a result", Text: edgeTo(`<c t="str"><f>C1</f><v>a_x0042_</v></c>`), Want: "1-aB"},
	{Name: "an empty result", Text: edgeTo(`<c t="str"><f>""</f><v></v></c>`), Want: "1", Warning: "nobody"},
	{Name: "a distant style", Text: edgeTo(`<c><v>2</v></c><c r="XFD2" s="1"/>`), Want: "1-2"},
	{Name: "no result", Text: edgeTo(`<c><f>A2</f></c>`), Want: "!f.xlsx:2 ... formula"},
	{Name: "a result of 0", Text: edgeTo(`<c><f>A2-1</f><v>0</v></c>`), Want: "0-1"},
	{Name: "an error", Text: edgeTo(`<c t="e"><v>#REF!</v></c>`), Want: "!f.xlsx:2 ... #REF!"},
	{Name: "an ISO date", Text: edgeTo(`<c t="d"><v>2024-05-01T00:00:00</v></c>`), Want: "1-2024-05-01"},
	{Name: "a merged header", Text: edgeTo(`<c><v>2</v></c>`) + `<mergeCells><mergeCell ref="C1:D2"/></mergeCells>`, Want: "1-2"},
}

func TestSheets(t *testing.T) {
	cases := slices.Clone(sheetCases)
	for k := range cases {
		cases[k].Text = workbookWith(t, cases[k].Text)
	}
	whole := cases[0].Text
	cases = append(cases,
		formattest.Case{Name: "a file cut short", Text: whole[:len(whole)/2], Want: "!cut short"},
		formattest.Case{Name: "a changed byte", Text: strings.Replace(whole, "1.1000", "1.2000", 1), Want: "!checksum"})
	formattest.Suite{File: "f.xlsx", Cases: cases}.Run(t)
}

func TestWorkbooksAsPeopleLeaveThem(t *testing.T) {
	day := time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)
	set := func(sheet, cell string, value any) func(*excelize.File) error {
		return func(book *excelize.File) error { return book.SetCellValue(sheet, cell, value) }
	}
	for _, c := range []struct {
		formattest.Case
		edit func(*excelize.File) error
	}{
		{formattest.Case{Name: "a date for a weight", Want: "!f.xlsx:2 ... date"}, set("edges", "C2", day)},
		{formattest.Case{Name: "a date among numbers", Want: "!f.xlsx:3 ... date"}, set("nodes", "B3", day)},
		{formattest.Case{Name: "a comma beside a number", Want: "a-b=1.125 b-c=2.5; x: a=1 b=2"}, set("edges", "C3", "2,5")},
		{
			formattest.Case{Name: "dates", Want: "a-b=1.125 b-c=2; x: a='2024-05-01' b='2024-05-01 09:30:00'"},
			func(book *excelize.File) error {
				return book.SetSheetCol("nodes", "B2", &[]any{day, day.Add(570 * time.Minute)})
			},
		},
		{
			formattest.Case{
				Name: "times", Want: "a-b b-c; x: a=1 b=2", Events: "a,b,2024-05-01 00:00:00 b,c,2024-05-01 09:30:00",
			},
			func(book *excelize.File) error {
				return book.SetSheetCol("edges", "C1", &[]any{"Date", day, day.Add(570 * time.Minute)})
			},
		},
		{
			formattest.Case{Name: "a placeholder", Want: "!f.xlsx:2 ... formula"},
			func(book *excelize.File) error {
				calculate := &excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}
				return errors.Join(book.SetCellInt("edges", "C2", 0), book.SetCellFormula("edges", "C2", "1+1"),
					book.SetCalcProps(calculate))
			},
		},
		{
			formattest.Case{Name: "numbers in a column formatted for dates", Want: "a-b=1.125 b-c=2; x: a=1 b=2"},
			func(book *excelize.File) error {
				dates, err := book.NewStyle(&excelize.Style{NumFmt: 14})
				return errors.Join(err, book.SetColStyle("edges", "C", dates), book.SetCellStyle("edges", "C2", "C3", 0))
			},
		},
		{
			formattest.Case{Name: "merged sources", Want: "a-b=1.125 a-c=2; x: a=1 b=2"},
			func(book *excelize.File) error { return book.MergeCell("edges", "A2", "A3") },
		},
		{
			formattest.Case{Name: "a hidden sheet", Want: "a-b=1.125 b-c=2", Warning: "hidden"},
			func(book *excelize.File) error { return book.SetSheetVisible("nodes", false) },
		},
		{
			formattest.Case{Name: "a hidden row", Want: "a-b=1.125 b-c=2; x: a=1 b=2", Warning: "hides"},
			func(book *excelize.File) error { return book.SetRowVisible("edges", 3, false) },
		},
	} {
		t.Run(c.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			book := excelize.NewFile()
			_, err := book.NewSheet("nodes")
			err = errors.Join(err, book.SetSheetName("Sheet1", "edges"),
				book.SetSheetRow("edges", "A1", &[]any{"from", "to", "weight"}),
				book.SetSheetRow("edges", "A2", &[]any{"a", "b", 1.125}),
				book.SetSheetRow("edges", "A3", &[]any{"b", "c", 2}),
				book.SetSheetCol("nodes", "A1", &[]any{"id", "a", "b"}),
				book.SetSheetCol("nodes", "B1", &[]any{"x", 1, 2}),
				c.edit(book), book.SaveAs("f.xlsx"))
			if err != nil {
				t.Fatal(err)
			}
			imported, err := formats.Read(t.Context(), "f.xlsx", formats.Options{})
			c.Check(t, imported, err)
		})
	}
}

var sheetSuite = formattest.Suite{Format: "xlsx", Cases: sheetCases, Wrap: workbookWith}

func TestSheetDamaged(t *testing.T) { sheetSuite.RunDamaged(t) }
func FuzzSheet(f *testing.F)        { sheetSuite.Fuzz(f) }
