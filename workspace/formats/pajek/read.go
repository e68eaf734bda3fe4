// Package pajek reads and writes the files of Pajek, as described by Mrvar and Batagelj, "Pajek: Reference Manual"
// (http://mrvar.fdv.uni-lj.si/pajek/).
package pajek

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// Signature matches the start of such a file.
var Signature = text.LazyPattern(`(?i)^(\s*%.*\n)*\s*\*(vertices|network)\b`)

// A reader reads Pajek's networks (.net) and projects (.paj): sections that each start with a
// line such as *Vertices or *Arcs.
type reader struct {
	*builder.Builder
	scanner *text.LineScanner
	words   [][]byte
	quoted  []bool // whether each word was in quotes

	network  *network // the current one
	chosen   *network
	networks []*network
	vectors  []*vector
	section  section
	exported bool // by blockfit
	timed    bool // some vertex or line has a time mark, such as [1-3,7]
	signed   bool // some vertex of a list has a minus sign
}

// A network is a set of vertices with one or more relations.
type network struct {
	name             string
	nodes, firstMode int // nodes is -1 before *Vertices
	vertices         []keptLine
	wanted           map[int]bool // for each relation's number; 0 is the one without a number
	positions        map[int]int  // of each, among all the file's relations
	hasEdgeSection   bool
}

// A section handles the lines below a keyword.
type section struct {
	read   func(line []byte) error
	finish func() error
}

// Read reads a Pajek network or project into the builder.
func Read(t *text.Reader, b *builder.Builder) error {
	p := &reader{Builder: b, scanner: text.NewLineScanner(t)}
	b.WeightDefaultsToOne = true
	for {
		line, err := p.scanner.Next()
		if errors.Is(err, io.EOF) {
			return p.finishFile()
		}
		line = text.SkipBlanks(line, 0)
		switch {
		case len(line) == 0 || line[0] == '%':
			p.exported = p.exported || string(line) == labelsAreIDs
		case line[0] == '*':
			err = p.startSection(line)
		case p.section.read != nil: // text before the first section is a description
			err = p.section.read(line)
		}
		if err != nil {
			return err
		}
	}
}

func (p *reader) errorf(format string, args ...any) error {
	return text.ErrorAt(p.scanner.Line, format, args...)
}

// split cuts a line into words, without their quotes.
func (p *reader) split(line []byte) ([][]byte, error) {
	p.words, p.quoted = p.words[:0], p.quoted[:0]
	for ; len(line) > 0; line = text.SkipBlanks(line, 0) {
		end := text.WordEnd(line)
		word := line[:end]
		if line[0] == '"' {
			end = quotedEnd(line)
			if end == 0 {
				return nil, p.errorf("a quote is never closed")
			}
			word, _ = text.DecodeEntities(line[1 : end-1])
		}
		p.quoted = append(p.quoted, line[0] == '"')
		p.words, line = append(p.words, word), line[end:]
	}
	return p.words, nil
}

// quotedEnd returns the length of the quoted word that starts the line, or 0. NetworkX does not
// escape quotes inside a word. So the word ends at a quote before a space: the first that leaves an even number of quotes in
// the word, or else the first of all.
func quotedEnd(line []byte) (first int) {
	for end, quotes := 1, 1; end < len(line) && quotes < 100; end++ {
		if line[end] != '"' {
			continue
		}
		quotes++
		if end+1 == len(line) || text.IsBlank(line[end+1]) {
			if quotes%2 == 0 {
				return end + 1
			}
			first = cmp.Or(first, end+1)
		}
	}
	return first
}

func (p *reader) finishSection() error {
	finish := p.section.finish
	p.section = section{}
	if finish != nil {
		return finish()
	}
	return nil
}

func (p *reader) startSection(line []byte) error {
	end := bytes.IndexAny(line, " \t:")
	if end < 0 {
		end = len(line)
	}
	keyword, rest := strings.ToLower(string(line[1:end])), text.Clean(line[end:])
	if keyword == "vertices" && len(p.vectors) > 0 && p.vectors[len(p.vectors)-1].size < 0 {
		return p.vectors[len(p.vectors)-1].setSize(rest, p.scanner.Line)
	}
	if err := p.finishSection(); err != nil {
		return err
	}
	switch title := strings.Trim(string(rest), `"`); keyword {
	case "network":
		p.startNetwork(title)
	case "vertices":
		return p.startVertices(rest)
	case "arcs", "edges", "arcslist", "edgeslist", "matrix":
		return p.startEdges(keyword, rest)
	case "partition", "vector":
		p.startVector(cmp.Or(title, keyword), true)
	case "permutation", "cluster", "hierarchy":
		p.startVector(cmp.Or(title, keyword), false)
	default:
		return p.errorf("%s is not a section that can be read, such as *Vertices, *Arcs or *Edges", text.Quote(line[:end]))
	}
	return nil
}

func (p *reader) startNetwork(name string) {
	p.finishNetwork()
	p.network = &network{name: name, nodes: -1, wanted: map[int]bool{}, positions: map[int]int{}}
	p.networks = append(p.networks, p.network)
}

// finishNetwork makes a relation of a network that has no edges.
func (p *reader) finishNetwork() {
	if p.network != nil && len(p.network.wanted) == 0 {
		p.wanted(0, "")
	}
}

// wanted reports whether a relation of the current network is the one to read.
func (p *reader) wanted(number int, name string) bool {
	wanted, seen := p.network.wanted[number]
	switch {
	case seen:
	case p.Relations.All() && !p.fitsAsLayer():
		p.Warnings.Addf(builder.PartsIgnored, "left out the network %s, which has other vertices than %s",
			text.Quote(cmp.Or(name, p.network.name)), text.Quote(p.chosen.name))
		p.network.wanted[number] = false
	default:
		wanted = p.Relations.Add(cmp.Or(name, p.network.name), cmp.Or(number, len(p.networks)))
		if wanted && p.chosen == nil {
			p.chosen = p.network
		}
		p.network.wanted[number], p.network.positions[number] = wanted, p.Relations.Count()
	}
	p.Relations.Resume(p.network.positions[number])
	return wanted
}

func (p *reader) finishFile() error {
	if err := p.finishSection(); err != nil {
		return err
	}
	switch n := p.network; {
	case n == nil || n.nodes < 0:
		return text.ErrorAt(p.scanner.Line, "there is no *Vertices line; is the %s right?", option.Format)
	case !n.hasEdgeSection && len(n.vertices) > 0 && len(n.vertices) < n.nodes:
		return p.errorf("the file ends after %d of %d vertices, so it is cut short", len(n.vertices), n.nodes)
	}
	p.finishNetwork()
	if p.Relations.Check() != nil {
		return p.Relations.Check()
	}
	if err := p.addVertices(p.chosen); err != nil {
		return err
	}
	if p.timed {
		p.WarnOfTimes()
	}
	if p.signed {
		p.Warnings.Addf(builder.PartsIgnored,
			"ignored the minus signs before vertex numbers in lists; if they mark negative ties, delete those")
	}
	return nil
}

// isMissing accepts Pajek's codes for a missing value. Later versions added two digits.
func isMissing(word []byte) bool {
	if !bytes.HasPrefix(word, []byte("999999")) {
		return false
	}
	value, _ := text.ParseDecimal(word)
	return value == 9_999_998 || value == 9_999_999 || value == 999_999_998 || value == 999_999_999
}

// isTimeMark accepts a part of a mark such as [1-3, 7-*], and notes that the network has times.
func (p *reader) isTimeMark(word []byte) bool {
	isMark := len(word) > 0 && (word[0] == '[' || word[len(word)-1] == ']' || word[len(word)-1] == ',')
	p.timed = p.timed || isMark
	return isMark
}

// eachPair visits the keys and values among the words of the current line from the given one on. It skips what Pajek allows
// between them: coordinates, the further numbers of a colour, time marks and one shape.
func (p *reader) eachPair(from int, shapes, styles []string, visit func(key, value []byte) error) error {
	for k := from; k < len(p.words); k++ {
		switch key, bare := p.words[k], !p.quoted[k]; {
		case bare && (text.IsNumber(key) || p.isTimeMark(key)):
		case bare && text.IsWord(key, shapes...):
			shapes = nil
		case k+1 == len(p.words) || len(key) == 0:
			return nil
		case text.IsWord(key, styles...):
			k++
		default:
			k++
			if err := visit(key, p.words[k]); err != nil {
				return err
			}
		}
	}
	return nil
}
