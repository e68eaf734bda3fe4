package blockmodel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// A sample is the part of a network that is fitted. It is weighted only under Poisson.
type sample struct {
	Table
	net      *network.Network
	dyads    *network.Dyads
	original []int32 // each node's number in the network that it came from
	block    []int32 // each node's block
	roles    []Role  // each node's; nil if the sample is undirected
	blocks   []Block
	leftOut  []LeftOut
	visible  *network.Dyads // the dyads less a fold that is held out, or nil
}

// newSample applies the options' selection and the leave-out rules.
func newSample(net *network.Network, o Options) (*sample, error) {
	by, err := blockAttributes(net, o)
	if err != nil {
		return nil, err
	}
	needs, err := attributesNeeded(net, by, o)
	if err != nil {
		return nil, err
	}
	block, blocks, err := makeBlocks(net, by, o.Missing == BlockMissing)
	if err != nil {
		return nil, err
	}
	nodes := newSelection(fittedForm(net, o.Family, shapeOf(net, o.Symmetrise)), block, blocks)
	if o.Selected != nil {
		nodes.drop(bothRoles, NotSelected, func(i int) bool { return !o.Selected[i] })
	}
	if err := nodes.dropMissing(needs, o.Missing); err != nil {
		return nil, err
	}
	s, err := nodes.finish(o)
	if err != nil {
		return nil, err
	}
	if o.Holdout.Folds > 0 {
		s.visible = s.dyads.Hiding(o.Holdout)
		s.net = s.net.Within(s.visible)
	}
	return s, nil
}

// modesWith returns the roles of the modes in which some node has a value. With one mode, that is both.
func modesWith(net *network.Network, attribute *network.Attribute) (roles Role) {
	for i, second := range net.Dyads().SecondMode() {
		if attribute.Codes[i] != network.Missing {
			roles |= Sends << analysis.OneIf(second)
		}
	}
	return cmp.Or(roles, bothRoles)
}

// makeBlocks returns each node's block, and the blocks in the order of their labels. Each of two modes is grouped by those of the
// attributes that it has.
func makeBlocks(net *network.Network, by []*network.Attribute, labelMissing bool) (block []int32, blocks []Block, err error) {
	if !net.TwoMode() {
		return crossAttributes(net, by, labelMissing, "all")
	}
	var codes [2][]int32
	var ofMode [2][]Block
	for mode, role := range []Role{Sends, Receives} {
		has := slices.DeleteFunc(slices.Clone(by), func(a *network.Attribute) bool { return modesWith(net, a)&role == 0 })
		codes[mode], ofMode[mode], err = crossAttributes(net, has, labelMissing, fmt.Sprintf("mode %d", mode+1))
		if err != nil {
			return nil, nil, err
		}
	}
	byLabel := func(a, b Block) int { return strings.Compare(a.Label, b.Label) }
	blocks = slices.Concat(ofMode[0], ofMode[1])
	slices.SortStableFunc(blocks, byLabel)
	blocks = slices.CompactFunc(blocks, func(a, b Block) bool { return a.Label == b.Label })
	block = slices.Repeat([]int32{network.Missing}, net.NodeCount())
	for i, second := range net.Dyads().SecondMode() {
		if mode := analysis.OneIf(second); codes[mode][i] != network.Missing {
			r, _ := slices.BinarySearchFunc(blocks, ofMode[mode][codes[mode][i]], byLabel)
			block[i] = int32(r)
		}
	}
	return block, blocks, nil
}

// crossAttributes makes a block of each combination of values or, without attributes, one block with the given label.
func crossAttributes(net *network.Network, by []*network.Attribute, labelMissing bool, label string) ([]int32, []Block, error) {
	if len(by) == 0 {
		return make([]int32, net.NodeCount()), []Block{{Label: label, Group: label}}, nil
	}
	groups, err := network.Groups(by, labelMissing)
	if err != nil {
		return nil, nil, err
	}
	return groups.Codes, labelBlocks(groups, by[0]), nil
}

// labelBlocks makes a block of each group. The first attribute of those that were crossed gives its Group.
func labelBlocks(groups, first *network.Attribute) []Block {
	blocks := make([]Block, len(groups.Levels))
	for r, level := range groups.Levels {
		blocks[r].Label = level.Text
	}
	for i, r := range groups.Codes {
		if r != network.Missing && blocks[r].Group == "" {
			blocks[r].Group = network.MissingLabel
			if first.Codes[i] != network.Missing {
				blocks[r].Group = first.Value(i).String()
			}
		}
	}
	return blocks
}

func fittedForm(net *network.Network, family Family, shape Shape) *network.Network {
	if family == Bernoulli {
		net = net.Unweighted()
	}
	if shape == Directed {
		return net
	}
	return net.Undirected()
}

// blockAttributes returns the attributes that make the blocks.
func blockAttributes(net *network.Network, o Options) (by []*network.Attribute, err error) {
	for k, name := range o.By {
		attribute, err := net.Attribute(name)
		switch {
		case err != nil && strings.EqualFold(name, "id"):
			return nil, analysis.InputErrorf("%s would put each node in a block of its own; "+
				"choose an attribute that groups the nodes", optionBy.Set("id"))
		case err != nil:
			return nil, err
		case slices.Contains(o.By[:k], name):
			return nil, analysis.InputErrorf("%s names %q twice; give it once", optionBy, name)
		}
		by = append(by, attribute)
	}
	return by, nil
}

// attributesNeeded returns the attributes of which a node needs a value.
func attributesNeeded(net *network.Network, by []*network.Attribute, o Options) (needs []need, err error) {
	for _, attribute := range by {
		if o.Missing != BlockMissing {
			needs = append(needs, need{attribute, modesWith(net, attribute), true})
		}
	}
	for k, term := range o.terms() {
		if !term.Kind.ReadsAttribute() {
			continue
		}
		attribute, err := net.Attribute(term.Argument)
		if err != nil {
			return nil, fmt.Errorf("in the term %s: %w", o.Terms[k], err)
		}
		role := Sends*Role(analysis.OneIf(term.Kind.ReadsSender())) | Receives*Role(analysis.OneIf(term.Kind.ReadsReceiver()))
		needs = append(needs, need{attribute: attribute, role: role})
	}
	if o.Cluster != "" {
		attribute, err := net.Attribute(o.Cluster)
		if err != nil {
			return nil, analysis.Errorf("in %s: %w", optionCluster, err)
		}
		needs = append(needs, need{attribute: attribute, role: modesWith(net, attribute)})
	}
	return needs, nil
}

// groups numbers the blocks so that none holds both modes.
func (s *sample) groups() (group []int32, count int) {
	if s.Shape != TwoMode {
		return s.block, len(s.blocks)
	}
	group = slices.Clone(s.block)
	for i, role := range s.roles {
		if role == Receives {
			group[i] += int32(len(s.blocks))
		}
	}
	return group, 2 * len(s.blocks)
}

// spec returns the model that the options describe, on the sample.
func (s *sample) spec(o Options, unit float64) (likelihood.Spec, error) {
	ends, block := s.ends()
	covariates, err := s.covariates(o, ends, block)
	spec := likelihood.Spec{
		Family: likelihood.Family(o.Family), NodeEffects: o.Effects == NodeEffects, Unit: unit,
		Network: s.net, Dyads: s.dyads, Visible: s.visible, Block: block, Blocks: len(s.blocks), Covariates: covariates,
	}
	if err == nil && ends != nil {
		err = s.addRoles(&spec, ends)
	}
	return spec, err
}

func (s *sample) covariates(o Options, ends *terms.Ends, block []int32) (*terms.Covariates, error) {
	return terms.New(s.net, o.terms(), o.Networks, terms.Design{Ends: ends, NodeEffects: o.Effects == NodeEffects, Block: block})
}
