package models

import (
	"testing"

	"blockfit/workspace"
)

func TestARenewedRunKeepsItsModelAndTakesTodaysMethod(t *testing.T) {
	renew := func(empty, model Model, algorithm int, options string) {
		t.Helper()
		run, err := Renewed(workspace.Run{Algorithm: algorithm, Options: []byte(options)}, empty)
		if err == nil {
			err = Decode(model, run, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for algorithm, symmetrised := range map[int]bool{1: true, 2: false} {
		var blocks Blocks
		renew(new(Blocks), &blocks, algorithm, `{"by": ["sex"]}`)
		if o := blocks.Options; o.Symmetrise != symmetrised || o.Errors != "" || o.By[0] != "sex" {
			t.Errorf("known blocks of algorithm %d have the options %+v", algorithm, o)
		}
		var latent Latent
		renew(new(Latent), &latent, algorithm, `{}`)
		if latent.Options.Symmetrise != symmetrised || latent.Options.Effects != "none" || !latent.Options.IgnoreWeights {
			t.Errorf("a map of algorithm %d has the options %+v", algorithm, latent.Options)
		}
	}
}
