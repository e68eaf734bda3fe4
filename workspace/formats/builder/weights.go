package builder

import (
	"cmp"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// noWeight marks an edge that has been given no weight.
const noWeight = -1

// LastEdge returns the index of the edge that was listed last.
func (b *Builder) LastEdge() int { return len(b.Lines) - 1 }

// SetWeight gives the last edge its weight. A typed cell is one that a workbook stores as a number, so its decimal mark is
// a point whatever the other cells have.
func (b *Builder) SetWeight(cell []byte, typed bool, line int) error {
	return b.setWeightOf(b.LastEdge(), cell, typed, line)
}

func (b *Builder) setWeightOf(edge int, cell []byte, typed bool, line int) error {
	cell = text.Clean(cell)
	weight, ok := b.weightColumn.Read(cell, typed, edge, line)
	b.padWeights(edge + 1)
	switch {
	case len(cell) == 0:
		return text.ErrorAt(line, "the weight is empty; fill it in, or write 0 for no edge")
	case !ok:
		return text.ErrorAt(line, "the weight %s is not a finite number; correct it, or write 0 for no edge", text.Quote(cell))
	case weight < 0:
		return text.ErrorAt(line, "the weight %s is negative; block models need weights of 0 or more", text.Quote(cell))
	case b.weights[edge] != noWeight:
		return text.ErrorAt(line, "the edge has more than one weight; keep one")
	}
	b.weights[edge] = weight
	b.WeightCount++
	return nil
}

func (b *Builder) padWeights(edges int) {
	for len(b.weights) < edges {
		b.weights = append(roomFor(b.weights, 1), noWeight)
	}
}

// IsWeight reports whether an edge attribute of a graph file holds the weights.
func (b *Builder) IsWeight(name []byte) bool {
	return text.IsWord(name, cmp.Or(b.Options.Weight, "weight"))
}

// EdgeValue gives the last edge the value of an attribute.
func (b *Builder) EdgeValue(name, value []byte, line int) error {
	return b.ValueOfEdge(b.LastEdge(), name, value, line)
}

// ValueOfEdge gives an edge the value of an attribute.
func (b *Builder) ValueOfEdge(edge int, name, value []byte, line int) error {
	if !b.IsWeight(name) {
		if !b.eventValue(edge, name, value, line) {
			b.otherValue(name, text.Clean(value))
		}
		return nil
	}
	if b.WeightName == "" {
		b.WeightName = string(name)
	}
	return b.setWeightOf(edge, value, false, line)
}

// EdgeDefault notes the value that a file declares for edges that lack an attribute.
func (b *Builder) EdgeDefault(name, value []byte, line int) {
	if len(value) > 0 && b.IsWeight(name) {
		b.defaultWeight = &Field{Name: name, Value: value, Line: line}
	}
}

// otherValue notes whether an edge attribute could be picked as the weight.
func (b *Builder) otherValue(name, value []byte) {
	numeric, seen := b.NumericEdgeValues[string(name)]
	if len(value) > 0 && (numeric && !text.IsNumber(value) || !seen && len(b.NumericEdgeValues) < MaxColumns) {
		b.NumericEdgeValues[string(name)] = text.IsNumber(value)
	}
}

func (b *Builder) otherWeights() []string {
	names := []string{}
	for name, numeric := range b.NumericEdgeValues {
		if numeric && !strings.EqualFold(name, "id") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// completeWeights applies the defaults, so that either every edge has a weight or none has.
func (b *Builder) completeWeights() error {
	if fallback := b.defaultWeight; fallback != nil {
		b.padWeights(len(b.Lines))
		for edge, weight := range b.weights {
			if weight != noWeight {
				continue
			}
			if err := b.ValueOfEdge(edge, fallback.Name, fallback.Value, fallback.Line); err != nil {
				return err
			}
		}
	}
	lacking := len(b.Lines) - b.WeightCount
	picked := !b.IsWeight([]byte("weight"))
	switch {
	case b.WeightCount == 0 && b.Options.Weight != "" && lacking > 0:
		return analysis.UnknownName("numeric edge attribute", b.Options.Weight, b.otherWeights())
	case b.WeightCount == 0:
		return nil
	case lacking > 0 && picked:
		return text.ErrorAt(0, "%s is missing on %s; give every edge a value, or pick another %s",
			text.Quote(b.WeightName), analysis.Count(lacking, "edge"), option.Weight)
	case lacking > 0 && !b.WeightDefaultsToOne:
		b.Warnings.Addf(WeightsAssumed, "weight 1 was given to %s without a weight", analysis.Count(lacking, "edge"))
	}
	b.padWeights(len(b.Lines))
	for edge, weight := range b.weights {
		if weight == noWeight {
			b.weights[edge] = 1
		}
	}
	return b.weightColumn.Resolve(b.weights, b.Notation)
}
