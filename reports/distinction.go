package reports

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// toldApart returns the entries, each with the options in which it differs from others of the same title: ", by class, effects
// block". Of those, it leaves out the ones that no longer help to tell any two apart.
func toldApart(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	alike := map[string][]*Entry{}
	for k := range entries {
		alike[entries[k].Title] = append(alike[entries[k].Title], &entries[k])
	}
	for _, group := range alike {
		distinguish(group)
	}
	return entries
}

func distinguish(group []*Entry) {
	const mostOptions = 3
	values := map[string][]string{} // of each option, for each entry
	for k, e := range group {
		for name, value := range e.settings() {
			if values[name] == nil {
				values[name] = make([]string, len(group))
			}
			values[name][k] = value
		}
	}
	names := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(names, func(a, b string) int { return rankOfOption(a) - rankOfOption(b) })
	phrases, used := make([]string, len(group)), 0
	for _, name := range names {
		longer := slices.Clone(phrases)
		for k, value := range values[name] {
			switch words := strings.ReplaceAll(name, "_", " "); value {
			case "", "false", "0":
			case "true":
				longer[k] += ", " + words
			default:
				longer[k] += ", " + words + " " + value
			}
		}
		if distinct(longer) > distinct(phrases) && used < mostOptions {
			phrases, used = longer, used+1
		}
	}
	for k, e := range group {
		e.distinction = phrases[k]
	}
}

// rankOfOption puts first what says most about a run, and last what says least.
func rankOfOption(name string) int {
	leading := []string{"by", "method", "family", "effects", "terms", "symmetrise"}
	switch k := slices.Index(leading, name); {
	case k >= 0:
		return k
	case name == "seed":
		return len(leading) + 1
	}
	return len(leading)
}

func distinct(texts []string) int { return len(slices.Compact(slices.Sorted(slices.Values(texts)))) }

// settings spells the entry's options and seed.
func (e *Entry) settings() map[string]string {
	var stored map[string]json.RawMessage
	_ = json.Unmarshal([]byte(e.Options), &stored) // options that cannot be read tell nothing apart
	settings := map[string]string{}
	for name, value := range stored {
		var text string
		var texts []string
		switch {
		case json.Unmarshal(value, &text) == nil:
		case json.Unmarshal(value, &texts) == nil:
			text = strings.Join(texts, " and ")
		default:
			text = string(value)
		}
		settings[name] = text
	}
	if e.Seed != nil {
		settings["seed"] = fmt.Sprint(*e.Seed)
	}
	return settings
}
