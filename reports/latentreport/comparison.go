package latentreport

import (
	"fmt"

	"blockfit/analysis/latent"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/prose"
)

// ComparisonHeadline gives the Procrustes distance.
func ComparisonHeadline(c *latent.Comparison) string {
	headline := "Procrustes distance " + document.Number(c.Distance)
	if c.NoGeometry != nil {
		headline += ", but no geometry found"
	}
	return headline
}

// ComparisonSummary says how far apart two maps are, and which nodes moved most.
func ComparisonSummary(c *latent.Comparison, _ reports.Look) *document.Section {
	const listed = 10
	s := document.New("")
	s.Textf("%s", separation(c))
	if c.NoGeometry != nil {
		return s
	}
	moved := moveTable(c)
	moved.Rows = min(moved.Rows, listed)
	s.Table("The nodes that moved most", moved)
	return s
}

// ComparisonTables lists the tables of a comparison.
func ComparisonTables() []reports.Table[latent.Comparison] {
	return []reports.Table[latent.Comparison]{reports.TableOf("moved", moveTable)}
}

// ComparisonSection fills the section of a comparison of two maps. The network is the first one's.
func ComparisonSection(
	s *document.Section, net *network.Network, c *latent.Comparison, overlay latent.Overlay, look reports.Look,
) {
	const listed = 15
	s.Textf("%s", separation(c))
	if c.NoGeometry != nil {
		s.Methods(alignment)
		return
	}
	s.PaperTable("The agreement of the two maps.", agreementTable(c), "")

	shared := make([]bool, net.NodeCount())
	for _, node := range overlay.Nodes {
		shared[node] = true
	}
	if look.Color != nil {
		net = net.WithAttributes(look.Color)
	}
	net = net.Subset(shared)
	if look.Color != nil {
		look.Color, _ = net.Attribute(look.Color.Name) // it was just added
	}
	colours := chooseColouring(net, overlay.First, look)
	m := colours.emptyMap(overlay.First.Dim, 0)
	m.FromX, m.FromY = plane(overlay.First, 0)
	m.X, m.Y = plane(overlay.Second, 0)
	if overlay.First.Dim == 1 {
		m.Y = m.FromY
	}
	look.Figure(s, "overlay", fmt.Sprintf("Each node in %s (hollow), joined to itself in %s (filled), which is turned, "+
		"mirrored and shifted to fit.%s%s",
		c.Names[0], c.Names[1], colours.caption(), projectionCaption(overlay.First)), m)

	if look.IDs {
		moved := moveTable(c)
		moved.Rows = min(moved.Rows, listed)
		id := moved.Columns[0].Cell
		moved.Columns[0].Cell = func(row int) table.Value { return table.Text(look.NodeLabel(id(row).Text)) }
		s.Table("The nodes that moved most. A node with few edges is loosely placed, and may move far by chance.",
			reports.Headed(moved, map[string]string{"id": "Node"}))
	}
	s.Methods(alignment)
}

const alignment = "We compared two latent space models (Hoff et al., 2002). " +
	"The maps were aligned on their shared nodes by the rotation, " +
	"reflection and translation that minimise the sum of squared distances " +
	"between corresponding nodes, without scaling. The Procrustes distance is the root mean square of those distances. " +
	"The congruence is the cosine between the two centred, aligned configurations."

func agreementTable(c *latent.Comparison) table.Table {
	headings := []string{"First", "Second", "Shared nodes", "Procrustes distance", "Congruence"}
	return table.Of([]*latent.Comparison{c}, headings, func(c *latent.Comparison) []table.Value {
		return []table.Value{
			table.Text(c.Names[0]), table.Text(c.Names[1]), table.Integer(c.Nodes), table.Number(c.Distance),
			table.Number(c.Congruence),
		}
	})
}

// separation says how far apart two maps are.
func separation(c *latent.Comparison) string {
	if c.NoGeometry != nil {
		return fmt.Sprintf("With no geometry found in %s, the Procrustes distance of %s between %s and %s says nothing of how "+
			"the nodes moved.", prose.Series(c.NoGeometry, len(c.NoGeometry)),
			document.Number(c.Distance), c.Names[0], c.Names[1])
	}
	text := fmt.Sprintf("The Procrustes distance between %s and %s is %s: that is how far a typical one of the %s moves, "+
		"on maps of radius %s and %s.",
		c.Names[0], c.Names[1], document.Number(c.Distance), document.Count(c.Nodes, "shared node"),
		document.Number(c.Radii[0]), document.Number(c.Radii[1]))
	if c.Congruence.Exists() {
		text += fmt.Sprintf(" Leaving size aside, their congruence is %.3f, where 1 is the same shape.", c.Congruence)
	}
	if c.Dims[0] != c.Dims[1] {
		text += fmt.Sprintf(" They have %d and %d dimensions, so the flatter map was set in the space of the other.",
			c.Dims[0], c.Dims[1])
	}
	return text
}

// moveTable lists the nodes that moved most.
func moveTable(c *latent.Comparison) table.Table {
	return table.Of(c.Moved, []string{"id", "distance"}, func(m latent.Move) []table.Value {
		return []table.Value{table.Text(m.ID), table.Number(m.Distance)}
	})
}
