package blockreport

import (
	"cmp"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/reports/prose"
)

// A side is the rows or the columns of the table of pairs. An undirected fit has one, which is both.
type side struct {
	role    blockmodel.Role // 0 if undirected
	noun    string          // for one of its nodes
	where   string          // ends "two blocks ..."
	heading string          // of an axis
	blocks  []int           // in reading order
}

func (l blockList) sides() []side {
	switch {
	case l.directed():
		return []side{
			{blockmodel.Sends, "sender", "that send", "sender", l.rows},
			{blockmodel.Receives, "receiver", "that receive", "receiver", l.columns},
		}
	case l.twoMode():
		return []side{
			{blockmodel.Sends, "first-mode node", "in the first mode", prose.ModeNames[0], l.rows},
			{blockmodel.Receives, "second-mode node", "in the second mode", prose.ModeNames[1], l.columns},
		}
	}
	return []side{{noun: "node", blocks: l.order}}
}

// rowsAndColumns returns the two sides, which may be the same.
func (l blockList) rowsAndColumns() (rows, columns side) {
	sides := l.sides()
	return sides[0], sides[len(sides)-1]
}

// title heads an axis along which the side's blocks lie.
func (d side) title() string { return cmp.Or(d.heading, "block") }

// effectAxis titles an axis of the side's effects, which have a symbol only if there is one side.
func (d side) effectAxis(symbol string) string {
	if d.heading == "" {
		return "effect " + symbol
	}
	return d.heading + " effect"
}

// effects returns those of the side's blocks in the result's order, or of its nodes in the network's.
func (d side) effects(e blockmodel.Estimates) []blockmodel.Effect {
	switch d.role {
	case blockmodel.Sends:
		return e.SenderEffects
	case blockmodel.Receives:
		return e.ReceiverEffects
	}
	return e.Effects
}

// discsOfNodes returns, for each node of the network, the place of its block in the reading order, or -1 if the node was not
// fitted on that side.
func (k *knownBlocks) discsOfNodes(d side) []int32 {
	place := make([]int32, len(k.BlockList))
	for _, r := range d.blocks {
		place[k.list[r].index] = int32(slices.Index(k.order, r))
	}
	places := slices.Repeat([]int32{-1}, len(k.Membership))
	for i, index := range k.Membership {
		if index >= 0 && (d.role == 0 || k.Roles[i]&d.role != 0) {
			places[i] = place[index]
		}
	}
	return places
}
