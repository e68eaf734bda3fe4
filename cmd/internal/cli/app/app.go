// Package app is what all commands share: the terminal, the way to the workspace, kinds of flag, and shell completion.
package app

import (
	"errors"
	"io"
	"time"

	"blockfit/analysis"
	"blockfit/cmd/internal/terminal"
	"blockfit/workspace/project"
)

// Env is the world outside the program.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Now            func() time.Time
	User, Host     string // who is recorded as the author
}

// An App is the surroundings of one command.
type App struct {
	Env
	Args          []string // the whole command line, without the program's name
	Out           *terminal.Terminal
	WorkspacePath string // as --workspace gave it

	project *project.Project
}

// New returns the surroundings of a command line.
func New(env Env, args []string) *App {
	out := &terminal.Terminal{Stdout: env.Stdout, Stderr: env.Stderr, Getenv: env.Getenv, Spelling: AsFlag}
	return &App{Env: env, Args: args, Out: out}
}

// Close closes the workspace, if it was opened.
func (a *App) Close() error {
	if a.project == nil {
		return nil
	}
	return a.project.Close()
}

// ErrDifferent ends a check that has printed the differences it found.
var ErrDifferent = errors.New("a difference was found")

// Warn prints warnings, with their options as flags.
func (a *App) Warn(warnings ...analysis.Warning) {
	for _, warning := range warnings {
		a.Out.Warn(warning.Spell(AsFlag))
	}
}

// Next suggests the likely next command, given as its arguments.
func (a *App) Next(args ...string) {
	if a.WorkspacePath != "" {
		args = append(args, "-w", a.WorkspacePath)
	}
	a.Out.Suggest(CommandLine(args...))
}
