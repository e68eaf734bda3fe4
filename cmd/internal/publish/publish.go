// Package publish writes a document and its figures to files, and replaces no file that someone else wrote or edited.
//
// A document ends with a checksum, the hash of all that comes before it, and a folder of figures has a
// list of their hashes. So the files themselves say whether blockfit wrote them and whether they have
// been edited since, in any copy of the project and with a workspace that is read-only.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
	"blockfit/workspace/formats"
)

// A Target is where a document goes.
type Target struct {
	Path    string   // ends in .md, .html, .docx or .tex
	Formats []string // of figure files; Markdown has SVG in any case
	Force   bool     // replace files that are not as blockfit left them
}

// Published is what was written.
type Published struct {
	Content    []byte   // of the document
	Figures    []string // paths
	References string   // the path of the BibTeX file, if there is one
	Warnings   []string
}

func (t Target) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(t.Path)))
}

func (t Target) isHTML() bool { return t.hasExtension(".html", ".htm") }

// isPaper reports whether the file takes only the document's [document.Paper].
func (t Target) isPaper() bool { return t.hasExtension(".docx", ".tex") }

func (t Target) stem() string { return strings.TrimSuffix(filepath.Base(t.Path), filepath.Ext(t.Path)) }

func (t Target) comment() comment {
	switch {
	case t.hasExtension(".docx"):
		return zipComment
	case t.hasExtension(".tex"):
		return texComment
	}
	return markupComment
}

// render returns the document in the target's format, without its checksum.
func (t Target) render(doc *document.Section) (content []byte, warnings []string, err error) {
	switch {
	case t.isHTML():
		return doc.HTML(), nil, nil
	case !t.isPaper():
		return doc.Markdown(t.folder()), nil, nil
	}
	paper := doc.Paper()
	if len(t.Formats) == 0 {
		paper.Figures = nil
	}
	switch {
	case len(paper.Parts) == 0:
		err = analysis.InputErrorf("there are no methods or tables to write to %s; name a run that has a result", t.Path)
	case t.hasExtension(".tex"):
		content, warnings = latex(paper)
	default:
		content, err = word(paper, len(zipComment.checksum(nil)))
	}
	return content, warnings, err
}

// Check refuses a path or a format that cannot be written. The path may still be empty.
func (t Target) Check() error {
	if t.Path != "" && !t.isHTML() && !t.isPaper() && !t.hasExtension(".md", ".markdown") {
		return analysis.InputErrorf("the name of a report must end in .md, .html, .docx or .tex, and %q does not; "+
			"--figures pdf,png writes the figures for a journal, and pandoc turns the Markdown into other formats", t.Path)
	}
	known := []string{string(canvas.SVG), string(canvas.PNG), string(canvas.PDF)}
	for _, format := range t.figureFormats() {
		if !slices.Contains(known, string(format)) {
			return analysis.UnknownName("format of figures", string(format), known)
		}
	}
	return nil
}

func (t Target) figureFormats() (all []canvas.Format) {
	if !t.isHTML() && !t.isPaper() {
		all = append(all, canvas.SVG)
	}
	for _, name := range t.Formats {
		if format := canvas.Format(strings.ToLower(strings.TrimSpace(name))); !slices.Contains(all, format) {
			all = append(all, format)
		}
	}
	return all
}

// folder names the folder of the figures. The other formats have their own, so they never disturb those of the
// Markdown of the same name.
func (t Target) folder() string {
	switch {
	case t.isHTML():
		return t.stem() + "_html_figures"
	case t.isPaper():
		return t.stem() + "_" + strings.ToLower(filepath.Ext(t.Path)[1:]) + "_figures"
	}
	return t.stem() + "_figures"
}

// Write writes the document, its figures and its references or, if any file is in the way, nothing.
func (t Target) Write(ctx context.Context, doc *document.Section) (Published, error) {
	if err := t.Check(); err != nil {
		return Published{}, err
	}
	if err := t.mayReplace(t.Path, t.comment().checksumHolds); err != nil {
		return Published{}, err
	}
	content, warnings, err := t.render(doc)
	if err != nil {
		return Published{}, err
	}
	published := Published{Content: t.comment().withChecksum(content), Figures: []string{}}
	bibTeX := doc.BibTeX()
	if bibTeX != "" && !t.isHTML() { // a page holds its own
		// Not STEM.bib, which is what an author calls the bibliography of a manuscript.
		published.References = filepath.Join(filepath.Dir(t.Path), t.stem()+"_references.bib")
		if err := t.mayReplace(published.References, texComment.checksumHolds); err != nil {
			return Published{}, err
		}
	}
	var files []document.File
	for ctx, format := range analysis.Steps(ctx, "drawing the figures", t.figureFormats(), effort) {
		encoded, err := doc.Figures(ctx, format)
		if err != nil {
			return published, err
		}
		files = append(files, encoded...)
		if format != canvas.SVG && published.Warnings == nil {
			published.Warnings = glyphWarnings(doc)
		}
	}
	ctx = context.WithoutCancel(ctx) // stopping now would leave figures that the manifest does not know
	folder := filepath.Join(filepath.Dir(t.Path), t.folder())
	for _, file := range files {
		published.Figures = append(published.Figures, filepath.Join(folder, file.Name))
	}
	if err := t.writeFigures(ctx, folder, files); err != nil {
		return published, err
	}
	published.Warnings = append(published.Warnings, warnings...)
	if published.References != "" {
		if err := replace(ctx, published.References, texComment.withChecksum([]byte(bibTeX))); err != nil {
			return published, err
		}
	}
	return published, replace(ctx, t.Path, published.Content)
}

// effort is about how long a figure takes to encode, as a multiple of SVG's time.
func effort(format canvas.Format) int {
	return map[canvas.Format]int{canvas.SVG: 1, canvas.PDF: 10, canvas.PNG: 50}[format]
}

func glyphWarnings(doc *document.Section) []string {
	lacking := doc.LackingGlyphs()
	if len(lacking) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the typeface of PNG and PDF figures lacks some characters of the labels, such as %q, "+
		"and shows boxes for them; "+
		"the SVG figures have them, and rsvg-convert or Inkscape can convert those", string(lacking[:min(len(lacking), 5)]))}
}

// writeFigures also removes the figures, in the same formats, that the last report had and this one has not.
func (t Target) writeFigures(ctx context.Context, folder string, files []document.File) error {
	if len(t.figureFormats()) == 0 {
		return nil
	}
	if err := t.mayReplace(filepath.Join(folder, manifestName), isManifest); err != nil {
		return err
	}
	old, err := readManifest(folder)
	if err != nil {
		return err
	}
	now := manifest{}
	for _, file := range files {
		now[file.Name] = digest(file.Data)
		ours := func(data []byte) bool { return digest(data) == old[file.Name] || digest(data) == now[file.Name] }
		if err := t.mayReplace(filepath.Join(folder, file.Name), ours); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := replace(ctx, filepath.Join(folder, file.Name), file.Data); err != nil {
			return err
		}
	}
	for name, hash := range old {
		path := filepath.Join(folder, name)
		if data, err := os.ReadFile(path); now[name] != "" || err != nil || digest(data) != hash {
			continue
		}
		if !slices.Contains(t.figureFormats(), canvas.Format(strings.TrimPrefix(filepath.Ext(name), "."))) {
			now[name] = hash
		} else if err := os.Remove(path); err != nil {
			return err
		}
	}
	if len(old)+len(now) == 0 {
		return nil
	}
	return replace(ctx, filepath.Join(folder, manifestName), now.bytes())
}

// mayReplace returns an error unless the path is free, or holds an empty file or one that ours accepts, or Force is set.
func (t Target) mayReplace(path string, ours func([]byte) bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return analysis.InputErrorf("cannot write the report: %w", err)
	case !info.Mode().IsRegular():
		return analysis.InputErrorf("%s exists and is not a file; name another with -o", path)
	case t.Force:
		return nil
	}
	data, err := os.ReadFile(path)
	if err == nil && len(data) > 0 && !ours(data) {
		return analysis.InputErrorf("%s was not written by blockfit or has been edited since, so nothing was written; "+
			"name another file with -o, or replace it with --force", path)
	}
	return err
}

// replace puts the data in place whole or not at all. A file that already holds it keeps its time.
func replace(ctx context.Context, path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && slices.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return analysis.InputErrorf("cannot write the report: %w", err)
	}
	return formats.WriteFile(ctx, path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
