package latent

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/analysis/propertytest"
)

func TestMapsHaveTheirTrueSize(t *testing.T) {
	for _, p := range []Parameters{{120, 2, 1, 1}, {120, 2, 3, 6}} {
		net, truth := simulated(t, p, 1)
		r := fitted(t, net, Options{Starts: 1})
		size := r.Positions.Radius() / truth.Positions.Radius()
		if !r.Geometry || r.Effects != NoEffects || math.Abs(size-1) > 0.25 || math.Abs(float64(r.PriorSD)/p.PriorSD-1) > 0.25 {
			t.Errorf("%+v: geometry %v, effects %s, size %.2f, prior SD %.2f", p, r.Geometry, r.Effects, size, r.PriorSD)
		}
	}
}

// Without node effects, a map of hubs predicts well, by putting them in the middle. That is still no geometry.
func TestRandomGraphsHaveNoGeometry(t *testing.T) {
	const n = 80
	flat := State{Intercept: -2, Positions: geometry.NewPoints(n, 2)}
	for name, like := range drawShapes(t, flat) {
		hubs, _ := withEffects(flat, like, 1.2)
		for _, c := range []struct {
			truth        State
			asked, taken Effects
		}{{flat, NoEffects, NoEffects}, {hubs, AutoEffects, NodeEffects}, {hubs, NoEffects, NoEffects}} {
			net, err := c.truth.Draw(t.Context(), like, analysis.Random(1, 5))
			if err != nil {
				t.Fatal(err)
			}
			if r := fitted(t, net, Options{Effects: c.asked, Starts: 1}); !r.NoGeometry() || r.Effects != c.taken {
				t.Errorf("%s, effects %s: took %s, not %s; %+v", name, c.asked, r.Effects, c.taken, *r.GeometryTest)
			}
		}
	}
}

// Another seed stands for other arithmetic, which sends the pilots and the search down other paths.
func TestReconcileAcceptsAnotherPathAndNoFalseScale(t *testing.T) {
	net, _ := simulated(t, Parameters{60, 2, 2, 2}, 1)
	o := Options{Effects: NodeEffects, Starts: 1}
	stored := fitted(t, net, o)
	o.Seed = 2
	for _, factor := range []analysis.Float{1, 3} {
		stored.PriorSD *= factor
		r := fitted(t, net, o)
		r.GeometryTest.HiddenEdges = stored.GeometryTest.HiddenEdges
		if err := r.Reconcile(t.Context(), net, stored); err != nil {
			t.Fatal(err)
		}
		if same := encoded(t, r) == encoded(t, stored); same != (factor == 1) {
			t.Errorf("with the stored prior SD times %v, the results agree: %v", factor, same)
		}
	}
}

func TestANearlyCompleteWeightedNetworkIsRefusedWithAThresholdThatThinsIt(t *testing.T) {
	propertytest.Check(t, func(r *rapid.T) {
		weight := rapid.OneOf(rapid.Float64Range(1e-9, 1e9), rapid.SampledFrom([]float64{1, 1, 1, 2, 1.0000001}))
		weights := rapid.SliceOfN(weight, 15, 15).Draw(r, "weights")
		var list network.EdgeList
		for j := range int32(6) {
			for i := range j {
				list.AddWeighted(i, j, weights[j*(j-1)/2+i])
			}
		}
		net, err := network.FromEdges(network.NumberedIDs(6), list, false)
		if err != nil {
			r.Fatal(err)
		}
		if _, err := (Options{IgnoreWeights: true}).Resolve(net); err != nil {
			r.Fatal(err)
		}
		_, err = Options{}.Resolve(net)
		if equal := slices.Min(weights) == slices.Max(weights); equal != (err == nil) {
			r.Fatalf("equal weights: %v; error: %v", equal, err)
		}
		if err == nil {
			return
		}
		_, rest, _ := strings.Cut(err.Error(), "min_weight=")
		threshold, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
		kept := len(slices.DeleteFunc(weights, func(w float64) bool { return w < threshold }))
		if kept == 0 || kept == 15 || !strings.Contains(err.Error(), "keep the "+strconv.Itoa(kept)+" heaviest") {
			r.Fatalf("%d edges are kept after: %v", kept, err)
		}
	})
}
