// Package sif reads Cytoscape's Simple Interaction Format, as described under "Supported Network File Formats" in the
// Cytoscape user manual.
package sif

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"blockfit/analysis"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// TypesPooled is the code of the warning that interactions of several types became one network.
const TypesPooled analysis.Code = "types_pooled"

// A reader reads lines of a source, a type of interaction and any number of targets. A source alone is a node.
type reader struct {
	*builder.Builder
	tabs   bool // only tabs separate the names, which may then hold spaces
	words  [][]byte
	types  []string
	wanted map[string]bool // whether each type is read
}

// Read reads a SIF file into the builder. The types of interaction are pooled, unless the user picks one or all.
func Read(t *text.Reader, b *builder.Builder) error {
	r := &reader{Builder: b, tabs: bytes.IndexByte(t.Head(), '\t') >= 0, wanted: map[string]bool{}}
	scanner := text.NewLineScanner(t)
	for {
		line, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = r.read(line, scanner.Line)
		}
		if err != nil {
			return err
		}
	}
	if len(r.types) > 1 && b.Options.Relation == "" {
		b.Warnings.Addf(TypesPooled, "read the interactions of all types (%s) as one network; %s picks one",
			text.QuoteList(r.types), option.Relation)
	}
	return nil
}

func (r *reader) read(line []byte, number int) error {
	switch {
	case r.tabs:
		r.words = slices.DeleteFunc(bytes.Split(line, []byte{'\t'}), func(word []byte) bool { return len(text.Clean(word)) == 0 })
	case bytes.IndexByte(line, '\t') >= 0:
		return text.ErrorAt(number, "this line has a tab, but the first lines have none; separate the names in one way")
	default:
		r.words = text.AppendWords(r.words[:0], line)
	}
	switch len(r.words) {
	case 0:
		return nil
	case 2:
		return text.ErrorAt(number, "expected a source, a type and its targets, but found %s; for a plain list of edges pass %s",
			text.QuoteList(r.words), option.Format.Set("edgelist"))
	case 1:
		_, err := r.AddNode(r.words[0], number)
		return err
	}
	source, wanted := r.words[0], r.isWanted(string(text.Clean(r.words[1])))
	for _, target := range r.words[2:] {
		if err := r.add(source, target, wanted, number); err != nil {
			return err
		}
	}
	return nil
}

// add lists an edge or, if its type is not wanted, only its ends.
func (r *reader) add(source, target []byte, wanted bool, line int) error {
	if wanted {
		return r.AddEdge(source, target, builder.Unstated, line)
	}
	_, sourceErr := r.AddNode(source, line)
	_, targetErr := r.AddNode(target, line)
	return cmp.Or(sourceErr, targetErr)
}

func (r *reader) isWanted(kind string) bool {
	wanted, seen := r.wanted[kind]
	if !seen {
		r.types = append(r.types, kind)
		wanted = r.Options.Relation == "" || r.Relations.Add(kind, len(r.types))
		r.wanted[kind] = wanted
	}
	r.Relations.Resume(slices.Index(r.types, kind) + 1)
	return wanted
}
