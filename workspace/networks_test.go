package workspace

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/propertytest"
	"blockfit/analysis/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func isInputError(err error) bool {
	_, ok := errors.AsType[*analysis.InputError](err)
	return ok
}

func newWorkspace(t testing.TB) *Workspace {
	w := must(Create(t.Context(), filepath.Join(t.TempDir(), "a b?#%.db"), Config{}))
	t.Cleanup(func() { w.Close() })
	return w
}

// ring has n nodes, with a text, a number and a boolean attribute. Every fifth node lacks the text.
func ring(n int) *network.Network {
	var edges network.EdgeList
	for i := range n {
		edges.Add(int32(i), int32((i+1)%n))
	}
	return must(network.FromEdges(network.NumberedIDs(n), edges, false)).WithAttributes(
		network.NewAttribute("home town", n, func(i int) table.Value {
			return []table.Value{table.Text("Lyon"), table.Text("O'Hare"), table.Text("7"), table.Text("a;b)"), {}}[i%5]
		}),
		network.NewAttribute("grade", n, func(i int) table.Value { return table.Integer(i) }),
		network.NewAttribute("teacher", n, func(i int) table.Value { return table.Boolean(i == 0) }))
}

func save(t testing.TB, w *Workspace, draft Draft) Version {
	t.Helper()
	if draft.Origin == "" {
		draft.Origin = KindImport
	}
	v, _, err := w.Save(t.Context(), draft)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestAnyNetworkLoadsAsItWasSaved(t *testing.T) {
	w := newWorkspace(t)
	propertytest.Check(t, func(r *rapid.T) {
		ids := rapid.SliceOfNDistinct(rapid.String(), 2, 600, rapid.ID).Draw(r, "ids")
		slices.Sort(ids)
		var edges network.EdgeList
		node := rapid.Int32Range(0, int32(len(ids)-1))
		for range rapid.IntRange(1, 50).Draw(r, "edges") {
			edges.AddWeighted(node.Draw(r, "source"), node.Draw(r, "target"), rapid.Float64Range(1e-9, 1e9).Draw(r, "weight"))
		}
		number := func(int) table.Value { return table.Number(rapid.Float64().Draw(r, "number")) }
		net := must(network.FromEdges(ids, edges, rapid.Bool().Draw(r, "directed"))).WithAttributes(
			network.NewAttribute("number", len(ids), number),
			network.NewAttribute("text", len(ids), func(i int) table.Value { return table.Text(ids[i/2]) }))
		loaded := must(w.Load(t.Context(), save(t, w, Draft{Name: "n", Network: net, Replace: true})))
		if !reflect.DeepEqual(loaded, net) {
			r.Fatalf("saved %+v, loaded %+v", net, loaded)
		}
	})
}

func TestNamesAndVersions(t *testing.T) {
	w, ctx := newWorkspace(t), t.Context()
	first := save(t, w, Draft{Name: "ring", Network: ring(700)})
	head := must(w.Head(ctx))
	if again := save(t, w, Draft{Name: "ring", Network: ring(700)}); again.ID != first.ID || must(w.Head(ctx)) != head {
		t.Error("the same content was stored twice")
	}
	if _, _, err := w.Save(ctx, Draft{Name: "ring", Network: ring(9), Origin: KindImport}); !isInputError(err) {
		t.Errorf("other content under the name: got %v", err)
	}
	second := save(t, w, Draft{Name: "ring", Network: ring(9), Replace: true})
	if now := must(w.Network(ctx, "ring")); now.ID != second.ID || now.Hash == first.Hash {
		t.Errorf("after a replacement the name stands for %+v", now)
	}
	if old := must(w.Load(ctx, must(w.Network(ctx, first.ID)))); !reflect.DeepEqual(old, ring(700)) {
		t.Error("the replaced version changed")
	}
	_, _, err := w.Save(ctx, Draft{Name: "ring", Network: ring(700), Origin: KindAttributes, Over: first.ID})
	if !isInputError(err) {
		t.Errorf("attributes added to a version that was replaced meanwhile: got %v", err)
	}
}

func TestVersionsThatShareNodesShareThemInMemory(t *testing.T) {
	w, ctx := newWorkspace(t), t.Context()
	attribute := func(name string, step int) *network.Attribute {
		return network.NewAttribute(name, 50, func(i int) table.Value { return table.Number(float64(i * step)) })
	}
	before := ring(50).WithAttributes(attribute("kept", 1), attribute("mended", 1))
	after := before.WithAttributes(attribute("mended", 2))
	versions := []Version{save(t, w, Draft{Name: "before", Network: before}), save(t, w, Draft{Name: "after", Network: after})}
	first, second := must(w.Load(ctx, versions[0])), must(w.Load(ctx, versions[1]))
	if !reflect.DeepEqual(first, before) || !reflect.DeepEqual(second, after) {
		t.Errorf("loaded %+v and then %+v", first, second)
	}
	if &first.IDs()[0] != &second.IDs()[0] || must(first.Attribute("kept")) != must(second.Attribute("kept")) {
		t.Error("the ids or an attribute were decoded twice")
	}
}
