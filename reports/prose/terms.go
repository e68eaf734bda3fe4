package prose

import (
	"regexp"
	"strings"
	"sync"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/terms"
)

// coefficient matches the name of a term, with the levels of a factor if it has any: nodemix(sex).F.M.
var coefficient = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^((?:node[oi]?(?:cov|factor)|nodematch|nodemix|absdiff|edgecov))\((.*?)\)(?:\.(.*))?$`)
})

// Term names a term, or one of its coefficients, in plain words. It returns any other name as it is.
func Term(shape blockmodel.Shape, name string) string {
	if name == string(terms.Mutual) {
		return "Reciprocity"
	}
	parts := coefficient().FindStringSubmatch(name)
	if parts == nil {
		return name
	}
	attribute, level := parts[2], parts[3]
	if typed, err := terms.Parse(name); err == nil && level == "" { // it may have quotes and a reference
		attribute = typed.Argument
	}
	first, second := "Sender’s ", "Receiver’s "
	if shape == blockmodel.TwoMode {
		first, second = "First mode’s ", "Second mode’s "
	}
	if ends := strings.Split(level, "."); terms.Kind(parts[1]) == terms.NodeMix && len(ends) == 2 {
		level = ends[0] + " with " + ends[1]
		if shape == blockmodel.Directed {
			level = ends[0] + " to " + ends[1]
		}
	}
	lead := map[terms.Kind]string{
		terms.NodeMatch: "Same ", terms.AbsDiff: "Difference in ", terms.NodeCov: "Sum of ", terms.EdgeCov: "Weight in ",
		terms.NodeOCov: first, terms.NodeOFactor: first, terms.NodeICov: second, terms.NodeIFactor: second,
		terms.NodeFactor: "Node’s ", terms.NodeMix: "Mixing by ",
	}[terms.Kind(parts[1])]
	if level == "" {
		return lead + attribute
	}
	return lead + attribute + ": " + level
}
