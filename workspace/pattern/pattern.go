// Package pattern finds the networks or runs that a pattern such as office/* stands for.
//
// As in a shell, * matches any text and ? any one character, but neither matches a slash. A name that exists stands for
// itself, even if it holds one of them.
package pattern

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace"
)

// A Match is a network or a run that a pattern stands for.
type Match struct {
	Name string // the network's name or the run's label, whichever matched
	Key  string // the name without the folders that the pattern spells out: for office/* and office/3, it is 3
	ID   string // of the version or the run

	Pattern string // that it matched, without the prefix run:
}

// A Pattern is a name with wildcards.
type Pattern struct {
	text     string // without the prefix run:
	runsOnly bool
	folder   string
	names    *regexp.Regexp
}

// Wildcards are the characters that make a name a pattern.
const Wildcards = "*?"

// Parse returns the pattern that ref is, or nil if it is a plain name.
func Parse(ctx context.Context, w *workspace.Workspace, ref string) (*Pattern, error) {
	text, runsOnly := strings.CutPrefix(ref, "run:")
	if !strings.ContainsAny(text, Wildcards) {
		return nil, nil
	}
	if _, err := w.Subject(ctx, ref); !errors.Is(err, workspace.ErrNotFound) {
		return nil, err
	}
	p, err := New(text)
	if err == nil {
		p.runsOnly = runsOnly
	}
	return p, err
}

// New returns the pattern with that text, whatever names exist.
func New(text string) (*Pattern, error) {
	expression := strings.NewReplacer(`\*`, `[^/]*`, `\?`, `[^/]`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")))
	names, err := regexp.Compile("^" + expression + "$")
	firstWildcard := strings.IndexAny(text, Wildcards)
	if err != nil || firstWildcard < 0 {
		return nil, analysis.InputErrorf("%q is not a pattern; write one as 'office/*'", text)
	}
	return &Pattern{text: text, folder: text[:strings.LastIndex(text[:firstWildcard], "/")+1], names: names}, nil
}

// Match reports whether the pattern stands for a name, and returns the match that has that name and id.
func (p *Pattern) Match(name, id string) (Match, bool) {
	return Match{name, strings.TrimPrefix(name, p.folder), id, p.text}, p.names.MatchString(name)
}

// MatchRun is [Pattern.Match] for the label of a run, or else its network.
func (p *Pattern) MatchRun(run workspace.Run) (Match, bool) {
	if match, ok := p.Match(run.Label, run.ID); ok && run.Label != "" {
		return match, true
	}
	return p.Match(run.Network, run.ID)
}

// matches orders the ids of some names by their keys.
func (p *Pattern) matches(ids map[string]string) (matches []Match) {
	names := slices.Collect(maps.Keys(ids))
	slices.SortFunc(names, analysis.SeriesOrder(names))
	for _, name := range names {
		match, _ := p.Match(name, ids[name])
		matches = append(matches, match)
	}
	return matches
}

// Networks returns the current version of each network whose name matches, except slices that have been emptied. It is an error
// if there is none.
func (p *Pattern) Networks(ctx context.Context, w *workspace.Workspace) ([]Match, error) {
	all, err := w.Networks(ctx)
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	for _, v := range all {
		if !p.runsOnly && !v.Emptied() && p.names.MatchString(v.Name) {
			ids[v.Name] = v.ID
		}
	}
	if len(ids) == 0 {
		return nil, noMatch{analysis.InputErrorf("no network matches %q; `blockfit networks` lists them", p.text)}
	}
	return p.matches(ids), nil
}

// noMatch is the error of a pattern that stands for nothing.
type noMatch struct{ error }

func (noMatch) Is(target error) bool { return target == workspace.ErrNotFound }
func (e noMatch) Unwrap() error      { return e.error }

// Runs returns the newest finished run of each label that matches. If no label does, it returns the newest fit of each
// network that matches, all of the kind that was fitted last. isFit tells the fits from other runs.
func (p *Pattern) Runs(ctx context.Context, w *workspace.Workspace, isFit func(workspace.Run) bool) ([]Match, error) {
	for _, comparisons := range []bool{false, true} {
		labelled, err := finished(ctx, w, workspace.RunFilter{Label: p.text, Comparisons: comparisons})
		if err != nil {
			return nil, err
		}
		ids := map[string]string{}
		for _, run := range labelled {
			if p.names.MatchString(run.Label) {
				ids[run.Label] = run.ID
			}
		}
		if len(ids) > 0 {
			return p.matches(ids), nil
		}
	}
	return p.fitsOfNetworks(ctx, w, isFit)
}

func (p *Pattern) fitsOfNetworks(ctx context.Context, w *workspace.Workspace, isFit func(workspace.Run) bool) ([]Match, error) {
	ofNetworks := *p
	ofNetworks.runsOnly = false
	networks, err := ofNetworks.Networks(ctx, w)
	if errors.Is(err, workspace.ErrNotFound) {
		err = noMatch{analysis.InputErrorf("%q matches neither the label of a finished run nor the name of a network; "+
			"`blockfit runs` and `blockfit networks` list them", p.text)}
	}
	if err != nil {
		return nil, err
	}
	fits, err := finished(ctx, w, workspace.RunFilter{Networks: Names(networks)})
	if err != nil {
		return nil, err
	}
	fits = slices.DeleteFunc(fits, func(run workspace.Run) bool { return !isFit(run) })
	if len(fits) == 0 {
		return nil, noMatch{analysis.InputErrorf("no network that matches %q has been fitted; start with `blockfit fit`", p.text)}
	}
	ids := map[string]string{}
	for _, run := range fits {
		if run.Model == fits[len(fits)-1].Model {
			ids[run.Network] = run.ID
		}
	}
	return p.matches(ids), nil
}

// finished returns the runs that pass the filter and have a result, in the order in which they started.
func finished(ctx context.Context, w *workspace.Workspace, filter workspace.RunFilter) ([]workspace.Run, error) {
	runs, err := w.Runs(ctx, filter)
	runs = slices.DeleteFunc(runs, func(run workspace.Run) bool { return run.Status != workspace.Done })
	slices.SortStableFunc(runs, func(a, b workspace.Run) int { return a.Started.Compare(b.Started) })
	return runs, err
}

// Names returns the name of each match.
func Names(matches []Match) (names []string) {
	for _, match := range matches {
		names = append(names, match.Name)
	}
	return names
}

// Label returns the label of the run that a step with this label makes of the match: LABEL/KEY, or none.
func (m Match) Label(label string) string {
	if label == "" {
		return ""
	}
	return strings.TrimSuffix(label, "/") + "/" + m.Key
}

// Relabel returns the label of the match's run, given that of another match of the same step.
func (m Match) Relabel(other string) string {
	for range strings.Count(m.Key, "/") + 1 {
		other = other[:max(0, strings.LastIndex(other, "/"))]
	}
	return m.Label(other)
}

// Mark returns the input that tells that a step was taken through the pattern of some matches. All the runs of one command share
// it, and no other run has its id.
func Mark(matches []Match) []workspace.Input {
	if len(matches) == 0 || matches[0].Pattern == "" {
		return nil
	}
	return []workspace.Input{{Role: workspace.RolePattern, Name: matches[0].Pattern, ID: workspace.NewID()}}
}
