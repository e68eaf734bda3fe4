package fit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// commandOf returns the command whose flags are bound to the model's options, which it leaves as they are. It is nil for a
// kind that is not fitted to a network by a command of its own.
func commandOf(model models.Model) (*cobra.Command, error) {
	options, _ := model.Stored()
	kept, err := json.Marshal(options)
	if err != nil {
		return nil, err
	}
	reflect.ValueOf(options).Elem().SetZero() // or a flag would take the model's value for its default
	var command *cobra.Command
	a := app.New(app.Env{}, nil)
	switch model := model.(type) {
	case *models.Blocks:
		command = blocksCommand(a, model)
	case *models.Communities:
		command = communitiesCommand(a, model)
	case *models.Latent:
		command = latentCommand(a, model)
	case *models.SBM:
		command = sbmCommand(a, model)
	case *models.Assortativity:
		command = assortativityCommand(a, model)
	case *models.Nodes:
		command = nodesCommand(a, &project.Fit{Model: model})
	case *models.Gof:
		command = gofCommand(a, model)
	default:
		return nil, fmt.Errorf("no command fits a %s", model.Kind().Name)
	}
	return command, json.Unmarshal(kept, options)
}

// Arguments spells a model's options as the flags of its command, leaving out those that have their default.
func Arguments(model models.Model) ([]string, error) {
	command, err := commandOf(model)
	if err != nil {
		return nil, err
	}
	return app.Arguments(command.Flags()), nil
}

// Overrides are flags of the fits that were given to another command, to change the options of stored runs.
type Overrides struct{ given []override }

type override struct{ name, value string }

// AddOverrides lets a command take the flags of every fit, without listing them in its help.
func AddOverrides(command *cobra.Command) *Overrides {
	overrides := &Overrides{}
	for _, model := range models.All() {
		fit, err := commandOf(model)
		if err != nil || model.Kind().Diagnostic {
			continue
		}
		fit.Flags().VisitAll(func(flag *pflag.Flag) {
			if command.Flags().Lookup(flag.Name) != nil {
				return
			}
			command.Flags().Func(flag.Name, flag.Usage, func(value string) error {
				overrides.given = append(overrides.given, override{flag.Name, value})
				return nil
			})
			added := command.Flags().Lookup(flag.Name)
			added.Hidden, added.NoOptDefVal = true, flag.NoOptDefVal
		})
	}
	return overrides
}

// First returns the name of the first flag that was given, if any was.
func (o *Overrides) First() string {
	if len(o.given) == 0 {
		return ""
	}
	return o.given[0].name
}

// Apply changes a model's options.
func (o *Overrides) Apply(model models.Model) error {
	command, err := commandOf(model)
	if err != nil {
		return err
	}
	for _, given := range o.given {
		if command.Flags().Lookup(given.name) == nil {
			return analysis.InputErrorf("a run of %s has no option --%s; replay it apart from the others",
				model.Kind().Name, given.name)
		}
		if err := command.Flags().Set(given.name, given.value); err != nil {
			return analysis.InputErrorf("--%s cannot be %q: %w", given.name, given.value, cmp.Or(errors.Unwrap(err), err))
		}
	}
	return nil
}
