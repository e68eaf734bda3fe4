// Package terminal prints what the commands have to say: text, tables, documents, JSON and progress. Results go to standard
// output and all else to standard error. Users' text never commands the terminal.
package terminal

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"blockfit/analysis"
)

// A Terminal is the two output streams of a command.
type Terminal struct {
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Spelling       analysis.Spelling // of the options that a notice names

	JSON  bool // print each result as one JSON value
	Quiet bool // print no progress, notices or hints

	// Progress is the counter that the progress bar shows.
	Progress analysis.Progress

	mutex        sync.Mutex // guards standard error and stopProgress
	stopProgress func()
	forecast     forecast
	err          error
}

// Err returns the first failure to print a result, such as a full disk.
func (t *Terminal) Err() error { return t.err }

// Emit prints a command's result: the value as JSON if that was asked for, and otherwise whatever show prints.
func (t *Terminal) Emit(value any, show func()) error {
	if !t.JSON {
		show()
		return nil
	}
	return newEncoder(t.Raw()).Encode(value)
}

// EmitList is [Terminal.Emit] for a list that may be long, whose JSON is written an item at a time.
func EmitList[T any](t *Terminal, items []T, show func()) error {
	if !t.JSON {
		show()
		return nil
	}
	out := bufio.NewWriterSize(t.Raw(), 1<<16) // keeps its first error for Flush
	encoder := newEncoder(out)
	fmt.Fprint(out, "[")
	for k := range items {
		if k > 0 {
			fmt.Fprint(out, ",")
		}
		if err := encoder.Encode(&items[k]); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "]")
	return out.Flush()
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Raw returns standard output with the progress bar out of the way, for data that must not be altered.
func (t *Terminal) Raw() io.Writer {
	t.EndProgress()
	return t.Stdout
}

// OnScreen reports whether standard output is a terminal, and not a file or a pipe.
func (t *Terminal) OnScreen() bool { return width(t.Stdout) > 0 }

// write prints text that is already harmless.
func (t *Terminal) write(text string) {
	_, err := io.WriteString(t.Raw(), text)
	t.err = cmp.Or(t.err, err)
}

// Print prints text without wrapping it or ending its line.
func (t *Terminal) Print(text string) { t.write(harmless(text)) }

// Printf prints a paragraph of the result, wrapped to the terminal.
func (t *Terminal) Printf(format string, args ...any) {
	t.write(wrap(harmless(fmt.Sprintf(format, args...)), width(t.Stdout)) + "\n")
}

// Title prints one line in bold.
func (t *Terminal) Title(text string) { t.write(t.styled(t.Stdout, bold, OneLine(text)) + "\n") }

// Highlighted prints one line whose start stands out, as a hash does in a log.
func (t *Terminal) Highlighted(start, rest string) {
	t.write(t.styled(t.Stdout, yellow, OneLine(start)) + OneLine(rest) + "\n")
}

// Warn prints warnings, even when quiet.
func (t *Terminal) Warn(warnings ...string) {
	for _, warning := range warnings {
		t.tell(yellow, "warning: ", warning)
	}
}

// Noticef says what the command did besides its result.
func (t *Terminal) Noticef(format string, args ...any) {
	if !t.Quiet {
		t.tell(plain, "", fmt.Sprintf(format, args...))
	}
}

// Suggest names the likely next command. It is never wrapped, so that it can be copied.
func (t *Terminal) Suggest(command string) {
	if !t.Quiet && !t.JSON {
		t.tellAsIs(faint, "next: ", harmless(command))
	}
}

// Fail says why the command ended, after a lead such as "error: ".
func (t *Terminal) Fail(lead, message string) { t.tell(red, lead, message) }

// tell prints a message on standard error, after a lead in the given style, wrapped to the terminal.
func (t *Terminal) tell(s style, lead, message string) {
	t.tellAsIs(s, lead, wrap(lead+harmless(message), width(t.Stderr))[len(lead):])
}

// tellAsIs is tell for a message that is already harmless, and must not be broken.
func (t *Terminal) tellAsIs(s style, lead, message string) {
	paused := t.EndProgress()
	t.mutex.Lock()
	fmt.Fprintln(t.Stderr, t.styled(t.Stderr, s, lead)+message)
	t.mutex.Unlock()
	if paused {
		t.StartProgress()
	}
}

// A style is the parameter of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	yellow style = "33"
)

func (t *Terminal) styled(stream io.Writer, s style, text string) string {
	if s == plain || t.Getenv("NO_COLOR") != "" || !t.isInteractive(stream) {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t *Terminal) isInteractive(stream io.Writer) bool {
	return width(stream) > 0 && t.Getenv("TERM") != "dumb"
}

// width returns the columns of a terminal, and 0 for a file or a pipe.
func width(stream io.Writer) int {
	if file, ok := stream.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			return columns
		}
	}
	return 0
}
