package workspace

// How a network becomes objects. Its hashes are those of these bytes, so the spellings here are part
// of the file format and do not depend on any library's choices.

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

const (
	valuesPerArray = 256 // the views rely on this number
	valuesPerBlob  = 1 << 16
)

// arrayObject spells n values as a row of JSON arrays.
func arrayObject(n int, appendItem func(to []byte, i int) []byte) object {
	var parts [][]byte
	size := 0
	for from := 0; from == 0 || from < n; from += valuesPerArray {
		part := append(make([]byte, 0, size+size/8), '[')
		part = appendJoined(part, min(n-from, valuesPerArray), func(to []byte, k int) []byte { return appendItem(to, from+k) })
		parts, size = append(parts, append(part, ']')), len(part)+1
	}
	return newObject(true, parts...)
}

// appendJoined appends n items with commas between them.
func appendJoined(to []byte, n int, appendItem func(to []byte, i int) []byte) []byte {
	for i := range n {
		if i > 0 {
			to = append(to, ',')
		}
		to = appendItem(to, i)
	}
	return to
}

// blobObject packs n values of width bytes each.
func blobObject(n, width int, put func(to []byte, i int)) object {
	var parts [][]byte
	for from := 0; from == 0 || from < n; from += valuesPerBlob {
		count := min(n-from, valuesPerBlob)
		part := make([]byte, count*width)
		for k := range count {
			put(part[k*width:], from+k)
		}
		parts = append(parts, part)
	}
	return newObject(false, parts...)
}

func appendQuoted(to []byte, s string) []byte {
	to = append(to, '"')
	for _, c := range []byte(s) {
		if c < ' ' || c == '"' || c == '\\' {
			to = fmt.Appendf(to, `\u%04x`, c)
		} else {
			to = append(to, c)
		}
	}
	return append(to, '"')
}

func encodeTexts(n int, text func(i int) string) object {
	return arrayObject(n, func(to []byte, i int) []byte { return appendQuoted(to, text(i)) })
}

// decodeTexts slices the strings out of each part where nothing in it is escaped, and so every
// quotation mark starts or ends one.
func decodeTexts(o object) ([]string, error) {
	texts := make([]string, 0, len(o.parts)*valuesPerArray)
	for _, part := range o.parts {
		rest := string(part)
		if strings.Contains(rest, `\`) {
			var escaped []string
			if err := json.Unmarshal(part, &escaped); err != nil {
				return nil, err
			}
			texts = append(texts, escaped...)
			continue
		}
		for len(rest) > len("[]") {
			var text string
			text, rest, _ = strings.Cut(rest[len(`,"`):], `"`)
			texts = append(texts, text)
		}
	}
	return texts, nil
}

func decodeNumbers[T any](o object, parse func(string) (T, error)) ([]T, error) {
	numbers := make([]T, 0, len(o.parts)*valuesPerArray)
	for _, part := range o.parts {
		for rest := strings.Trim(string(part), "[]"); rest != ""; {
			var field string
			field, rest, _ = strings.Cut(rest, ",")
			number, err := parse(field)
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// A storedAttribute is an attribute's levels and each node's code.
type storedAttribute struct {
	name, kind    string
	levels, codes object
}

var attributeKinds = map[string]table.Kind{"text": table.KindText, "number": table.KindNumber, "boolean": table.KindBoolean}

func encodeAttribute(a *network.Attribute) storedAttribute {
	stored := storedAttribute{name: a.Name}
	for name, kind := range attributeKinds {
		if kind == a.Kind {
			stored.kind = name
		}
	}
	stored.levels, stored.codes = encodeLevels(a), encodeCodes(a.Codes)
	return stored
}

func encodeLevels(a *network.Attribute) object {
	return arrayObject(len(a.Levels), func(to []byte, i int) []byte {
		if a.Kind == table.KindText {
			return appendQuoted(to, a.Levels[i].Text)
		}
		if a.Levels[i].Number == 0 {
			return append(to, '0') // and never -0, which depends on which row came first
		}
		return strconv.AppendFloat(to, a.Levels[i].Number, 'f', -1, 64)
	})
}

func encodeCodes(codes []int32) object {
	return arrayObject(len(codes), func(to []byte, i int) []byte { return strconv.AppendInt(to, int64(codes[i]), 10) })
}

// mostCharacters is how many levels [encodeCharacters] can tell apart. The code points after these are not characters.
const mostCharacters = 0xD800 - '0'

// encodeCharacters spells each code as one character, from '0' on. That takes a third of the space of JSON, and SQL can
// still read it.
func encodeCharacters(codes []int32) object {
	var parts [][]byte
	for chunk := range slices.Chunk(codes, valuesPerArray) {
		part := make([]byte, 0, len(chunk))
		for _, code := range chunk {
			part = utf8.AppendRune(part, '0'+code)
		}
		parts = append(parts, part)
	}
	return newObject(true, parts...)
}

func (s storedAttribute) decode(nodes int) (a *network.Attribute, err error) {
	a = &network.Attribute{Name: s.name, Kind: attributeKinds[s.kind]}
	a.Levels, err = decodeLevels(s.levels, a.Kind)
	if err != nil {
		return nil, err
	}
	a.Codes, err = decodeNumbers(s.codes, func(field string) (int32, error) {
		code, err := strconv.Atoi(field)
		if code < int(network.Missing) || code >= len(a.Levels) {
			err = fmt.Errorf("attribute %q has no level %d", s.name, code)
		}
		return int32(code), err
	})
	if err == nil && len(a.Codes) != nodes {
		err = fmt.Errorf("attribute %q has %d values for %d nodes", s.name, len(a.Codes), nodes)
	}
	return a, err
}

func decodeLevels(o object, kind table.Kind) ([]table.Value, error) {
	if kind != table.KindText {
		return decodeNumbers(o, func(field string) (table.Value, error) {
			number, err := strconv.ParseFloat(field, 64)
			return table.Value{Kind: kind, Number: number}, err
		})
	}
	texts, err := decodeTexts(o)
	levels := make([]table.Value, len(texts))
	for i, text := range texts {
		levels[i] = table.Text(text)
	}
	return levels, err
}

// encodeEdges packs the length of each row, then all the rows, as little-endian 32-bit integers.
func encodeEdges(edges network.Adjacency) object {
	nodes := len(edges.Offsets) - 1
	return blobObject(nodes+len(edges.Neighbours), 4, func(to []byte, i int) {
		if i < nodes {
			binary.LittleEndian.PutUint32(to, uint32(edges.Offsets[i+1]-edges.Offsets[i]))
		} else {
			binary.LittleEndian.PutUint32(to, uint32(edges.Neighbours[i-nodes]))
		}
	})
}

// encodeMarks spends a byte, 0 or 1, on each node.
func encodeMarks(marks []bool) object {
	if marks == nil {
		return object{}
	}
	return blobObject(len(marks), 1, func(to []byte, i int) { to[0] = byte(analysis.OneIf(marks[i])) })
}

func decodeMarks(o object) []bool {
	if o.hash == "" {
		return nil
	}
	return unpack(o, 1, func(from []byte) bool { return from[0] == 1 })
}

func encodeWeights(weights []float64) object {
	if weights == nil {
		return object{}
	}
	return blobObject(len(weights), 8, func(to []byte, i int) {
		binary.LittleEndian.PutUint64(to, math.Float64bits(weights[i]))
	})
}

// decodeEdges leaves it to network.New to notice lengths that do not agree.
func decodeEdges(nodes int, edges, weights object) network.Adjacency {
	words := unpack(edges, 4, func(from []byte) int32 { return int32(binary.LittleEndian.Uint32(from)) })
	nodes = min(nodes, len(words))
	out := network.Adjacency{Offsets: make([]int, nodes+1), Neighbours: words[nodes:]}
	for i, length := range words[:nodes] {
		out.Offsets[i+1] = out.Offsets[i] + int(length)
	}
	out.Weights = decodeWeights(weights)
	return out
}

func decodeWeights(o object) []float64 {
	if o.hash == "" {
		return nil
	}
	return unpack(o, 8, func(from []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(from)) })
}

func unpack[T any](o object, width int, get func(from []byte) T) []T {
	size := 0
	for _, part := range o.parts {
		size += len(part)
	}
	values := make([]T, 0, size/width)
	for _, part := range o.parts {
		for ; len(part) >= width; part = part[width:] {
			values = append(values, get(part))
		}
	}
	return values
}
