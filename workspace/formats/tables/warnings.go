package tables

import "blockfit/analysis"

// The codes of this package's warnings.
const (
	HeaderGuessed    analysis.Code = "header_guessed"     // the first row could have been a header
	SheetGuessed     analysis.Code = "sheet_guessed"      // the workbook has other sheets
	SheetsHidden     analysis.Code = "sheets_hidden"      // it has hidden sheets
	DatesAmongValues analysis.Code = "dates_among_values" // a spreadsheet may have turned some cells into dates
	NoNomination     analysis.Code = "no_nomination"      // some cells of targets name nobody
	DoubtfulNominee  analysis.Code = "doubtful_nominee"   // a target such as 0 may be a code for nobody
	ListKeptWhole    analysis.Code = "list_kept_whole"    // a target may list several nodes
	TimesGuessed     analysis.Code = "times_guessed"      // another column could have held the times
	TotalKept        analysis.Code = "total_kept"         // a node is labelled like a total
	ModesGuessed     analysis.Code = "modes_guessed"      // a matrix read as two modes may have one
	TargetsIgnored   analysis.Code = "targets_ignored"    // further columns may hold targets
	RowsMissing      analysis.Code = "rows_missing"       // the file has fewer rows than it declares
	LabelsMatched    analysis.Code = "labels_matched"     // the columns of a matrix are not labelled exactly as its rows
	NeedsUnicodeTeX  analysis.Code = "needs_unicode_tex"  // pdfLaTeX cannot set some characters
	FormulasEscaped  analysis.Code = "formulas_escaped"   // a spreadsheet would have run some cells
)
