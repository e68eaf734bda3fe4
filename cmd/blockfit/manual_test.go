package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

var codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\r?\n(.*?)^```")

// manualPrelude makes `go run ./cmd/blockfit` run the binary under test, and other go commands do nothing.
const manualPrelude = `set -euxo pipefail
go() { if [ "$1 ${2:-}" = "run ./cmd/blockfit" ]; then blockfit "${@:3}"; fi; }
`

// The sh blocks of a page run in order in one shell, in a folder that has only the examples. They must print each line of the
// page's text blocks.
func TestTheManualsCommandsRun(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	for _, page := range []string{
		"README.md", "docs/tutorial.md", "docs/recipes.md", "docs/reading.md", "docs/time.md", "docs/models/checking.md",
	} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			blocks, p := codeBlocksOf(t, page), clitest.New(t)
			if err := os.CopyFS(p.Path("project/examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			shell := exec.CommandContext(t.Context(), bash, p.Write("project/page.sh", manualPrelude+blocks["sh"]))
			shell.Dir = p.Path("project")
			shell.Env = append(p.Command().Env,
				"PATH="+filepath.Dir(clitest.Binary())+string(os.PathListSeparator)+os.Getenv("PATH"))
			outcome := p.Wait(shell)
			if outcome.Status != 0 {
				t.Fatalf("exit status %d after:\n%s", outcome.Status, outcome.Stderr)
			}
			for line := range strings.Lines(blocks["text"]) {
				if !strings.Contains(wordsOf(outcome.Stdout), wordsOf(line)) {
					t.Errorf("the commands do not print %q", line)
				}
			}
		})
	}
}

// codeBlocksOf joins a page's blocks of code, by their language.
func codeBlocksOf(t *testing.T, page string) map[string]string {
	text, err := os.ReadFile(filepath.Join("..", "..", page))
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string]string{}
	for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
		blocks[block[1]] += block[2]
	}
	if !strings.Contains(blocks["sh"], "blockfit ") {
		t.Fatal("the page has no sh block that runs blockfit")
	}
	return blocks
}

func wordsOf(text string) string { return strings.Join(strings.Fields(text), " ") }

var manualLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"*.md", "*/*.md", "docs/*/*.md"} {
		found, _ := filepath.Glob("../../" + pattern) // the patterns are sound
		pages = append(pages, found...)
	}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range manualLink.FindAllStringSubmatch(string(text), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchorsOf(target), link[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0][1:])
			}
		}
	}
}

// anchorsOf lists the anchors that GitHub gives a page's headings.
func anchorsOf(page string) (anchors []string) {
	text, _ := os.ReadFile(page) // a folder has none
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(string(text), -1) {
		plain := regexp.MustCompile(`[^\pL\d _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(plain, " ", "-"))
	}
	return anchors
}

func TestTheArchitecturePageShowsTheExampleThatRuns(t *testing.T) {
	page, pageErr := os.ReadFile("../../docs/architecture.md")
	source, sourceErr := os.ReadFile("../../workspace/project/example_test.go")
	if err := errors.Join(pageErr, sourceErr); err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(wordsOf(string(source)), "func Example() { ")
	if example == "" || !strings.Contains(wordsOf(string(page)), "```go "+strings.TrimSuffix(example, "}")+"```") {
		t.Error("docs/architecture.md does not show the body of Example in workspace/project")
	}
}
