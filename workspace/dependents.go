package workspace

// What a purge takes with it. Most of that is found through the inputs of entries. The rest is found in command lines, which
// are all that format 1 kept of where a replay took its options from.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// dependentEntries selects the entries of the ids in a JSON array, and of all that has them as inputs, at any remove.
const dependentEntries = `
	WITH RECURSIVE dependent (id) AS (
		SELECT value FROM json_each(?) UNION
		SELECT e.id FROM dependent CROSS JOIN inputs i USING (id) CROSS JOIN events e ON e.entry = i.entry)
	SELECT entry FROM dependent CROSS JOIN events USING (id)`

// dependents returns, as a JSON array, the entries of these ids and of all that rests on them. That includes a run that was
// replayed from one of theirs, since its options may name their nodes, and whatever else names such a run in its command.
func (t *transaction) dependents(ids []string) (entries string, err error) {
	if len(ids) == 0 {
		return "[]", nil
	}
	events, err := t.commandEvents()
	if err != nil {
		return "", err
	}
	history := newRunHistory(events)
	for {
		erased, err := t.set("SELECT id FROM events WHERE entry IN ("+dependentEntries+")", textList(ids))
		if err != nil {
			return "", err
		}
		found := len(ids)
		for _, e := range events {
			if !erased[e.id] && history.refersTo(e, erased) {
				ids = append(slices.Clip(ids), e.id)
			}
		}
		if len(ids) == found {
			return scalar[string](t, "SELECT json_group_array(entry) FROM ("+dependentEntries+")", textList(ids))
		}
	}
}

// A commandEvent is an entry with its command line. The last four fields are those of a run, and otherwise empty.
type commandEvent struct {
	entry     int64
	kind      EntryKind
	id        string
	arguments []string

	model, label, options, started string
}

func (t *transaction) commandEvents() ([]commandEvent, error) {
	return list(t, func(e *commandEvent) []any {
		return []any{&e.entry, &e.kind, &e.id, argumentsField{&e.arguments}, &e.model, &e.label, &e.options, &e.started}
	}, `SELECT e.entry, l.kind, e.id, e.command,
			coalesce(r.model, ''), coalesce(r.label, ''), coalesce(r.options, ''), coalesce(r.started, '')
		FROM events e JOIN log l USING (entry) LEFT JOIN run_records r ON r.id = e.id ORDER BY e.entry`)
}

// argumentsField scans a command line into its arguments, as a POSIX shell would pass them.
type argumentsField struct{ arguments *[]string }

func (f argumentsField) Scan(value any) error {
	line, _ := value.(string)
	var argument strings.Builder
	quote, escaped := rune(0), false
	for _, c := range line + " " {
		switch {
		case escaped:
			argument.WriteRune(c)
			escaped = false
		case c == quote:
			quote = 0
		case quote != 0:
			argument.WriteRune(c)
		case c == '\'' || c == '"':
			quote = c
		case c == '\\':
			escaped = true
		case c == ' ':
			*f.arguments = append(*f.arguments, argument.String())
			argument.Reset()
		default:
			argument.WriteRune(c)
		}
	}
	return nil
}

// A runHistory finds the runs that a command may have named.
type runHistory struct {
	runs    []commandEvent // the newest first
	byLabel map[string][]commandEvent
}

func newRunHistory(events []commandEvent) runHistory {
	h := runHistory{byLabel: map[string][]commandEvent{}}
	for _, e := range slices.Backward(events) {
		if e.model != "" {
			h.runs = append(h.runs, e)
		}
		if e.label != "" {
			h.byLabel[e.label] = append(h.byLabel[e.label], e)
		}
	}
	slices.SortStableFunc(h.runs, func(a, b commandEvent) int { return cmp.Compare(b.started, a.started) })
	return h
}

// labelGoes reports whether runs have this label, and all of them are erased.
func (h runHistory) labelGoes(label string, erased map[string]bool) bool {
	stays := func(run commandEvent) bool { return !erased[run.id] }
	return len(h.byLabel[label]) > 0 && !slices.ContainsFunc(h.byLabel[label], stays)
}

// refersTo reports whether an entry's command names an erased run, where that run need not be among its inputs.
func (h runHistory) refersTo(e commandEvent, erased map[string]bool) bool {
	if e.kind == KindReport || e.kind == KindExport {
		return slices.ContainsFunc(e.arguments, func(argument string) bool {
			_, label, namesRun := strings.Cut(argument, "run:")
			withoutLevel := label[:max(strings.LastIndex(label, "@"), 0)]
			return namesRun && (h.labelGoes(label, erased) || h.labelGoes(withoutLevel, erased))
		})
	}
	refs := e.replayedRefs()
	return slices.ContainsFunc(refs, func(ref string) bool { return h.labelGoes(ref, erased) }) || erased[h.source(e, refs)]
}

// replayedRefs returns the names of the runs that the command replayed, if a replay made this run.
func (e commandEvent) replayedRefs() []string {
	command := slices.IndexFunc(e.arguments, func(argument string) bool {
		return slices.Contains([]string{"replay", "fit", "gof", "assortativity", "compare"}, argument)
	})
	if e.model == "" || command < 0 || e.arguments[command] != "replay" {
		return nil
	}
	// What follows a flag is its value, unless the flag is a switch.
	switches := []string{"json", "quiet", "q"}
	var refs []string
	for k := command + 1; k < len(e.arguments); k++ {
		flag := e.arguments[k-1]
		isValue := strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && strings.Trim(flag, "-") != "" &&
			!slices.Contains(switches, strings.TrimLeft(flag, "-"))
		if !isValue && !strings.HasPrefix(e.arguments[k], "-") {
			refs = append(refs, strings.TrimPrefix(e.arguments[k], "run:"))
		}
	}
	return refs
}

// source returns the id of the run that a replay took its options from. Of the earlier runs of its model that the refs
// could name, that is the newest with the very same options, or else the newest.
func (h runHistory) source(replay commandEvent, refs []string) (id string) {
	if len(refs) == 0 {
		return ""
	}
	for _, run := range h.runs {
		names := func(ref string) bool {
			return ref == Last || ref != "" && (ref == run.label || strings.HasPrefix(run.id, strings.ToLower(ref)))
		}
		if run.id == replay.id || run.model != replay.model || run.started > replay.started || !slices.ContainsFunc(refs, names) {
			continue
		}
		if run.options == replay.options {
			return run.id
		}
		id = cmp.Or(id, run.id)
	}
	return id
}

// mentions returns the entries that outlast a purge of these, although their commands hold a label that goes with it.
// Such a word may as well mean something else, so it is no ground for erasing them.
func (t *transaction) mentions(erasedEntries string) (entries []int64, err error) {
	erased, err := t.set("SELECT id FROM events WHERE entry IN (SELECT value FROM json_each(?))", erasedEntries)
	if err != nil {
		return nil, err
	}
	events, err := t.commandEvents()
	history := newRunHistory(events)
	var labels []string
	for label := range history.byLabel {
		if history.labelGoes(label, erased) {
			labels = append(labels, regexp.QuoteMeta(strings.ToValidUTF8(label, "")))
		}
	}
	if err != nil || len(labels) == 0 {
		return nil, err
	}
	word, err := regexp.Compile(`(^|[^\pL\pN_-])(` + strings.Join(labels, "|") + `)($|[^\pL\pN_-])`)
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		// A label such as "blocks" is not given away by the name of a command or a model.
		holdsLabel := func(argument string) bool { return argument != e.model && word.MatchString(argument) }
		if !erased[e.id] && slices.ContainsFunc(e.arguments[min(2, len(e.arguments)):], holdsLabel) {
			entries = append(entries, e.entry)
		}
	}
	return entries, nil
}
