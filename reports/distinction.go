package reports

import (
	"maps"
	"slices"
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
	phrases, used := make([]string, len(group)), 0
	for _, name := range rankedOptions(maps.Keys(values)) {
		longer := slices.Clone(phrases)
		for k, value := range values[name] {
			if phrase := spellOption(name, value); phrase != "" {
				longer[k] += ", " + phrase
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

func distinct(texts []string) int { return len(slices.Compact(slices.Sorted(slices.Values(texts)))) }
