package reports

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// settings has the value of each option, and the seed, by name.
func (r Record) settings() map[string]string {
	var stored map[string]json.RawMessage
	_ = json.Unmarshal([]byte(r.Options), &stored) // options that cannot be read are not spelled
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
	if r.Seed != nil {
		settings["seed"] = fmt.Sprint(*r.Seed)
	}
	return settings
}

// optionsInWords spells the options that are set: "by class and sex; effects node; seed 1".
func (r Record) optionsInWords() string {
	var phrases []string
	settings := r.settings()
	for _, name := range rankedOptions(maps.Keys(settings)) {
		if phrase := spellOption(name, settings[name]); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	return strings.Join(phrases, "; ")
}

// spellOption returns nothing for an option that is empty or off.
func spellOption(name, value string) string {
	words := strings.ReplaceAll(name, "_", " ")
	switch value {
	case "", "false", "0":
		return ""
	case "true":
		return words
	}
	return words + " " + value
}

// rankedOptions puts first what says most about a run, and last what says least.
func rankedOptions(names iter.Seq[string]) []string {
	leading := []string{"by", "method", "family", "effects", "terms", "symmetrise"}
	rank := func(name string) int {
		switch {
		case slices.Contains(leading, name):
			return slices.Index(leading, name)
		case name == "seed":
			return len(leading) + 1
		}
		return len(leading)
	}
	ranked := slices.Sorted(names)
	slices.SortStableFunc(ranked, func(a, b string) int { return rank(a) - rank(b) })
	return ranked
}
