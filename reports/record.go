package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"blockfit/analysis"
	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// A Record is what the log says of a version of a network, a run or a comparison. It has no place for a user or a host, and
// its texts are shown as they are, so they must hold no folder.
type Record struct {
	ID, Command string
	Blockfit    string
	Time        time.Time
	Options     string  // as resolved, in JSON
	Seed        *uint64 // of a run
	Data        []Data
	Slices      []Slice  // the rules of the slices among the data, and behind them
	BuiltOn     []string // the ids of runs
	Caveats     []string // retractions and changes, since then, of what it read
	Sources     []Source
	Notes       []Note
}

// Data names a version of a network by its content.
type Data struct{ Network, Version, Hash, AttributesHash string }

// A Slice is a network with which edges of another it is made of, in words.
type Slice struct{ Network, Holds string }

func (s Slice) spans() []document.Span {
	holds := strings.Join(strings.Fields(s.Holds), " ")
	return []document.Span{document.Plain("Slice: " + s.Network + " is made of " + holds + ".")}
}

// A Source is a file that was imported.
type Source struct{ File, SHA256 string }

// A Note is a remark, or the reason for a retraction.
type Note struct {
	Text     string
	Time     time.Time
	Retracts bool
}

// Times are in UTC, so that a report has the same bytes wherever it is made.
func spellDay(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func spellMinute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

func (n Note) spans(lead document.Span) []document.Span {
	text := strings.Join(strings.Fields(n.Text), " ")
	return []document.Span{lead, document.Plain(fmt.Sprintf(" %s (%s)", text, spellDay(n.Time)))}
}

// retraction warns that the run was retracted, if it was.
func (r Record) retraction(s *document.Section) {
	for _, note := range r.Notes {
		if note.Retracts {
			s.Warning(fmt.Sprintf("this run was retracted on %s: %s", spellDay(note.Time), note.Text))
		}
	}
}

// remarks writes the notes.
func (r Record) remarks(s *document.Section) {
	for _, note := range r.Notes {
		if !note.Retracts {
			s.Paragraph(note.spans(document.Strong("Note."))...)
		}
	}
}

// provenance writes what made a result, from what, and how to compute it again.
func (r Record) provenance(s *document.Section) {
	plain, code := document.Plain, document.Code
	when := fmt.Sprintf(" at %s, with blockfit %s:", spellMinute(r.Time), r.Blockfit)
	s.Paragraph(plain("Recorded as "), code(r.ID), plain(when))
	s.Code(canvas.Printable(r.Command))
	items := slices.Concat(r.dataItems(), seq.Map(r.Sources, Source.spans))
	if len(r.BuiltOn) > 0 {
		items = append(items, listed("Built on the "+analysis.Plural(len(r.BuiltOn), "run")+" ", r.BuiltOn, "."))
	}
	// Only a comparison by hidden dyads has options of its own.
	if r.Seed != nil || r.settings()["kind"] == "holdout" {
		items = append(items, []document.Span{plain("Options, with the defaults filled in: " + r.optionsInWords() + ".")})
	}
	items = append(items, []document.Span{plain("To compute it again: "), code(r.recompute())})
	s.Items(items...)
}

// dataItems name the networks by their hashes, and give the rules of slices. A series of them is named by its versions.
func (r Record) dataItems() (items [][]document.Span) {
	const mostInFull, mostSlices = 3, 5
	plain, code := document.Plain, document.Code
	if len(r.Data) > mostInFull {
		lead := fmt.Sprintf("Data: %s, in the versions ", document.Count(len(r.Data), "network"))
		versions := seq.Map(r.Data, func(data Data) string { return data.Version })
		hashes := []document.Span{code("blockfit networks VERSION"), plain(" gives the hashes.")}
		items = append(items, append(listed(lead, versions, ". "), hashes...))
	} else {
		items = seq.Map(r.Data, func(data Data) []document.Span {
			return []document.Span{
				plain("Data: " + data.Network + ", version "), code(data.Version), plain(", with the hash "), code(data.Hash),
				plain("; its attributes have the hash "), code(data.AttributesHash), plain("."),
			}
		})
	}
	items = append(items, seq.Map(r.Slices[:min(len(r.Slices), mostSlices)], Slice.spans)...)
	if more := len(r.Slices) - mostSlices; more > 0 {
		lead := fmt.Sprintf("For the rule of %s, run ", document.Count(more, "more slice"))
		items = append(items, []document.Span{plain(lead), code("blockfit networks NAME"), plain(".")})
	}
	return items
}

// listed writes ids between two texts.
func listed(before string, ids []string, after string) (spans []document.Span) {
	for _, id := range ids {
		spans = append(spans, document.Plain(before), document.Code(id))
		before = ", "
	}
	return append(spans, document.Plain(after))
}

func (r Record) recompute() string { return "blockfit replay " + r.ID }

func (source Source) spans() []document.Span {
	return []document.Span{
		document.Plain("Source: " + source.File + ", with the SHA-256 "), document.Code(source.SHA256), document.Plain("."),
	}
}

// auditStatement names the last entry of the log that a document draws on.
func auditStatement(s *document.Section, head string) {
	s.Textf("This report covers the workspace’s log up to the entry whose hash follows. " +
		"The command confirms that the entry is in the chain, and that nothing stored has been altered.")
	s.Code("blockfit verify --head " + head)
}
