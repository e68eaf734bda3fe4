package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

var shellBlock = regexp.MustCompile("(?ms)^```sh\r?\n(.*?)^```")

// manualPrelude makes `go run ./cmd/blockfit` run the binary under test, and other go commands do nothing.
const manualPrelude = `set -euxo pipefail
go() { if [ "$1 ${2:-}" = "run ./cmd/blockfit" ]; then blockfit "${@:3}"; fi; }
`

// The sh blocks of a page run in order in one shell, in an empty folder beside ../shared.
func TestTheManualsCommandsRun(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/time.md", "docs/models/checking.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			script, p := shellBlocksOf(t, page), clitest.New(t)
			if strings.Contains(script, "../shared") {
				if err := os.Symlink(clitest.Shared(t, ""), p.Path("shared")); err != nil {
					t.Fatal(err)
				}
			}
			shell := exec.CommandContext(t.Context(), bash, p.Write("project/page.sh", manualPrelude+script))
			shell.Dir = p.Path("project")
			shell.Env = append(p.Command().Env,
				"PATH="+filepath.Dir(clitest.Binary())+string(os.PathListSeparator)+os.Getenv("PATH"))
			if outcome := p.Wait(shell); outcome.Status != 0 {
				t.Errorf("exit status %d after:\n%s", outcome.Status, outcome.Stderr)
			}
		})
	}
}

func shellBlocksOf(t *testing.T, page string) (script string) {
	text, err := os.ReadFile(filepath.Join("..", "..", page))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range shellBlock.FindAllSubmatch(text, -1) {
		script += string(block[1])
	}
	if !strings.Contains(script, "blockfit ") {
		t.Fatal("the page has no sh block that runs blockfit")
	}
	return script
}

func TestTheArchitecturePageShowsTheExampleThatRuns(t *testing.T) {
	page, pageErr := os.ReadFile("../../docs/architecture.md")
	source, sourceErr := os.ReadFile("../../workspace/project/example_test.go")
	if err := errors.Join(pageErr, sourceErr); err != nil {
		t.Fatal(err)
	}
	words := func(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
	_, example, _ := strings.Cut(words(source), "func Example() { ")
	if example == "" || !strings.Contains(words(page), "```go "+strings.TrimSuffix(example, "}")+"```") {
		t.Error("docs/architecture.md does not show the body of Example in workspace/project")
	}
}
