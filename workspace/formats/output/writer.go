// Package output holds what the writers of all formats share: a buffer that keeps the first error, and the typing of
// columns.
package output

import (
	"bufio"
	"io"
	"iter"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/workspace/formats/text"
)

// A Writer keeps its first error until it is flushed, so the formats need not check each write.
type Writer struct {
	*bufio.Writer
	Verbatim bool // cells that a spreadsheet would run stay as they are
	Notices  analysis.Warnings
	Progress *analysis.Progress // counts the rows that are written
	Refusal  error              // the first value that the format cannot hold
}

// NewWriter returns a writer to out.
func NewWriter(out io.Writer) *Writer {
	return &Writer{Writer: bufio.NewWriterSize(out, text.BufferBytes)}
}

// Finish flushes the writer, unless err or a refusal ended the writing, and returns its warnings.
func (w *Writer) Finish(err error) (analysis.Warnings, error) {
	switch {
	case err != nil:
		return nil, err
	case w.Refusal != nil:
		return nil, w.Refusal
	}
	return w.Notices, w.Flush()
}

// Put writes the texts one after another.
func (w *Writer) Put(texts ...string) {
	for _, text := range texts {
		_, _ = w.WriteString(text)
	}
}

// failed lets a long loop stop early.
func (w *Writer) failed() bool {
	_, err := w.Write(nil)
	return err != nil || w.Refusal != nil
}

// Rows yields the rows of a table until a write fails.
func (w *Writer) Rows(t table.Table) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := range t.Rows {
			if w.failed() || !yield(row) {
				return
			}
			w.Progress.Add(1)
		}
	}
}
