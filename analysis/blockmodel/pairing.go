package blockmodel

import (
	"context"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/change"
	"blockfit/analysis/network"
)

// pair restores the fits, and matches their nodes by id. It completes the design and the test's counts of nodes.
func (t *ChangeTest) pair(ctx context.Context, fits []Fitted, design *change.Design) ([]change.Fit, error) {
	all, errs := make([]restored, len(fits)), make([]error, len(fits))
	analysis.Parallel(len(fits), func(k int) {
		o := fits[k].Options
		o.Errors, o.Separation = t.Errors, Adjust
		all[k], errs[k] = restore(ctx, fits[k].Network, o, fits[k].Result)
	})
	var ids []string
	for k, f := range all {
		if errs[k] != nil {
			return nil, fmt.Errorf("reading the fit %s: %w", fits[k].Name, errs[k])
		}
		if own := f.sample.net.IDs(); slices.Contains(network.MatchIDs(own, ids), -1) {
			ids = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, own))))
		}
	}
	u := newUnits(len(ids), len(t.Blocks))
	paired, seen := make([]change.Fit, len(fits)), make([]int, len(ids))
	for k, f := range all {
		nodes := network.MatchIDs(f.sample.net.IDs(), ids)
		units, err := u.of(f, nodes, t.Cluster)
		if err != nil {
			return nil, err
		}
		paired[k] = change.Fit{At: f.at, Assume: f.assume}
		for end := range f.at.Model.Block {
			i := end
			if roles := f.at.Model.Roles; roles != nil {
				i = int(roles.Node[end])
			}
			paired[k].Node, paired[k].Unit = append(paired[k].Node, int32(nodes[i])), append(paired[k].Unit, units[i])
		}
		for _, node := range nodes {
			seen[node]++
			t.PairedNodes += analysis.OneIf(seen[node] == 2)
		}
	}
	t.Nodes, design.Nodes, design.Stratum = len(ids), len(ids), u.stratum
	return paired, nil
}

// units are what the jackknife deletes from all fits at once: a node, or a cluster. Each is in the stratum of the block in which
// it is first met. A large stratum is dealt into groups that are deleted whole, so that the cost does not grow with the nodes
// (Kott, Journal of Official Statistics 17, 2001).
type units struct {
	stratum   []int // of each unit
	strata    map[stratumKey]*stratumUnits
	most      int     // units in a stratum
	ofNode    []int32 // or -1
	ofCluster map[string]int32
}

// A stratumKey is a block of one mode.
type stratumKey struct {
	label string
	role  Role
}

type stratumUnits struct {
	number, dealt int
	units         []int32
}

func newUnits(nodes, blocks int) *units {
	const inAll, fewest = 4096, 128
	return &units{
		strata: map[stratumKey]*stratumUnits{}, most: max(fewest, inAll/blocks),
		ofNode: slices.Repeat([]int32{-1}, nodes), ofCluster: map[string]int32{},
	}
}

// deal returns the next unit of a stratum.
func (u *units) deal(key stratumKey) int32 {
	s := u.strata[key]
	if s == nil {
		s = &stratumUnits{number: len(u.strata)}
		u.strata[key] = s
	}
	if s.dealt < u.most {
		s.units = append(s.units, int32(len(u.stratum)))
		u.stratum = append(u.stratum, s.number)
	}
	s.dealt++
	return s.units[(s.dealt-1)%u.most]
}

// of returns the unit of each node of a fit, given their numbers among all nodes. Clusters are matched by their values.
func (u *units) of(f restored, nodes []int, cluster string) (units []int32, err error) {
	s := f.sample
	var attribute *network.Attribute
	if cluster != "" {
		attribute, err = s.net.Attribute(cluster)
		if err != nil {
			return nil, err
		}
	}
	for i, node := range nodes {
		key := stratumKey{s.blocks[s.block[i]].Label, bothRoles}
		if s.Shape == TwoMode {
			key.role = s.roles[i]
		}
		if attribute == nil || f.clusters.alone[i] {
			if u.ofNode[node] < 0 {
				u.ofNode[node] = u.deal(key)
			}
			units = append(units, u.ofNode[node])
			continue
		}
		value := attribute.Value(i).String()
		if _, met := u.ofCluster[value]; !met {
			u.ofCluster[value] = u.deal(key)
		}
		units = append(units, u.ofCluster[value])
	}
	return units, nil
}
