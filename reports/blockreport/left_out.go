package blockreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/blockmodel"

	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// gaps tells the opening of a report which roles and which pairs are not in the fit.
func (k *knownBlocks) gaps() string {
	lost, silent := map[blockmodel.Role]int{}, 0
	for _, l := range k.LeftOut {
		lost[l.Role] += len(l.Nodes)
		if l.Reason == blockmodel.NotObserved && l.Role != blockmodel.Receives {
			silent += len(l.Nodes)
		}
	}
	var roles []string
	for _, d := range k.sides() {
		if nodes := lost[d.role]; k.directed() && nodes > 0 {
			roles = append(roles, document.Count(nodes, "node")+" as "+prose.Agreeing(nodes, "a "+d.noun, d.noun+"s"))
		}
	}
	nonRespondents := ""
	switch {
	case silent > 0 && k.directed():
		nonRespondents = "The outgoing arcs of " + document.Integer(silent) + " of those senders were not observed."
	case silent > 0:
		nonRespondents = fmt.Sprintf("The fit leaves out %s with no observed pair.", document.Count(silent, "node"))
	}
	leftOut := ""
	if roles != nil {
		leftOut = k.rolesLeftOut() + prose.Listing(" By role, it leaves out %s.", roles)
	}
	return prose.Sentences(leftOut, nonRespondents, k.unobserved())
}

func (k *knownBlocks) unobserved() string {
	if k.Unobserved == 0 {
		return ""
	}
	pair := "pair"
	if k.directed() {
		pair = "ordered pair"
	}
	return fmt.Sprintf("Among the fitted nodes, %s %s not observed, and %s neither as tied nor as untied.",
		document.Count(k.Unobserved, pair), prose.Agreeing(k.Unobserved, "was", "were"),
		prose.Agreeing(k.Unobserved, "counts", "count"))
}

// roleName is the role in which nodes were left out.
func roleName(l blockmodel.LeftOut) string {
	return map[blockmodel.Role]string{blockmodel.Sends: "sender", blockmodel.Receives: "receiver"}[l.Role]
}

// leftOutPhrase counts some nodes that were left out, with the reason and the role.
func (k *knownBlocks) leftOutPhrase(l blockmodel.LeftOut) string {
	phrase := document.Count(len(l.Nodes), "node") + " " + k.reasonPhrase(l)
	if l.Role == 0 {
		return phrase
	}
	return phrase + " (as " + prose.Agreeing(len(l.Nodes), "a "+roleName(l), roleName(l)+"s") + ")"
}

func (k *knownBlocks) reasonPhrase(l blockmodel.LeftOut) string {
	ties := map[blockmodel.Role]string{0: k.tie(), blockmodel.Sends: "outgoing arc", blockmodel.Receives: "incoming arc"}[l.Role]
	switch {
	case l.Reason == blockmodel.NotSelected:
		return "outside the selection"
	case l.Reason == blockmodel.MissingAttribute:
		return "with a missing attribute"
	case l.Reason == blockmodel.OneNodeBlock && l.Role != 0:
		return "with no other " + roleName(l) + " in the block"
	case l.Reason == blockmodel.OneNodeBlock:
		return "alone in a block"
	case l.Reason == blockmodel.EdgelessBlock:
		return "in blocks with no " + ties
	case l.Reason == blockmodel.Isolate:
		return "with no " + ties
	case l.Reason == blockmodel.NotObserved:
		return "whose " + ties + "s were not observed"
	case l.Reason == blockmodel.UnobservedBlock:
		return "in blocks whose pairs with some block were not observed"
	case l.Reason == blockmodel.TiedToEveryone && l.Role != 0:
		return "with every possible " + ties
	}
	return string(l.Reason)
}

// named is the most blocks or nodes that a cell names.
const named = 20

func (k *knownBlocks) leftOut(s *document.Section) {
	if len(k.LeftOut) == 0 {
		s.Textf("Every node was fitted.")
	} else {
		k.leftOutNodes(s)
	}
	switch all := k.net.Dyads().UnobservedCount(); {
	case all > k.Unobserved:
		s.Textf("%s", prose.Sentences("The network has "+document.Count(all, "unobserved pair")+".", k.unobserved()))
	case all > 0:
		s.Textf("%s", k.unobserved())
	}
	k.emptyPairs(s)
}

// rolesLeftOut counts each node of a directed network once.
func (k *knownBlocks) rolesLeftOut() string {
	oneRole := seq.Filter(k.Roles, func(r blockmodel.Role) bool { return r == blockmodel.Sends || r == blockmodel.Receives })
	return fmt.Sprintf("Of the network’s %s, the fit leaves out %s altogether and %s in one role only.",
		document.Count(len(k.Roles), "node"), prose.OrNone(len(k.Roles)-k.Nodes), prose.OrNone(len(oneRole)))
}

func (k *knownBlocks) leftOutNodes(s *document.Section) {
	out := k.net.NodeCount() - k.Nodes
	caption := fmt.Sprintf("Of the network’s %s, %s %s left out.",
		document.Count(k.net.NodeCount(), "node"), document.Integer(out), prose.Agreeing(out, "was", "were"))
	t := table.Of(k.LeftOut, []string{"Reason", "Nodes", "Whole blocks"}, func(l blockmodel.LeftOut) []table.Value {
		blocks, reason := l.Blocks, string(l.Reason)
		if !k.look.IDs && (l.Reason == blockmodel.OneNodeBlock || len(l.Nodes) < 2*len(blocks) || k.twoMode()) {
			blocks = nil // the label of a block of one is that node's own value, and with two modes any block may be such
		}
		if k.directed() {
			reason = k.reasonPhrase(l)
		}
		return []table.Value{table.Text(reason), table.Integer(len(l.Nodes)), table.Text(prose.Series(blocks, named))}
	})
	if k.directed() {
		caption = k.rolesLeftOut() + " A node that is left out as a sender may still receive, and the reverse."
		as := table.ColumnOf("Left out as", k.LeftOut, func(l blockmodel.LeftOut) table.Value {
			return table.Text(cmp.Or(roleName(l), "both"))
		})
		t.Columns = slices.Insert(t.Columns, 0, as)
	}
	if k.look.IDs {
		t.Columns = append(t.Columns, table.ColumnOf("Ids", k.LeftOut, func(l blockmodel.LeftOut) table.Value {
			return table.Text(prose.Series(l.Nodes, named))
		}))
	}
	s.Table(caption, t)
}

func (k *knownBlocks) emptyPairs(s *document.Section) {
	names := func(pairs []blockmodel.Pair) string {
		return prose.Series(seq.Map(seq.Filter(k.pairs, joinedIn(pairs)), func(p blockPair) string { return p.name }), 3*named)
	}
	if len(k.Empty) > 0 {
		have := prose.Agreeing(len(k.Empty), "has", "have")
		are := prose.Agreeing(len(k.Empty), "is", "are")
		s.Textf("%s of blocks %s no %s, and so %s never joined: %s.",
			document.Count(len(k.Empty), "pair"), have, k.tie(), are, names(k.Empty))
	}
	if len(k.Complete) > 0 {
		s.Textf("In %s of blocks, every dyad is tied: %s.", document.Count(len(k.Complete), "pair"), names(k.Complete))
	}
	if len(slices.Concat(k.Empty, k.Complete)) == 0 {
		s.Textf("No pair of blocks is empty or complete.")
	}
}
