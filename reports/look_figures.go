package reports

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/prose"
)

// FigureOptions are the reader's choices for figures, as they were typed.
type FigureOptions struct {
	Width     string   // see [figures.ParseWidth]
	Palette   string   // see [figures.ParsePalette]
	Titles    []string // "none", a heading for every figure, or NAME=HEADING for the figures of that name
	Order     []string // "label", "size", or the labels of the blocks that come first
	Avoidance bool     // adds the graphs of negative phi
}

// The options of [FigureOptions] that package figures does not read.
const (
	TitleOption analysis.Option = "title"
	OrderOption analysis.Option = "order"
)

// A FigureLook is [FigureOptions] as sections use them. The zero value is the default.
type FigureLook struct {
	figures.Style
	Avoidance bool

	headings map[string]string // by the name of the figure; that of "" is for all others
	bySize   bool
	first    []string
	// The names of the figures and the labels of the blocks that the report has had so far.
	names, labels map[string]bool
}

var namedHeading = regexp.MustCompile(`^([a-z][a-z0-9-]+)=(.*)$`)

// Parse checks the options.
func (o FigureOptions) Parse() (l FigureLook, err error) {
	l = FigureLook{Avoidance: o.Avoidance, headings: map[string]string{}, names: map[string]bool{}, labels: map[string]bool{}}
	l.Width, err = figures.ParseWidth(o.Width)
	if err != nil {
		return l, err
	}
	for _, title := range o.Titles {
		name, heading := "", title
		if parts := namedHeading.FindStringSubmatch(title); parts != nil {
			name, heading = parts[1], parts[2]
		}
		switch {
		case title == "none" || title == "":
			l.Untitled = true
		case l.headings[name] != "":
			return l, analysis.InputErrorf("%s gives one figure both %q and %q; name the figure that each is for, as in "+
				"reduced-graphs=TEXT", TitleOption, l.headings[name], heading)
		default:
			l.headings[name] = heading
		}
	}
	l.InOrder, l.bySize = len(o.Order) > 0, slices.Equal(o.Order, []string{"size"})
	if !l.bySize && !slices.Equal(o.Order, []string{"label"}) {
		for _, label := range o.Order {
			l.first = append(l.first, strings.TrimSpace(label))
		}
	}
	l.Palette, err = figures.ParsePalette(o.Palette)
	return l, err
}

// Unused returns an error if the options name a figure or a block that the finished report does not have.
func (l FigureLook) Unused() error {
	for _, name := range slices.Sorted(maps.Keys(l.headings)) {
		if name != "" && !l.names[name] {
			return analysis.InputErrorf("%s: %s", TitleOption,
				analysis.UnknownName("figure", name, slices.Sorted(maps.Keys(l.names))).Error())
		}
	}
	for _, label := range l.first {
		if !l.labels[label] {
			return analysis.InputErrorf("%s takes label, size, or labels of blocks: %s", OrderOption,
				analysis.UnknownName("block", label, slices.SortedFunc(maps.Keys(l.labels), analysis.CompareNatural)).Error())
		}
	}
	return nil
}

// Figure draws a figure and appends it, in several parts if it is too tall for a page.
func (l FigureLook) Figure(s *document.Section, name, caption string, figure figures.Figure) {
	if l.names != nil {
		l.names[name] = true
	}
	pages, titles := l.Draw(cmp.Or(l.headings[name], l.headings[""]), figure)
	if titles != nil {
		caption += " " + strings.Join(titles, "; ") + "."
	}
	s.Figure(name, caption, pages[0])
	for k, page := range pages[1:] {
		s.Figure(fmt.Sprint(name, "-", k+2), "The figure before, continued.", page)
	}
}

// A Sortable is a block as [FigureLook.Arrange] sees it.
type Sortable struct {
	Label string
	Group string // the value of its first attribute, by which the reader may also call it
	Size  int
}

// Arrange returns the places of so many blocks in the order that the reader chose, and otherwise in that of their labels, in
// which 2 comes before 10.
func (l FigureLook) Arrange(count int, block func(int) Sortable) []int {
	labels, ranks := make([]string, count), make([]int, count)
	for k := range count {
		b := block(k)
		labels[k] = b.Label
		ranks[k] = slices.IndexFunc(l.first, func(name string) bool { return name == b.Label || name == b.Group })
		if l.bySize {
			ranks[k] = -b.Size
		} else if ranks[k] < 0 {
			ranks[k] = len(l.first)
		}
		if l.first != nil {
			l.labels[b.Label], l.labels[cmp.Or(b.Group, b.Label)] = true, true
		}
	}
	order := prose.ReadingOrder(labels)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return order
}
