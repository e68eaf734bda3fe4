// Package difference finds where something stored and the same thing recomputed disagree.
package difference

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

// Tolerance is the most that two numbers a and b may differ by and be equal, as [Distance] measures it.
// Whole numbers, such as counts and blocks, must be the same.
const Tolerance = 1e-6

// Distance is |a - b| / max(1, |a|, |b|).
func Distance(a, b float64) float64 { return math.Abs(a-b) / max(1, math.Abs(a), math.Abs(b)) }

// NumbersAgree reports whether two numbers are within [Tolerance], and are the same if both are whole.
func NumbersAgree(a, b float64) bool {
	whole := a == math.Round(a) && b == math.Round(b)
	return a == b || !whole && Distance(a, b) <= Tolerance
}

// A Place is where two results disagree.
type Place struct {
	Path       string `json:"path"` // such as lasso.phi[3].estimate
	Stored     string `json:"stored"`
	Recomputed string `json:"recomputed"`
}

// A Comparison gathers the differences between something stored and the same thing recomputed.
type Comparison struct {
	Identical bool     // bit for bit
	Largest   float64  // the greatest [Distance] between two numbers
	Count     int      // of the values that disagree
	First     []Place  // the first few of them
	altered   []string // the paths that are not compared
}

// OfNetworks compares the edges by their hashes, and the attributes by their values, since a simulated position is
// subject to rounding.
func OfNetworks(stored, recomputed *network.Network) Comparison {
	c := Comparison{Identical: true}
	then, now := workspace.DigestOf(stored), workspace.DigestOf(recomputed)
	if then.Edges != now.Edges {
		c.differ(Place{"edges", then.Edges, now.Edges})
	}
	if then.Events != "" && then.Events != now.Events { // an earlier release kept none
		c.differ(Place{"events", then.Events, cmp.Or(now.Events, "absent")})
	}
	for _, attribute := range stored.Attributes() {
		was, is := then.Attributes[attribute.Name], now.Attributes[attribute.Name]
		if was == is {
			continue
		}
		other, err := recomputed.Attribute(attribute.Name)
		if err != nil || then.Nodes != now.Nodes || !c.equalValues(attribute, other) {
			c.differ(Place{"attributes." + attribute.Name, was, cmp.Or(is, "absent")})
		} else {
			c.Identical = false
		}
	}
	return c
}

func (c *Comparison) equalValues(then, now *network.Attribute) bool {
	for i := range then.Codes {
		was, is := then.Value(i), now.Value(i)
		if was.Kind != is.Kind || was.Text != is.Text || !c.equalNumbers(was.Number, is.Number) {
			return false
		}
	}
	return true
}

func (c *Comparison) equalNumbers(then, now float64) bool {
	c.Largest = max(c.Largest, Distance(then, now))
	return NumbersAgree(then, now)
}

// OfResults compares two results, apart from the altered paths.
func OfResults(stored, recomputed json.RawMessage, altered []string) (Comparison, error) {
	if bytes.Equal(stored, recomputed) {
		return Comparison{Identical: true}, nil
	}
	c := Comparison{altered: altered}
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
func (c *Comparison) walk(path, pattern string, then, now any) {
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
	c.differ(Place{path, spellJSON(then), spellJSON(now)})
}

func (c *Comparison) differ(d Place) {
	const listed = 10
	c.Identical = false
	c.Count++
	if c.Count <= listed {
		c.First = append(c.First, d)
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
