package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"blockfit/analysis/network"
	"blockfit/workspace"
)

// Tolerance is the most that two numbers a and b may differ by and be equal: |a - b| / max(1, |a|, |b|).
// Whole numbers, such as counts and blocks, must be the same.
const Tolerance = 1e-6

func distance(a, b float64) float64 { return math.Abs(a-b) / max(1, math.Abs(a), math.Abs(b)) }

// NumbersAgree reports whether two numbers are within [Tolerance], and are the same if both are whole.
func NumbersAgree(a, b float64) bool {
	whole := a == math.Round(a) && b == math.Round(b)
	return a == b || !whole && distance(a, b) <= Tolerance
}

// A Difference is a place where two results disagree.
type Difference struct {
	Path       string `json:"path"` // such as lasso.phi[3].estimate
	Stored     string `json:"stored"`
	Recomputed string `json:"recomputed"`
}

// A comparison gathers the differences between something stored and the same thing recomputed.
type comparison struct {
	verdict     Verdict
	largest     float64
	count       int
	differences []Difference // the first few
	altered     []string     // the paths that are not compared, as in [models.Revision]
}

// compareNetworks compares the edges by their hashes, and the attributes by their values, since a simulated position is
// subject to rounding.
func compareNetworks(stored, recomputed *network.Network) comparison {
	c := comparison{verdict: Identical}
	then, now := workspace.DigestOf(stored), workspace.DigestOf(recomputed)
	if then.Edges != now.Edges {
		c.differ(Difference{"edges", then.Edges, now.Edges})
	}
	if then.Events != "" && then.Events != now.Events { // an earlier release kept none
		c.differ(Difference{"events", then.Events, cmp.Or(now.Events, "absent")})
	}
	for _, attribute := range stored.Attributes() {
		was, is := then.Attributes[attribute.Name], now.Attributes[attribute.Name]
		if was == is {
			continue
		}
		other, err := recomputed.Attribute(attribute.Name)
		if err != nil || then.Nodes != now.Nodes || !c.equalValues(attribute, other) {
			c.differ(Difference{"attributes." + attribute.Name, was, cmp.Or(is, "absent")})
		} else if c.verdict == Identical {
			c.verdict = Equal
		}
	}
	return c
}

func (c *comparison) equalValues(then, now *network.Attribute) bool {
	for i := range then.Codes {
		was, is := then.Value(i), now.Value(i)
		if was.Kind != is.Kind || was.Text != is.Text || !c.equalNumbers(was.Number, is.Number) {
			return false
		}
	}
	return true
}

func (c *comparison) equalNumbers(then, now float64) bool {
	c.largest = max(c.largest, distance(then, now))
	return NumbersAgree(then, now)
}

// compareResults compares two results, apart from the altered paths.
func compareResults(stored, recomputed json.RawMessage, altered []string) (comparison, error) {
	if bytes.Equal(stored, recomputed) {
		return comparison{verdict: Identical}, nil
	}
	c := comparison{verdict: Equal, altered: altered}
	var then, now map[string]any
	if err := errors.Join(json.Unmarshal(stored, &then), json.Unmarshal(recomputed, &now)); err != nil {
		return c, err
	}
	delete(then, "warnings") // their wording is no result
	c.walk("", "", then, now)
	return c, nil
}

// walk compares two JSON values. The pattern is their path without its indices. A key that only the new one has is no
// difference: later versions may report more.
func (c *comparison) walk(path, pattern string, then, now any) {
	if slices.Contains(c.altered, path) || slices.Contains(c.altered, pattern) {
		return
	}
	switch then := then.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(then)) {
				c.walk(strings.TrimPrefix(path+"."+key, "."), strings.TrimPrefix(pattern+"."+key, "."), then[key], now[key])
			}
			return
		}
	case []any:
		if now, ok := now.([]any); ok && len(now) == len(then) {
			for k := range then {
				c.walk(fmt.Sprintf("%s[%d]", path, k), pattern+"[]", then[k], now[k])
			}
			return
		}
	case float64:
		if now, ok := now.(float64); ok && c.equalNumbers(then, now) {
			return
		}
	default:
		if then == now {
			return
		}
	}
	c.differ(Difference{path, spellJSON(then), spellJSON(now)})
}

func (c *comparison) differ(d Difference) {
	const listed = 10
	c.verdict = Different
	c.count++
	if c.count <= listed {
		c.differences = append(c.differences, d)
	}
}

func spellJSON(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case []any:
		return fmt.Sprintf("a list of %d", len(value))
	case map[string]any:
		return "an object"
	}
	return fmt.Sprint(value)
}
