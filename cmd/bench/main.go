// Bench measures blockfit beside its peers and prints Markdown tables.
//
//	go run ./cmd/bench [-list] [PATTERN...]
//
// Each PATTERN is a regular expression that picks studies by name. Simulated inputs are kept in
// blockfit-bench in the user's cache folder. Public data and peer scripts come from ../shared, and the
// peers from $PEERS (by default ~/.cache/blockfit-peers); whatever needs an absent one is skipped.
// The exit status is 1 if a study fails, but not if it misses a target.
//
// A study is a function with a line in the list in studies.go. Package harness has what studies measure with.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"blockfit/cmd/bench/harness"
)

func main() {
	list := flag.Bool("list", false, "print the names of the studies")
	usageFile := flag.String(harness.MeasureFlag, "", "run the arguments as a command and write its time and memory to "+
		"this `file`")
	flag.Parse()
	if *usageFile != "" {
		os.Exit(harness.Launch(*usageFile, flag.Args()))
	}
	if err := run(strings.Join(flag.Args(), "|"), *list); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(pattern string, list bool) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(studies(), func(study harness.Study) bool { return !wanted.MatchString(study.Name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no study matches %q; -list names them", pattern)
	}
	if !list {
		return harness.Run(os.Stdout, chosen)
	}
	for _, study := range chosen {
		fmt.Println(study.Name)
	}
	return nil
}
