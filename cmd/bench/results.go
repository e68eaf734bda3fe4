package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/cmd/bench/harness"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// benchResults times the commands that work on stored runs, and the report of each kind of result.
func benchResults(b *harness.Bench) {
	b.Add(harness.Row{Task: "`init`", Ours: harness.MedianOf(5, func(int) harness.Usage { return b.Project().Run("init") })})
	small, large := b.Planted(500, 10), b.Planted(5000, 10)
	projects := map[harness.Input]harness.Project{small: b.ProjectWith(small), large: b.ProjectWith(large)}
	for _, p := range projects {
		p.RunLine("fit blocks net --by group --label known")
		p.RunLine("fit blocks net --by group --effects block --label plain")
		p.RunLine("fit sbm net --label found")
		p.RunLine("fit latent net --label map")
		p.RunLine("fit latent net --seed 2 --label remap")
		p.RunLine("assortativity net --by group --label mixing")
		p.RunLine("gof plain --draws 19 --label check")
	}
	for _, command := range []string{
		"attrs net", "show known", "export known --what phi", "export map --what positions", "replay known",
		"compare known plain", "compare found attr:group", "compare map remap", "compare --holdout known found",
		"report found", "report map", "report mixing", "report check", "retract remap --why test",
	} {
		printed := map[harness.Input]harness.Usage{}
		b.Growth(harness.Row{Task: "`" + command + "`"}, small, large, func(in harness.Input) harness.Usage {
			printed[in] = projects[in].RunLine("%s --json", command)
			return printed[in]
		})
		if strings.HasPrefix(command, "compare") {
			b.Growth(harness.Row{Task: "`report` of that comparison"}, small, large, func(in harness.Input) harness.Usage {
				return projects[in].Run("report", harness.Decode[struct{ Comparison string }](b, printed[in]).Comparison)
			})
		}
	}
	b.Note("The runs are known blocks with node effects (`known`) and block effects (`plain`), an SBM (`found`), " +
		"two latent maps (`map`, `remap`), an assortativity (`mixing`) and a goodness of fit (`check`).")
}

// benchGoAPI fits each kind of model through the Go API with its default options, beside the command.
func benchGoAPI(b *harness.Bench) {
	ctx, by := context.Background(), []string{"group"}
	small, large := b.Planted(500, 10), b.Planted(5000, 10)
	for _, c := range []struct {
		command string
		model   func() models.Model
	}{
		{"fit blocks net --by group", func() models.Model { return &models.Blocks{Options: blockmodel.Options{By: by}} }},
		{"fit sbm net", func() models.Model { return &models.SBM{} }},
		{"fit communities net", func() models.Model {
			return &models.Communities{Options: models.CommunityOptions{Method: "leiden", Resolution: 1, Null: "degree"}}
		}},
		{"fit latent net", func() models.Model { return &models.Latent{} }},
		{"assortativity net --by group", func() models.Model {
			return &models.Assortativity{Options: models.AssortativityOptions{By: by}}
		}},
		{"nodes net", func() models.Model { return &models.Nodes{} }},
	} {
		var tenth harness.Usage
		for _, in := range []harness.Input{small, large} {
			p := b.ProjectWith(in)
			command := p.RunLine("%s", c.command)
			stored, err := workspace.Open(ctx, filepath.Join(p.Dir, "blockfit.db"), workspace.Config{})
			b.Check(err)
			api := project.New(stored)
			typed, err := api.FindFit(ctx, workspace.Last)
			b.Check(err)
			var called *project.Recorded
			ours := harness.Timed(func() { called, err = api.Fit(ctx, project.Fit{Network: "net", Model: c.model(), Seed: 1}) })
			b.Check(errors.Join(err, api.Close()))
			b.Add(harness.Row{
				Task: "`Project.Fit`, as `" + c.command + "`", Input: in.Name, Ours: ours, Tenth: tenth,
				Peer: "the command", PeerSeconds: command.Seconds,
				Also: []harness.Target{harness.Targetf(called.Record.Headline == typed.Headline, "the same headline")},
			})
			tenth = ours
		}
	}
}
