package analysis

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A name is read as numbers and the text between them. Only a whole part between slashes can have a sign or a fraction, so
// the dashes of 2024-01-31 and the dots of 1.10.2 stay text.
var (
	wholeNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	digitsOrNot = regexp.MustCompile(`\d+|\D+`)
)

// CompareNatural orders names as people do, with numbers by their size and letters in either case: day/2, day/10, Night.
func CompareNatural(a, b string) int {
	return cmp.Or(slices.CompareFunc(piecesOf(a), piecesOf(b), comparePieces), strings.Compare(a, b))
}

// A piece of a name is a number, if its text is empty.
type piece struct {
	text   string
	number float64
}

func comparePieces(a, b piece) int {
	return cmp.Or(strings.Compare(a.text, b.text), cmp.Compare(a.number, b.number))
}

func piecesOf(name string) (pieces []piece) {
	for part := range strings.SplitSeq(name, "/") {
		words := []string{part}
		if !wholeNumber.MatchString(part) {
			words = digitsOrNot.FindAllString(part, -1)
		}
		for _, word := range words {
			if wholeNumber.MatchString(word) {
				number, _ := strconv.ParseFloat(word, 64) // one that is too large is infinite
				pieces = append(pieces, piece{number: number})
			} else {
				pieces = append(pieces, piece{text: strings.ToLower(word)})
			}
		}
		pieces = append(pieces, piece{text: "\x00"}) // the end of a part comes before any more text
	}
	return pieces
}
