// Package forces holds the inner loops of a map's exact gradient.
//
// A force f between points i and j adds f (Z_i - Z_j) to the gradient
// of i, and the opposite to that of j. Gradients are laid out as coordinates are, and a distance is the root of the sum of
// squares and a smoothing.
//
// Nearly all the time goes on maps of two dimensions, and on those of four from which they are flattened, so these are unrolled.
package forces

import (
	"math"

	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
)

// Pull applies the force -1 / d between point i and each of its neighbours, and returns the sum of their distances d.
func Pull(g []float64, z geometry.Points, i int, neighbours []int32, squaredSmoothing float64) (length float64) {
	c := z.Coordinates
	if z.Dim == 2 {
		x, y := c[2*i], c[2*i+1]
		var gx, gy float64
		for _, j := range neighbours {
			dy := y - c[2*int(j)+1]
			dx := x - c[2*int(j)]
			d := math.Sqrt(dx*dx + dy*dy + squaredSmoothing)
			length += d
			pull := 1 / d
			gx, gy = gx-pull*dx, gy-pull*dy
			g[2*int(j)+1] += pull * dy
			g[2*int(j)] += pull * dx
		}
		g[2*i] += gx
		g[2*i+1] += gy
		return length
	}
	for _, j := range neighbours {
		d := math.Sqrt(z.SquaredDistance(i, int(j)) + squaredSmoothing)
		length += d
		Push(g, z, i, int(j), -1/d)
	}
	return length
}

// MeasurePairs stores the distance of each pair.
func MeasurePairs(distances []float64, z geometry.Points, pairs []field.Pair, squaredSmoothing float64) {
	c := z.Coordinates
	switch z.Dim {
	case 2:
		for k, pair := range pairs {
			dy := c[2*int(pair.I)+1] - c[2*int(pair.J)+1]
			dx := c[2*int(pair.I)] - c[2*int(pair.J)]
			distances[k] = math.Sqrt(dx*dx + dy*dy + squaredSmoothing)
		}
	case 4:
		for k, pair := range pairs {
			distances[k] = math.Sqrt(squaredDistance(four(c, int(pair.I)), four(c, int(pair.J))) + squaredSmoothing)
		}
	default:
		for k, pair := range pairs {
			distances[k] = math.Sqrt(z.SquaredDistance(int(pair.I), int(pair.J)) + squaredSmoothing)
		}
	}
}

// PushPairs applies its force to each pair.
func PushPairs(g []float64, z geometry.Points, pairs []field.Pair, forces []float64) {
	c := z.Coordinates
	switch z.Dim {
	case 2:
		for k, pair := range pairs {
			i, j := 2*int(pair.I), 2*int(pair.J)
			dy := forces[k] * (c[i+1] - c[j+1])
			dx := forces[k] * (c[i] - c[j])
			g[i] += dx
			g[i+1] += dy
			g[j] -= dx
			g[j+1] -= dy
		}
	case 4:
		for k, pair := range pairs {
			a, b := four(c, int(pair.I)), four(c, int(pair.J))
			force := forces[k]
			d0, d1, d2, d3 := force*(a[0]-b[0]), force*(a[1]-b[1]), force*(a[2]-b[2]), force*(a[3]-b[3])
			add(four(g, int(pair.I)), d0, d1, d2, d3)
			add(four(g, int(pair.J)), -d0, -d1, -d2, -d3)
		}
	default:
		for k, pair := range pairs {
			Push(g, z, int(pair.I), int(pair.J), forces[k])
		}
	}
}

// MeasureRow stores the distance from zi to each of the others.
func MeasureRow(distances, zi, others []float64, squaredSmoothing float64) {
	switch dim := len(zi); dim {
	case 2:
		x, y := zi[0], zi[1]
		for k := range distances {
			dy := y - others[2*k+1]
			dx := x - others[2*k]
			distances[k] = math.Sqrt(dx*dx + dy*dy + squaredSmoothing)
		}
	case 4:
		a := four(zi, 0)
		for k := range distances {
			distances[k] = math.Sqrt(squaredDistance(a, four(others, k)) + squaredSmoothing)
		}
	default:
		for k := range distances {
			distances[k] = math.Sqrt(geometry.SquaredDistance(zi, others[k*dim:]) + squaredSmoothing)
		}
	}
}

// PushRow applies a force between zi and each of the others.
func PushRow(gi, gOthers, zi, others, forces []float64) {
	gOthers = gOthers[:len(others)]
	switch dim := len(zi); dim {
	case 2:
		x, y, gx, gy := zi[0], zi[1], gi[0], gi[1]
		for k, force := range forces {
			dy := force * (y - others[2*k+1])
			dx := force * (x - others[2*k])
			gx, gy = gx+dx, gy+dy
			gOthers[2*k] -= dx
			gOthers[2*k+1] -= dy
		}
		gi[0], gi[1] = gx, gy
	case 4:
		a0, a1, a2, a3 := zi[0], zi[1], zi[2], zi[3]
		var g0, g1, g2, g3 float64
		for k, force := range forces {
			b := four(others, k)
			d0, d1, d2, d3 := force*(b[0]-a0), force*(b[1]-a1), force*(b[2]-a2), force*(b[3]-a3)
			g0, g1, g2, g3 = g0-d0, g1-d1, g2-d2, g3-d3
			add(four(gOthers, k), d0, d1, d2, d3)
		}
		add(four(gi, 0), g0, g1, g2, g3)
	default:
		for axis, x := range zi {
			total := 0.0
			at := axis
			for _, force := range forces {
				push := force * (x - others[at])
				total += push
				gOthers[at] -= push
				at += dim
			}
			gi[axis] += total
		}
	}
}

// Push applies a force between points i and j.
func Push(g []float64, z geometry.Points, i, j int, force float64) {
	c := z.Coordinates
	i, j = i*z.Dim, j*z.Dim
	for end := i + z.Dim; i < end; i, j = i+1, j+1 {
		push := force * (c[i] - c[j])
		g[i] += push
		g[j] -= push
	}
}

// four returns the k-th of some vectors of four dimensions.
func four(vectors []float64, k int) *[4]float64 { return (*[4]float64)(vectors[4*k : 4*k+4]) }

func squaredDistance(a, b *[4]float64) float64 {
	d0, d1, d2, d3 := a[0]-b[0], a[1]-b[1], a[2]-b[2], a[3]-b[3]
	return d0*d0 + d1*d1 + (d2*d2 + d3*d3)
}

func add(g *[4]float64, d0, d1, d2, d3 float64) {
	g[0] += d0
	g[1] += d1
	g[2] += d2
	g[3] += d3
}
