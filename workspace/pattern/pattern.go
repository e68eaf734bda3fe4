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
	firstWildcard := strings.IndexAny(text, Wildcards)
	if firstWildcard < 0 {
		return nil, nil
	}
	if _, err := w.Subject(ctx, ref); !errors.Is(err, workspace.ErrNotFound) {
		return nil, err
	}
	expression := strings.NewReplacer(`\*`, `[^/]*`, `\?`, `[^/]`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "?")))
	names, err := regexp.Compile("^" + expression + "$")
	if err != nil {
		return nil, analysis.InputErrorf("%q is not a pattern; write one as 'office/*'", ref)
	}
	return &Pattern{text, runsOnly, text[:strings.LastIndex(text[:firstWildcard], "/")+1], names}, nil
}

// matches orders the ids of some names by their keys.
func (p *Pattern) matches(ids map[string]string) (matches []Match) {
	for _, name := range slices.SortedFunc(maps.Keys(ids), analysis.CompareNatural) {
		matches = append(matches, Match{name, strings.TrimPrefix(name, p.folder), ids[name]})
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
