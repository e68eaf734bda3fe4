package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A layer is a folder with the packages that its code may and may not import. A name that ends in a
// slash also stands for the packages below it.
type layer struct {
	folder   string
	internal []string // the only packages of this module that it may import
	banned   []string // among all others
}

var (
	sqlPackages     = []string{"database/sql/", "modernc.org/sqlite/"}
	commandPackages = []string{"github.com/spf13/"}
	impurePackages  = []string{"os/", "io/fs", "syscall", "net/", "log/", "time", "math/rand", "crypto/rand", "hash/maphash"}

	sqlAndCommands = slices.Concat(sqlPackages, commandPackages)
	notInAnalysis  = slices.Concat(impurePackages, sqlAndCommands)
)

func packages(names string) []string { return strings.Fields(names) }

// layers lists the more particular folders first.
var layers = []layer{
	{"analysis/blockmodel/internal/solver/", packages("analysis"), notInAnalysis},
	{"analysis/network/", packages("analysis analysis/table"), notInAnalysis},
	{"analysis/terms/", packages("analysis analysis/network analysis/table"), notInAnalysis},
	{"analysis/", packages("analysis/"), notInAnalysis},
	{"reports/", packages("reports/ analysis/"), sqlAndCommands},
	{"migrations/", nil, commandPackages},
	{
		"workspace/formats/", packages("workspace/formats/ workspace/clock analysis analysis/network analysis/table"),
		sqlAndCommands,
	},
	{"workspace/clock/", packages("analysis/network analysis/table"), sqlAndCommands},
	{
		"workspace/where/", packages("workspace/internal/ workspace/clock analysis analysis/network analysis/table"),
		commandPackages,
	},
	{"workspace/redact/", packages("workspace/internal/ analysis analysis/network analysis/table"), sqlAndCommands},
	{"workspace/outfile/", packages("workspace workspace/formats analysis"), sqlAndCommands},
	{"workspace/pattern/", packages("workspace analysis"), sqlAndCommands},
	{"workspace/ranking/", packages("workspace analysis analysis/table"), sqlAndCommands},
	{"workspace/models/", packages("workspace workspace/where reports/ analysis/"), sqlAndCommands},
	{"workspace/project/", packages("workspace/ reports/ analysis/"), sqlAndCommands},
	{
		"workspace/", packages("workspace/internal/ workspace/clock migrations analysis analysis/network analysis/table"),
		commandPackages,
	},
	{"cmd/bench/", packages("cmd/bench/ cmd/internal/ workspace/ migrations reports/ analysis/"), nil},
	{"cmd/internal/terminal/", packages("reports/document analysis analysis/table"), sqlAndCommands},
	{"cmd/", packages("cmd/internal/ workspace/ reports/ analysis/"), sqlPackages},
}

func amongPackages(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return name == pattern || strings.HasSuffix(pattern, "/") && strings.HasPrefix(name+"/", pattern)
	})
}

// layerFaults lists what a source file does that its folder may not.
func layerFaults(name string, source []byte) []string {
	k := slices.IndexFunc(layers, func(l layer) bool { return amongPackages([]string{l.folder}, path.Dir(name)) })
	if k < 0 {
		return []string{"is outside the five top-level folders"}
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		return []string{err.Error()}
	}
	var faults []string
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		own, internal := strings.CutPrefix(imported, "blockfit/")
		if internal && !amongPackages(layers[k].internal, own) || amongPackages(layers[k].banned, imported) {
			faults = append(faults, "imports "+imported)
		}
	}
	if strings.HasPrefix(name, "analysis/") {
		faults = append(faults, impureUses(file)...)
	}
	return faults
}

// impureUses finds printing, and the functions of math/rand/v2 that use the global source.
func impureUses(file *ast.File) (faults []string) {
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			from, name := fmt.Sprint(selector.X), selector.Sel.Name
			seeded := strings.HasPrefix(name, "New") ||
				slices.Contains([]string{"Rand", "Source", "PCG", "ChaCha8", "Zipf"}, name)
			if from == "rand" && !seeded || from == "fmt" && strings.HasPrefix(name, "Print") {
				faults = append(faults, "uses "+from+"."+name)
			}
		}
	}
	return faults
}

func TestImportsGoOneWay(t *testing.T) {
	eachSource(t, func(name string, source []byte) {
		if !isTest(name) {
			for _, fault := range layerFaults(name, source) {
				t.Error(name, fault)
			}
		}
	})
}

func TestLayerFaultsAreSeen(t *testing.T) {
	for name, source := range map[string]string{
		"analysis/a.go":              `import "os/exec"`,
		"analysis/sbm/a.go":          `var x = rand.Float64()`,
		"analysis/latent/a.go":       `import "blockfit/reports"`,
		"reports/figures/a.go":       `import "database/sql"`,
		"workspace/a.go":             `import "blockfit/analysis/blockmodel"`,
		"workspace/models/a.go":      `import "blockfit/workspace/project"`,
		"cmd/internal/terminal/a.go": `import "blockfit/workspace"`,
		"workspace/formats/a.go":     `import "blockfit/analysis/sbm"`,
		"internal/a.go":              ``,
	} {
		if faults := layerFaults(name, []byte("package a\n"+source)); len(faults) != 1 {
			t.Errorf("%s with %s: got %q, want one fault", name, source, faults)
		}
	}
}
