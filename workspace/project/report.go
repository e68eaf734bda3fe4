package project

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/models"
)

// A ReportRequest says what a report covers and how it looks.
type ReportRequest struct {
	// Subjects are runs, comparisons and patterns; none stands for the whole project. Here "last" may be a comparison.
	Subjects  []string
	Color     string // an attribute, or run:RUN
	Threshold *float64
	Figures   reports.FigureOptions
	IDs       bool   // name nodes; no report names a user, a host or a folder
	Names     string // an attribute to name them by; it implies IDs
}

// A Report is a document with what the log records of it.
type Report struct {
	Document *document.Section
	Subjects []workspace.Run
	Names    []string // of each subject or pattern, fit for the name of a file
	Head     string
}

// Report gathers stored results into a document. It fits nothing and stores nothing.
func (p *Project) Report(ctx context.Context, request ReportRequest) (*Report, error) {
	figures, err := request.Figures.Parse()
	if err != nil {
		return nil, err
	}
	lineage, err := p.Lineage(ctx)
	if err != nil {
		return nil, err
	}
	request.IDs = request.IDs || request.Names != ""
	r := reporter{Project: p, lineage: lineage, request: request, figures: figures}
	build := r.selection
	if len(request.Subjects) == 0 {
		build = r.whole
	}
	report, err := build(ctx)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(r.colors.err(), r.names.err(), figures.Unused()); err != nil {
		return nil, err
	}
	if !request.IDs {
		reports.SayAnonymous(report.Document, p.Spelling())
	}
	return report, nil
}

// A reporter turns what the workspace stores into what package reports takes.
type reporter struct {
	*Project
	lineage *Lineage
	request ReportRequest
	figures reports.FigureLook
	colors  lookups
	names   lookups

	latestNodes map[nodeSet]*network.Network // see nodesOf
}

// lookups follows the search for an attribute that need not be in every network, but must be in one.
type lookups struct {
	found   bool
	failure error
}

func (l *lookups) note(err error) { l.found, l.failure = l.found || err == nil, cmp.Or(l.failure, err) }

func (l *lookups) err() error {
	if l.found {
		return nil
	}
	return l.failure
}

// selection reports on the requested runs.
func (r *reporter) selection(ctx context.Context) (*Report, error) {
	report := &Report{}
	for _, ref := range r.request.Subjects {
		if err := r.addSubjects(ctx, report, ref); err != nil {
			return nil, err
		}
	}
	entries, err := convertAll(ctx, report.Subjects, r.entry)
	if err != nil {
		return nil, err
	}
	drawnOn, err := r.drawnOn(ctx, entries)
	if err != nil {
		return nil, err
	}
	report.Head, err = r.Head(ctx, drawnOn...)
	if err != nil {
		return nil, err
	}
	analysis.ProgressOf(ctx).Begin("writing the report", len(entries))
	report.Document, err = reports.Selection(entries, report.Head)
	return report, err
}

// addSubjects adds the run that ref names, or those that it matches, unless the report has them already.
func (r *reporter) addSubjects(ctx context.Context, report *Report, ref string) error {
	matches, err := r.matchOrName(ctx, ref)
	if err != nil {
		return err
	}
	for _, match := range matches {
		run, err := r.subject(ctx, match.ID)
		if err != nil {
			return err
		}
		if err := r.requireResult(run); err != nil {
			return err
		}
		if !slices.ContainsFunc(report.Subjects, func(other workspace.Run) bool { return other.ID == run.ID }) {
			report.Subjects = append(report.Subjects, run)
			if len(matches) == 1 {
				report.Names = append(report.Names, fileName(run.Label, run.ID))
			}
		}
	}
	if len(matches) > 1 {
		report.Names = append(report.Names, fileName(ref, matches[0].ID)+" all")
	}
	return nil
}

// subject finds what a report is of. After a comparison that is what "last" means, and "run:last" is still the newest fit.
func (r *reporter) subject(ctx context.Context, ref string) (workspace.Run, error) {
	if ref == workspace.Last {
		newest, err := r.NewestResult(ctx)
		if err != nil {
			return workspace.Run{}, err
		}
		ref = cmp.Or(newest, ref)
	}
	return r.FindResult(ctx, ref)
}

// drawnOn returns the ids of the entries, and of whatever newer things their report shows: the grounds of a warning, and the
// source of the colours.
func (r *reporter) drawnOn(ctx context.Context, entries []reports.Entry) (ids []string, err error) {
	if models.NamesRun(r.request.Color) {
		name, _ := r.cutLevel(ctx, r.request.Color)
		run, err := r.FindFit(ctx, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, run.ID)
	}
	for _, e := range entries {
		ids = append(ids, e.ID)
		for _, data := range e.Data {
			ids = append(ids, data.Version)
		}
		if len(e.Caveats) == 0 && r.request.Color+r.request.Names == "" {
			continue
		}
		ids = append(ids, e.BuiltOn...)
		if heir, replaced := r.lineage.successors[e.ID]; replaced {
			ids = append(ids, heir)
		}
		networks := map[string]bool{}
		if err := r.lineage.addAncestors(ctx, e.ID, networks, map[string]bool{}); err != nil {
			return nil, err
		}
		for name := range networks {
			current, err := r.Network(ctx, name)
			if err != nil {
				return nil, err
			}
			ids = append(ids, current.ID)
		}
	}
	return ids, nil
}

// fileName is the label, or the id where a slug would drop letters of the label and so give two reports one name.
func fileName(label, id string) string {
	if document.Slug(label) == "" || strings.ContainsFunc(label, func(r rune) bool { return r > unicode.MaxASCII }) {
		return id
	}
	return label
}

// whole reports on everything that has not been retracted.
func (r *reporter) whole(ctx context.Context) (*Report, error) {
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	networks, err := r.Networks(ctx)
	if err != nil {
		return nil, err
	}
	if len(networks) == 0 {
		return nil, analysis.InputErrorf("the workspace has no network to report on; `blockfit import` adds one")
	}
	slices.SortFunc(networks, func(a, b workspace.Version) int { return analysis.CompareNatural(a.Name, b.Name) })
	all, err := r.Runs(ctx, workspace.RunFilter{Retracted: true})
	if err != nil {
		return nil, err
	}
	standing := slices.DeleteFunc(slices.Clone(all), func(run workspace.Run) bool { return run.Retracted })
	comparisons, err := r.Runs(ctx, workspace.RunFilter{Comparisons: true})
	if err != nil {
		return nil, err
	}
	comparisons = slices.DeleteFunc(comparisons, func(run workspace.Run) bool { return run.Status != workspace.Done })

	whole := reports.Project{Head: head, Retracted: len(all) - len(standing)}
	whole.Networks, err = convertAll(ctx, networks, r.network)
	if err != nil {
		return nil, err
	}
	whole.Runs, err = convertAll(ctx, standing, r.entry)
	if err != nil {
		return nil, err
	}
	whole.Comparisons, err = convertAll(ctx, comparisons, r.entry)
	if err != nil {
		return nil, err
	}
	analysis.ProgressOf(ctx).Begin("writing the report", whole.MostInFull())
	doc, err := whole.Document()
	return &Report{Document: doc, Head: head}, err
}

// convertAll converts items until one fails.
func convertAll[T, U any](ctx context.Context, items []T, convert func(context.Context, T) (U, error)) ([]U, error) {
	converted := make([]U, len(items))
	for k, item := range items {
		var err error
		converted[k], err = convert(ctx, item)
		if err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// network describes a name with all its versions, the current one last.
func (r *reporter) network(ctx context.Context, current workspace.Version) (n reports.Network, err error) {
	n = reports.Network{
		Name: current.Name, Nodes: current.Nodes, Edges: current.Edges, Directed: current.Directed, Weighted: current.Weighted,
	}
	n.Pending, err = r.lineage.Pending(ctx, current.Name)
	if err != nil {
		return n, err
	}
	n.Attributes, err = r.AttributeNames(ctx, current)
	if err != nil {
		return n, err
	}
	versions, err := r.Versions(ctx, current.Name)
	if err != nil {
		return n, err
	}
	versions = append(slices.DeleteFunc(versions, func(v workspace.Version) bool { return v.ID == current.ID }), current)
	n.Versions, err = convertAll(ctx, versions, func(ctx context.Context, v workspace.Version) (reports.Record, error) {
		record, err := r.provenance(ctx, v.ID)
		if err != nil {
			return record, err
		}
		if err := r.addSlices(ctx, &record, v); err != nil {
			return record, err
		}
		named := append(record.Data, dataOf(v))
		if v.ID != current.ID {
			record.Notes = nil // they are the network's, and are shown once
		} else if len(record.Notes) > 0 {
			for _, earlier := range versions { // a note may be about a node that is gone
				named = append(named, dataOf(earlier))
			}
		}
		record.Data = []reports.Data{dataOf(v)}
		return r.withoutNodes(ctx, record, named)
	})
	return n, err
}
