package latentreport

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/latent"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// A colouring sorts the nodes of a map into groups. The zero colouring leaves them all alike.
type colouring struct {
	name       string
	groups     []int32
	labels     []string
	nodeLabels []string // nil unless the nodes may be named
	unnamed    int      // smaller groups, which are grey
	explained  float64  // the share of the variance of the positions that lies between groups
}

// chooseColouring says how the nodes of a map are coloured and labelled.
func chooseColouring(net *network.Network, positions geometry.Points, look reports.Look) colouring {
	c := chooseGroups(net, positions, look)
	c.nodeLabels = look.NodeLabels(net)
	return c
}

// chooseGroups takes the reader's attribute. If there is none, it takes the attribute whose groups explain most of the
// variance of the positions, provided that is more than a tenth, and otherwise any two modes.
func chooseGroups(net *network.Network, positions geometry.Points, look reports.Look) (best colouring) {
	const leastExplained = 0.1
	if look.Color != nil {
		name, groups, labels := partitionreport.AttributeGroups(look.Color)
		if labels == nil {
			labels = seq.Map(look.Color.Levels, table.Value.String)
		}
		return newColouring(name, groups, labels, positions, look)
	}
	for _, attribute := range net.Attributes() {
		if name, groups, labels := partitionreport.AttributeGroups(attribute); len(labels) > 1 {
			if c := newColouring(name, groups, labels, positions, look); c.explained > max(best.explained, leastExplained) {
				best = c
			}
		}
	}
	if mode, err := net.Attribute(network.ModeAttribute); best.labels == nil && net.TwoMode() && err == nil {
		return newColouring(mode.Name, mode.Codes, seq.Map(mode.Levels, table.Value.String), positions, look)
	}
	return best
}

// newColouring gives a colour to each of the largest groups, and lists them in reading order.
func newColouring(name string, groups []int32, labels []string, positions geometry.Points, look reports.Look) colouring {
	c := colouring{name: name, explained: positions.Explained(groups)}
	all, sizes := partition.Order(groups), partition.Sizes(groups)
	largest := seq.Filter(all, func(group int32) bool { return !look.Hides(sizes[group]) })
	largest = largest[:min(len(largest), partitionreport.ColouredBlocks)]
	c.unnamed = len(all) - len(largest)
	slices.Sort(largest)
	renumbered := slices.Repeat([]int32{network.Missing}, len(labels))
	sortable := func(k int) reports.Sortable {
		return reports.Sortable{Label: labels[largest[k]], Size: sizes[largest[k]]}
	}
	for k, rank := range look.Arrange(len(largest), sortable) {
		renumbered[largest[rank]] = int32(k)
		c.labels = append(c.labels, labels[largest[rank]])
	}
	c.groups = seq.Map(groups, func(group int32) int32 {
		if group == network.Missing {
			return group
		}
		return renumbered[group]
	})
	return c
}

func (c colouring) finding() string {
	if len(c.labels) < 2 || math.IsNaN(c.explained) {
		return ""
	}
	return fmt.Sprintf("The groups of %s account for %s of the variance of the positions "+
		"(R², adjusted for the number of groups).",
		c.name, prose.Percent(c.explained))
}

func (c colouring) caption() string {
	switch {
	case c.groups == nil:
		return ""
	case c.unnamed > 0:
		return fmt.Sprintf(" Colour shows %s; the smallest %s %s grey.",
			c.name, document.Count(c.unnamed, "group"), prose.Agreeing(c.unnamed, "is", "are"))
	case slices.Contains(c.groups, network.Missing):
		return fmt.Sprintf(" Colour shows %s, and nodes that lack it are grey.", c.name)
	}
	return fmt.Sprintf(" Colour shows %s.", c.name)
}

// plane returns the coordinates along an axis and the next one. On the last axis, y is a fixed jitter that keeps nodes apart.
func plane(points geometry.Points, axis int) (x, y []float64) {
	x, y = make([]float64, points.Len()), make([]float64, points.Len())
	band := 2 * points.Radius()
	for i := range x {
		x[i] = points.At(i)[axis]
		if axis+1 < points.Dim {
			y[i] = points.At(i)[axis+1]
		} else {
			y[i] = band * (float64(analysis.Mix(uint64(i)))/math.MaxUint64 - 0.5)
		}
	}
	return x, y
}

// emptyMap returns a map of the plane of an axis and the next, which has yet to get its positions.
func (c colouring) emptyMap(dimensions, axis int) figures.NodeMap {
	m := figures.NodeMap{Labels: c.nodeLabels, Groups: c.groups, GroupLabels: c.labels, GroupsOf: c.name}
	m.XLabel, m.YLabel = fmt.Sprint("dimension ", axis+1), fmt.Sprint("dimension ", axis+2)
	if axis+1 == dimensions {
		m.YLabel = "random spread"
	}
	return m
}

// planeMap draws the plane of an axis and the next, with ellipses if there is a spread.
func planeMap(net *network.Network, points geometry.Points, spread *latent.Spread, axis int, c colouring) figures.NodeMap {
	m := c.emptyMap(points.Dim, axis)
	m.Network = net
	m.X, m.Y = plane(points, axis)
	if spread == nil {
		return m
	}
	m.Ellipses = make([]figures.Covariance, points.Len())
	for i := range m.Ellipses {
		m.Ellipses[i].XX = spread.Covariance(i, axis, axis)
		if axis+1 < points.Dim {
			m.Ellipses[i].XY, m.Ellipses[i].YY = spread.Covariance(i, axis, axis+1), spread.Covariance(i, axis+1, axis+1)
		} else {
			m.Ellipses[i].XX *= 3.841 / 5.991 // the 95% points of chi-squared on 1 and 2 degrees of freedom
		}
	}
	return m
}

func projectionCaption(points geometry.Points) string {
	switch points.Dim {
	case 1:
		return " Only the horizontal axis is fitted; the nodes are scattered vertically to be seen."
	case 2:
		return ""
	}
	x, y := plane(points, 0)
	total := max(points.Radius()*points.Radius(), math.SmallestNonzeroFloat64)
	shown := (stat.PopVariance(x, nil) + stat.PopVariance(y, nil)) / total
	return fmt.Sprintf(" These first two of the %d dimensions hold %s of the variance, "+
		"so nodes may be further apart than they look.", points.Dim, prose.Percent(shown))
}

func mainMap(s *document.Section, net *network.Network, r *latent.Result, c colouring, look reports.Look) {
	caption := fmt.Sprintf("The fitted positions (%s), with the edges. Only distances have meaning: "+
		"the map may be turned or mirrored.", r.Estimate)
	look.Figure(s, "map", caption+c.caption()+projectionCaption(r.Positions), planeMap(net, r.Positions, nil, 0, c))
	if r.Posterior != nil {
		look.Figure(s, "uncertainty", "The same map with each node’s 95% region, taking its aligned draws as normal. "+
			"Neighbours move together, so the distance between two of them may be known better than their ellipses suggest.",
			planeMap(net, r.Positions, r.Posterior, 0, c))
	}
	if r.Dim > 2 {
		axis := min(2, r.Dim-2)
		look.Figure(s, "map-further", fmt.Sprintf("The same map along dimensions %d and %d.",
			axis+1, axis+2), planeMap(net, r.Positions, nil, axis, c))
	}
}

func modeMaps(s *document.Section, net *network.Network, sampling *latent.Sampling, c colouring, look reports.Look) {
	s.Textf("Each of these arrangements explains the edges, and the chains did not pass freely between them. " +
		"The number of chains in a mode says nothing of its probability. Trust only what holds in all of them.")
	s.Table("The modes, and the Procrustes distance of each from the first.",
		reports.Headed(modeSummary(sampling), map[string]string{"mean loglik": "Mean log-likelihood"}))
	first := latent.Embedding{IDs: net.IDs(), Positions: sampling.Modes[0].Positions}
	second := latent.Embedding{IDs: net.IDs(), Positions: sampling.Modes[1].Positions}
	if between, err := latent.Compare(first, second); err == nil && c.nodeLabels != nil {
		const named = 8
		ids := seq.Map(between.Moved[:min(named, len(between.Moved))], func(m latent.Move) string { return m.ID })
		s.Textf("The nodes that differ most between the first two modes are %s.", prose.Series(ids, named))
	}
	var panels []figures.NodeMap
	for k, mode := range sampling.Modes {
		m := planeMap(net, mode.Positions, mode.Spread, 0, c)
		m.Title = fmt.Sprintf("Mode %d", k+1)
		panels = append(panels, m)
	}
	look.Figure(s, "modes", "The mean positions in each mode, aligned with the first. "+
		"Where a mode’s own chains converged, ellipses are 95% regions within that mode alone.", figures.Grid(2, panels...))
}
