package project

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/redact"
)

func dataOf(v workspace.Version) reports.Data {
	return reports.Data{Network: v.Name, Version: v.ID, Hash: v.Hash, AttributesHash: v.AttributesHash}
}

// provenance returns what the log says of the version or run with that id.
func (r *reporter) provenance(ctx context.Context, id string) (reports.Record, error) {
	p, err := r.Provenance(ctx, id)
	if err != nil {
		return reports.Record{}, err
	}
	record := reports.Record{ID: id, Blockfit: p.Version, Time: p.Time}
	var files []string
	for _, source := range p.Sources {
		files = append(files, source.File)
		shown := reports.Source{File: redact.BaseName(source.File), SHA256: source.SHA256}
		if !slices.Contains(record.Sources, shown) {
			record.Sources = append(record.Sources, shown)
		}
	}
	record.Command = redact.Folders(p.Command, files)
	for _, note := range p.Notes {
		record.Notes = append(record.Notes, reports.Note{Text: note.Text, Time: note.Time, Retracts: note.Retracts})
	}
	for _, input := range p.Inputs {
		if !carriesData(input) {
			continue
		}
		v, err := r.versionBehind(ctx, input)
		if errors.Is(err, workspace.ErrNotFound) {
			continue // a job's workspace holds a network without what it was made from
		} else if err != nil {
			return record, err
		}
		if input.Role == workspace.RoleRun {
			record.BuiltOn = append(record.BuiltOn, input.ID)
		}
		if !slices.Contains(record.Data, dataOf(v)) {
			record.Data = append(record.Data, dataOf(v))
			if err := r.addSlices(ctx, &record, v); err != nil {
				return record, err
			}
		}
	}
	return record, nil
}

// addSlices tells the rule of a version that is a slice, and of each slice that it is made from.
func (r *reporter) addSlices(ctx context.Context, record *reports.Record, v workspace.Version) error {
	for v.Origin == workspace.KindDerive || v.Origin == workspace.KindAttributes {
		slice := reports.Slice{Network: v.Name, Holds: ReceiptOf(v).Holds}
		if slice.Holds != "" && !slices.Contains(record.Slices, slice) {
			record.Slices = append(record.Slices, slice)
		}
		inputs, err := r.lineage.inputsOf(ctx, v.ID)
		if err != nil {
			return err
		}
		parent, _ := inputWithRole(inputs, workspace.RoleNetwork)
		v, err = r.Version(ctx, parent.ID)
		if err != nil && !errors.Is(err, workspace.ErrNotFound) { // a job's workspace holds a version without its past
			return err
		}
	}
	return nil
}

// versionBehind returns the version that an input is, or that it was fitted to.
func (p *Project) versionBehind(ctx context.Context, input workspace.Input) (workspace.Version, error) {
	if input.Role != workspace.RoleRun {
		return p.Version(ctx, input.ID)
	}
	run, err := p.Run(ctx, input.ID)
	if err != nil {
		return workspace.Version{}, err
	}
	return p.Version(ctx, run.Version)
}

// Operands returns the runs and attributes among a comparison's inputs.
func Operands(inputs []workspace.Input) []workspace.Input {
	return slices.DeleteFunc(slices.Clone(inputs), func(input workspace.Input) bool {
		return input.Role != workspace.RoleRun && input.Role != workspace.RoleAttribute
	})
}

// InputNames returns the name of each input.
func InputNames(inputs []workspace.Input) []string {
	names := make([]string, len(inputs))
	for k, input := range inputs {
		names[k] = input.Name
	}
	return names
}

// entry describes a run. Its result is read only when the entry is written, and let go afterwards.
func (r *reporter) entry(ctx context.Context, run workspace.Run) (reports.Entry, error) {
	record, err := r.provenance(ctx, run.ID)
	if err != nil {
		return reports.Entry{}, err
	}
	record.Caveats, err = r.lineage.Caveats(ctx, &run)
	if err != nil {
		return reports.Entry{}, err
	}
	shown, err := r.versionToShow(ctx, run)
	if err != nil {
		return reports.Entry{}, err
	}
	if shown.ID != run.Version {
		record.Data = append(record.Data, dataOf(shown))
	}
	record.Options = string(run.Options)
	record, err = r.withoutNodes(ctx, record, record.Data)
	if err != nil {
		return reports.Entry{}, err
	}
	entry := reports.Entry{
		Record: record, Kind: run.Model, Label: run.Label, Headline: run.Headline,
		Stale: len(run.Changed) > 0, Replaced: run.ReplacedBy != "", Warnings: redact.Warnings(run.Warnings),
	}
	if r.request.IDs {
		entry.Warnings = run.Warnings.Texts()
	}
	if run.Comparison {
		inputs, err := r.inputsOf(ctx, run.ID)
		if err != nil {
			return entry, err
		}
		names := InputNames(Operands(inputs))
		entry.Of = strings.Join(names, ", ")
		if isUpdate(run) {
			entry.Of = run.Headline
		}
		entry.Title = cmp.Or(r.kindOf(run).Title, reports.ComparisonTitle(names))
	} else {
		entry.Of = run.Network
		entry.Title = r.kindOf(run).Title + " of " + run.Network
		entry.Seed = &run.Seed
	}
	if run.Status != workspace.Done {
		entry.Headline = string(run.Status) // the reason can name a node or a folder
	}
	if r.requireResult(run) == nil {
		entry.Result = func(s *document.Section) error {
			ctx, finish := analysis.Part(ctx, 1)
			defer finish()
			return r.writeResult(ctx, run, shown.ID, record.Data, s)
		}
	}
	return entry, nil
}

// versionToShow returns the version whose attributes describe a fit's nodes. That is the run's own, unless attributes that it
// never read have been corrected: the run then still holds, and is described by the values that are right.
func (r *reporter) versionToShow(ctx context.Context, run workspace.Run) (workspace.Version, error) {
	own := workspace.Version{ID: run.Version}
	if r.lineage.settled || run.Comparison || len(run.Changed) > 0 {
		return own, nil
	}
	then, err := r.lineage.version(ctx, run.Version)
	if err != nil {
		return own, err
	}
	renewal, err := r.lineage.renewal(ctx, then.Name)
	if err != nil {
		return own, err
	}
	if now := renewal.current; now.Hash == then.Hash && len(differences(then.digest, now.digest)) > 0 {
		return now.Version, nil
	}
	return own, nil
}

// writeResult writes a run's own section, on the version with the id shown. The data are the versions behind it.
func (r *reporter) writeResult(
	ctx context.Context, record workspace.Run, shown string, data []reports.Data, s *document.Section,
) error {
	run, err := r.Read(ctx, record)
	if err == nil && shown != record.Version {
		_, run.Inputs.Network, err = r.LoadVersion(ctx, shown)
	}
	if err != nil {
		return err
	}
	look := reports.Look{FigureLook: r.figures, Threshold: r.request.Threshold, Spelling: r.Spelling(), IDs: r.request.IDs}
	look.Command = func(name string, settings []analysis.Setting) string {
		command := "blockfit " + name + " " + redact.Quote(record.Network)
		for _, setting := range settings {
			if setting.Value != "" { // a switch has none
				setting.Value = redact.Quote(setting.Value)
			}
			command += look.Sprintf(" %s", setting)
		}
		return command
	}
	if !look.IDs {
		nodes, err := r.nodesOf(ctx, data)
		if err != nil {
			return err
		}
		look.Redact = nodes.Expression
	}
	if r.request.Color != "" {
		look.Color, _, err = r.attribute(ctx, cmp.Or(shown, data[0].Version), r.request.Color)
		r.colors.note(err)
	}
	if r.request.Names != "" {
		look.Name, err = r.nodeNames(ctx, cmp.Or(shown, data[0].Version))
		r.names.note(err)
	}
	return cmp.Or(ctx.Err(), run.Model.Report(ctx, run.Inputs, s, look))
}

// nodeNames returns the function that gives a node's value of the requested attribute, or nothing if it has none.
func (r *reporter) nodeNames(ctx context.Context, version string) (func(id string) string, error) {
	names, net, err := r.attribute(ctx, version, r.request.Names)
	if err != nil {
		return nil, err
	}
	return func(id string) string {
		node, found := net.Index(id)
		if !found || names.Codes[node] == network.Missing {
			return ""
		}
		return names.Value(node).String()
	}, nil
}

// attribute finds a run's blocks or an attribute, which may have been added to the network since, for the nodes of a version.
func (r *reporter) attribute(ctx context.Context, version, ref string) (*network.Attribute, *network.Network, error) {
	v, net, err := r.LoadVersion(ctx, version)
	if err != nil {
		return nil, nil, err
	}
	if models.NamesRun(ref) {
		blocks, err := r.blocksOn(ctx, net, ref)
		return blocks, net, err
	}
	name := strings.TrimPrefix(ref, models.AttributePrefix)
	if attribute, err := net.Attribute(name); err == nil || v.Current {
		return attribute, net, err
	}
	_, current, err := r.LoadNetwork(ctx, v.Name)
	if err != nil {
		return nil, nil, err
	}
	attribute, err := current.Attribute(name)
	if err != nil {
		return nil, nil, err
	}
	return attribute.Carry(current, net), net, nil
}

func (r *reporter) blocksOn(ctx context.Context, net *network.Network, ref string) (*network.Attribute, error) {
	name, level := r.cutLevel(ctx, ref)
	run, err := r.readFit(ctx, name)
	if err == nil {
		run, err = run.AtLevel(level)
	}
	if err != nil {
		return nil, err
	}
	return run.PartitionOn(net)
}

// A nodeSet tells apart networks that differ in their ids or attributes, by the hashes of those.
type nodeSet struct{ ids, attributes string }

// nodesOf reads a network for each set of nodes among some versions. Slices have one set, and the next entry is likely to
// have it too.
func (r *reporter) nodesOf(ctx context.Context, data []reports.Data) (nodes redact.Nodes, err error) {
	found := map[nodeSet]*network.Network{}
	for _, d := range data {
		v, err := r.lineage.version(ctx, d.Version)
		if err != nil {
			return nil, err
		}
		set := nodeSet{v.digest.Nodes, v.AttributesHash}
		if found[set] != nil {
			continue
		}
		found[set] = r.latestNodes[set]
		if found[set] == nil {
			found[set], err = r.Load(ctx, v.Version)
			if err != nil {
				return nil, err
			}
		}
		nodes = append(nodes, found[set])
	}
	r.latestNodes = found
	return nodes, nil
}

// withoutNodes takes the nodes of some versions out of what users typed: the command, the options and the notes.
func (r *reporter) withoutNodes(ctx context.Context, record reports.Record, data []reports.Data) (reports.Record, error) {
	// Most records have neither SQL nor a note, and their networks need not be read.
	mayHoldSQL := strings.ContainsAny(record.Command, `'"=`) || strings.ContainsAny(record.Options, ` =(\`)
	if r.request.IDs || !mayHoldSQL && len(record.Notes) == 0 {
		return record, nil
	}
	nodes, err := r.nodesOf(ctx, data)
	if err != nil {
		return record, err
	}
	record.Command = redact.Values(record.Command, nodes.Expression)
	record.Options = nodes.JSON(record.Options)
	for k, note := range record.Notes {
		record.Notes[k].Text = nodes.Prose(note.Text)
	}
	return record, nil
}
