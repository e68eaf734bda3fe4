package text

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"blockfit/analysis"
)

// A lineError is a fault on one line of the file being read. Line 0 stands for the whole file.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return e.err.Error() }
func (e *lineError) Unwrap() error { return e.err }

// AtLine places an error on a line.
func AtLine(line int, err error) error { return &lineError{line, err} }

// HasLine reports whether an error has been placed on a line.
func HasLine(err error) bool {
	_, ok := errors.AsType[*lineError](err)
	return ok
}

// LineOf returns the line that an error has been placed on, or 0.
func LineOf(err error) int {
	if at, ok := errors.AsType[*lineError](err); ok {
		return at.line
	}
	return 0
}

// ErrorAt formats an error on a line, as [analysis.Errorf] does.
func ErrorAt(line int, format string, args ...any) error {
	return &lineError{line, analysis.Errorf(format, args...)}
}

// InFile turns a reader's error into an input error that starts with the file and the line.
func InFile(name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if line := LineOf(err); line > 0 {
		name += ":" + strconv.Itoa(line)
	}
	return analysis.InputErrorf("%s: %w", name, err)
}

// Quote spells text from a file for a message: escaped, and cut short if long.
func Quote[T string | []byte](text T) string {
	const shown = 60
	if len(text) > shown {
		return strconv.Quote(strings.ToValidUTF8(string(text[:shown]), "") + "…")
	}
	return strconv.Quote(string(text))
}

// QuoteList spells the first few of names for a message.
func QuoteList[T string | []byte](names []T) string {
	var quoted []string
	for _, name := range names[:min(len(names), analysis.MostListed)] {
		quoted = append(quoted, Quote(name))
	}
	return analysis.ListFirst(quoted, len(names))
}
