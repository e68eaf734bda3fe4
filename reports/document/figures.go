package document

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

// A File is an encoded figure.
type File struct {
	Name string
	Data []byte
}

// namedFigures lists the figures in reading order, each with a name of its own.
func (s *Section) namedFigures() []figure {
	var figures []figure
	taken := names{}
	for _, place := range s.outline() {
		for _, b := range place.blocks {
			if f, ok := b.(figure); ok {
				f.name = taken.unique(Slug(place.scope + " " + f.name))
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// Drawings visits the figures in reading order, with their names.
func (s *Section) Drawings(visit func(name string, drawing *canvas.Canvas) bool) {
	for _, f := range s.namedFigures() {
		if !visit(f.name, f.drawing) {
			return
		}
	}
}

func (f figure) fileName(format canvas.Format) string { return f.name + "." + string(format) }

// Figures encodes every figure.
func (s *Section) Figures(ctx context.Context, format canvas.Format) ([]File, error) {
	figures := s.namedFigures()
	files, errs := make([]File, len(figures)), make([]error, len(figures))
	progress := analysis.ProgressOf(ctx)
	progress.Begin(strings.ToUpper(string(format)), len(figures))
	analysis.Parallel(len(figures), func(k int) {
		defer progress.Add(1)
		if ctx.Err() == nil {
			files[k].Name = figures[k].fileName(format)
			files[k].Data, errs[k] = figures[k].drawing.Encode(format)
		}
	})
	return files, cmp.Or(append(errs, ctx.Err())...)
}

// LackingGlyphs returns the characters in figures that PNG and PDF cannot show.
func (s *Section) LackingGlyphs() []rune {
	var lacking []rune
	for _, f := range s.namedFigures() {
		lacking = append(lacking, f.drawing.LackingGlyphs()...)
	}
	slices.Sort(lacking)
	return slices.Compact(lacking)
}
