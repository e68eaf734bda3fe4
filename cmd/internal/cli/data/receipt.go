// Package data has the commands that bring networks into a workspace, change them and describe them.
package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/terminal"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/formats"
	"blockfit/workspace/project"
)

// shownNetwork is a network as --json prints it.
type shownNetwork struct {
	workspace.Version
	formats.Receipt
	Weight      float64          `json:"weight"`
	Isolates    int              `json:"isolates"`
	Modes       []int            `json:"modes,omitempty"`      // the nodes of each, if there are two
	Unobserved  int              `json:"unobserved,omitempty"` // pairs
	Reciprocity *float64         `json:"reciprocity,omitempty"`
	Attributes  []shownAttribute `json:"attributes"`
	shownEvents
}

// savedNetwork is the receipt of a step that stores a network, as --json prints it.
type savedNetwork struct {
	shownNetwork
	Stored bool `json:"stored"`
}

func describeNetwork(v workspace.Version, net *network.Network, r formats.Receipt) shownNetwork {
	return describeContent(net, describeAttributes(net)).as(v, r)
}

// as adds what the workspace knows of a network.
func (n shownNetwork) as(v workspace.Version, r formats.Receipt) shownNetwork {
	r.Warnings = append(analysis.Warnings{}, r.Warnings...) // lists, never null
	r.OtherWeights = append([]string{}, r.OtherWeights...)
	n.Version, n.Receipt = v, r
	return n
}

func describeContent(net *network.Network, attributes []shownAttribute) shownNetwork {
	shown := shownNetwork{
		Weight: net.TotalWeight(), Isolates: net.Isolates(), Unobserved: net.Dyads().UnobservedCount(),
		Attributes: attributes, shownEvents: describeEvents(net.Events()),
	}
	if sizes := net.Dyads().ModeSizes(); net.TwoMode() {
		shown.Modes = sizes[:]
	}
	if reciprocity, exists := net.Reciprocity(); exists {
		shown.Reciprocity = &reciprocity
	}
	return shown
}

// targetFlags adds the flags of every command that stores a network under a name.
func targetFlags(command *cobra.Command, target *project.Target, nameUsage string) {
	command.Flags().StringVar(&target.Name, "name", "", nameUsage)
	command.Flags().BoolVar(&target.Replace, "replace", false,
		"let the name pass to different content; the old version and its runs stay")
}

// printSaved prints the receipt of a network that a step has made.
func printSaved(ctx context.Context, a *app.App, p *project.Project, saved *project.Saved, target project.Target) error {
	noticeUnchanged(a, saved)
	shown := describeNetwork(saved.Version, saved.Network, saved.Receipt.Receipt)
	defer a.Warn(saved.Receipt.Warnings...)
	err := a.Out.Emit(savedNetwork{shown, saved.Stored}, func() { printNetwork(a, shown) })
	if err != nil || !saved.Stored || !target.Replace {
		return err
	}
	noticeKept(a, saved)
	return noticeOutdated(ctx, a, p, saved.Version.Name)
}

func noticeUnchanged(a *app.App, saved *project.Saved) {
	if !saved.Stored {
		a.Out.Noticef("%s already has this content, so nothing new was stored", saved.Version.Name)
	}
}

// noticeOutdated follows the change of a network, and says how to bring what rests on it up to date.
func noticeOutdated(ctx context.Context, a *app.App, p *project.Project, name string) error {
	if a.Out.Quiet {
		return nil
	}
	due, err := p.Update(context.WithoutCancel(ctx), project.Update{Network: name, DryRun: true})
	if err == nil && len(due.Steps) > 0 {
		a.Out.Noticef("this puts %s out of date; run `blockfit update`", document.Count(len(due.Steps), "earlier step"))
	}
	return err
}

// noticeKept says which attributes took values from the version that was replaced.
func noticeKept(a *app.App, saved *project.Saved) {
	var kept []string
	for _, change := range saved.Kept {
		if change.New {
			kept = append(kept, change.Attribute)
		} else {
			kept = append(kept, document.Count(change.Values, "corrected value")+" of "+change.Attribute)
		}
	}
	if saved.Stored && len(kept) > 0 {
		a.Out.Noticef("the nodes that remain keep %s; to start afresh, use another --name", strings.Join(kept, ", "))
	}
}

// printNetwork prints a network's size, what reading it merged or set aside, any further fields, and
// its attributes.
func printNetwork(a *app.App, n shownNetwork, further ...terminal.Field) {
	edges, kind := document.Count(n.Edges, "edge"), "undirected"
	if n.Directed {
		edges, kind = document.Count(n.Edges, "arc"), "directed"
	}
	weights := "none"
	if n.Weighted {
		weights = "total " + terminal.SpellCell(wholeOrNot(n.Weight))
		if n.WeightColumn != "" {
			weights += fmt.Sprintf(", from %q", n.WeightColumn)
		}
	}
	if len(n.OtherWeights) > 0 {
		weights += "; --weight could pick the column " + strings.Join(n.OtherWeights, " or ")
	}
	repeats := document.Count(n.Merged, "repeat") + " of a pair that was already listed"
	if !n.Weighted {
		repeats += "; importing with --merge sum would count them"
	}
	var fields terminal.Fields
	if n.Modes != nil {
		kind = "two modes"
		fields.Add("modes", document.Count(n.Modes[0], "node")+" in the first and "+document.Integer(n.Modes[1])+" in the second")
	}
	fields.Add("weights", weights)
	fields = append(fields, n.eventFields()...)
	if n.Reciprocity != nil {
		fields.Add("reciprocity", document.Number(*n.Reciprocity)+" of the arcs are returned")
	}
	fields.Add("unobserved", ifAny(n.Unobserved, document.Count(n.Unobserved, "pair")))
	fields.Add("isolates", ifAny(n.Isolates, document.Count(n.Isolates, "node")+" with no edge"))
	fields.Add("listed", ifAny(n.Rows, document.Count(n.Rows, "edge")+", read as "+n.Format))
	fields.Add("merged", ifAny(n.Merged, repeats))
	fields.Add("set aside", ifAny(n.Loops, document.Count(n.Loops, "self-loop")))
	fields.Add("set aside", ifAny(n.Zeros, document.Count(n.Zeros, "edge")+" of weight 0"))
	fields.Add("hash", n.Hash)
	a.Out.Title(fmt.Sprintf("%s: %s, %s, %s", n.Name, document.Count(n.Nodes, "node"), edges, kind))
	a.Out.Fields(append(fields, further...))
	if len(n.Attributes) > 0 {
		a.Out.Print("\n")
		a.Out.Table(attributeTable(n.Attributes, 4))
	}
}

func ifAny(n int, text string) string {
	if n == 0 {
		return ""
	}
	return text
}

// wholeOrNot keeps a whole number from being rounded for display.
func wholeOrNot(x float64) table.Value {
	if x == float64(int64(x)) {
		return table.Integer(int64(x))
	}
	return table.Number(x)
}

// suggestFit names the likely first fit: on the blocks of an attribute, if one could give them. Of several it takes the one
// with the most groups that are not tiny, since two or three blocks can show little.
func suggestFit(a *app.App, name string, net *network.Network) {
	const fairSize = 10
	var best shownAttribute
	for k, attribute := range describeAttributes(net) {
		onlyModes := net.TwoMode() && net.Attributes()[k].Divides(net)
		finer := attribute.Distinct > best.Distinct && attribute.Distinct*fairSize <= net.NodeCount()
		if attribute.couldGiveBlocks() && !onlyModes && (best.Name == "" || finer) {
			best = attribute
		}
	}
	if best.Name != "" {
		a.Next("fit", "blocks", name, "--by", best.Name)
		return
	}
	if net.Dyads().HasUnobserved() {
		a.Next("fit", "sbm", name, "--method", "vem")
		return
	}
	a.Next("fit", "sbm", name)
}

func (s shownAttribute) couldGiveBlocks() bool {
	hasLoneNode := slices.ContainsFunc(s.Levels, func(level shownLevel) bool { return level.Nodes < 2 })
	fewLevels := 1 < s.Distinct && s.Distinct <= mostLevels
	return s.Type == table.KindText.String() && s.Missing == 0 && fewLevels && !hasLoneNode && !strings.Contains(s.Name, ",")
}
