package redact

import (
	"cmp"
	"regexp"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// namedInFormat1 matches the ends of the two warnings of format 1 that can name nodes. Their anonymous texts were not stored.
var namedInFormat1 = regexp.MustCompile(`(?s)^(left out [^(]*\([^)]*\)): .*|^(.* refits .*); the last said: .*`)

// Warnings returns the texts of a run's warnings without the nodes that they name.
func Warnings(warnings analysis.Warnings) []string {
	texts := warnings.Texts()
	for k, warning := range warnings {
		texts[k] = cmp.Or(warning.Anonymous, namedInFormat1.ReplaceAllString(texts[k], "$1$2"))
	}
	return texts
}

// IsNodeOf returns a test of whether a text is the id of a node. A comparison has no network.
func IsNodeOf(net *network.Network) func(string) bool {
	return func(text string) bool {
		if net == nil {
			return false
		}
		_, found := net.Index(text)
		return found
	}
}
