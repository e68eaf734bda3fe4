package mergesplit

// delta returns the change in length if the gathered items moved to another block. Their edges also change hands on each
// level above, up to the first where the two blocks have the same ancestor.
func (s *state) delta(lv *level, to int32) (delta float64) {
	from := lv.label[lv.links.items[0]]
	if lv.below == nil {
		delta = s.nodesDelta(from, to) + s.histogramDelta(from, to) + s.scores.delta(from, to)
	} else {
		delta = s.groupsDelta(lv, from, to, int32(len(lv.links.items)))
	}
	for up := lv.above; up.label[from] != up.label[to]; up = up.above {
		from, to = up.label[from], up.label[to]
		up.inheritLinks(s.sides)
		delta += s.groupsDelta(up, from, to, 0)
	}
	return delta
}

// blockCost returns the cost of a block of the finest level, if the gathered nodes joined it (1), left it (-1) or neither.
func (s *state) blockCost(r, sign int32) float64 {
	lv := s.finest
	k := &lv.links
	var in int32
	if s.Graph.Directed {
		in = lv.ends[1][r] + sign*k.ends[1]
	}
	return s.costs.Of(lv.size(r)+sign*int32(len(k.items)), lv.ends[0][r]+sign*k.ends[0], in)
}

// edgesWithin turns e_rr into a number of edges.
func (s *state) edgesWithin(count int32) int32 {
	if s.Graph.Directed {
		return count
	}
	return count / 2
}

// nodesDelta returns the change in the costs of the finest level's blocks, and in -ln e_rs! over their pairs.
func (s *state) nodesDelta(from, to int32) float64 {
	lv, g := s.finest, s.Graph
	k, factorials := &lv.links, g.Factorials
	delta := s.blockCost(from, -1) - s.blockCosts[from] + s.blockCost(to, 1) - s.blockCosts[to]
	for i := range s.sides {
		source, target := lv.row(i, from), lv.row(i, to)
		for _, t := range k.blocks[i] {
			if t != from && t != to {
				edges := k.to[i][t]
				delta += factorials.Of(source[t]) - factorials.Of(source[t]-edges)
				delta += factorials.Of(target[t]) - factorials.Of(target[t]+edges)
			}
		}
		delta += factorials.Of(source[to]) - factorials.Of(source[to]+k.across(i, from, to, s.sides))
		s.work += overhead + len(k.blocks[i])
	}
	source, target := lv.row(0, from)[from], lv.row(0, to)[to]
	delta += g.WithinGain(s.edgesWithin(source)) - g.WithinGain(s.edgesWithin(source-k.within(from, s.sides)))
	delta += g.WithinGain(s.edgesWithin(target)) - g.WithinGain(s.edgesWithin(target+k.within(to, s.sides)))
	return delta
}

// histogramDelta returns the change in -ln eta_rk!, where the gathered nodes are one or a whole block.
func (s *state) histogramDelta(from, to int32) (delta float64) {
	if !s.Model.Corrected {
		return 0
	}
	g, nodes := s.Graph, s.finest.links.items
	for i := range s.sides {
		source, target := s.histogram(i, from), s.histogram(i, to)
		if len(nodes) == 1 {
			class := g.Sides[i].Class[nodes[0]]
			delta += g.Partitions.Log(source[class]) - g.Partitions.Log(target[class]+1)
		} else {
			delta -= g.Factorials.Pooling(source, target)
		}
	}
	return delta
}

// groupsDelta returns the change in the terms of an upper level, when its links go from one block to another along with
// the given number of its items. If there are any, the blocks' sizes change, and with them the cost of all their pairs.
func (s *state) groupsDelta(lv *level, from, to, items int32) (delta float64) {
	g, k := s.Graph, &lv.links
	oldSource, oldTarget := lv.size(from), lv.size(to)
	newSource, newTarget := oldSource-items, oldTarget+items
	for i := range s.sides {
		source, target := lv.row(i, from), lv.row(i, to)
		others := k.blocks[i]
		if items > 0 {
			others = s.partners(lv, from)
		}
		for _, t := range others {
			if t != from && t != to {
				edges, n := k.to[i][t], lv.size(t)
				delta += g.PairCost(newSource*n, source[t]-edges) - g.PairCost(oldSource*n, source[t])
				delta += g.PairCost(newTarget*n, target[t]+edges) - g.PairCost(oldTarget*n, target[t])
			}
		}
		delta += g.PairCost(newSource*newTarget, source[to]+k.across(i, from, to, s.sides))
		delta -= g.PairCost(oldSource*oldTarget, source[to])
		s.work += overhead + 4*len(others)
	}
	source, target := lv.row(0, from)[from], lv.row(0, to)[to]
	delta += s.groupCost(newSource, source-k.within(from, s.sides)) - s.groupCost(oldSource, source)
	delta += s.groupCost(newTarget, target+k.within(to, s.sides)) - s.groupCost(oldTarget, target)
	return delta
}

// groupCost returns the terms of an upper level that depend only on a block's n items and its e_rr.
func (s *state) groupCost(n, within int32) float64 {
	g := s.Graph
	return g.PairCost(g.PairsWithin(n), s.edgesWithin(within)) - g.Factorials.Of(n)
}

// partners returns the blocks with which r can share edges: those of the other mode, if there are two.
func (s *state) partners(lv *level, r int32) []int32 {
	return lv.used[len(s.Graph.ModeSizes)-1-lv.mode[r]]
}

// childrenCost returns the terms that change when a block of a level is opened or closed under a parent: those of the
// partitions of this level and the next, and of the parent's pairs.
func (s *state) childrenCost(lv *level, parent int32) float64 {
	g, up := s.Graph, lv.above
	mode := up.mode[parent]
	items := int32(g.ModeSizes[mode])
	if lv.below != nil {
		items = int32(len(lv.below.used[mode]))
	}
	blocks, children := int32(len(lv.used[mode])), up.size(parent)
	// In the middle of a move, empty blocks can make more blocks than items. Any finite cost will do then, as it cancels.
	cost := g.GroupingCost(items, min(blocks, items))
	if s.Model.Nested {
		cost += g.GroupingCost(blocks, min(int32(len(up.used[mode])), blocks))
	} else {
		cost += g.Factorials.Of(children) // the flat model has no partition of the blocks, so this takes it out of groupCost
	}
	for i := range s.sides {
		row := up.row(i, parent)
		for _, t := range s.partners(up, parent) {
			if t != parent {
				cost += g.PairCost(children*up.size(t), row[t])
			}
		}
	}
	s.work += up.blocks()
	return cost + s.groupCost(children, up.row(0, parent)[parent])
}
