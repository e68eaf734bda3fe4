package field

// Add adds to a sum the derivatives of one term for each pair. Nearly all the time goes on maps of two dimensions, and on those
// of four from which they are flattened, so these are unrolled.
//
// If r is the derivative of a pair's terms along their log-odds, the derivative along Z_i is -r (Z_i - Z_j) / d.
func (f *Field) Add(sum Sum, term Term, pairs []Pair) {
	switch f.stride - 2 {
	case 2:
		f.addInTwo(sum, term, pairs)
	case 4:
		f.addInFour(sum, term, pairs)
	default:
		f.addInAny(sum, term, pairs)
	}
}

// roles are the first two numbers of a slot: out and in, or in a sum the derivatives along the two effects.
type roles = [2]float64

// chance adds the derivatives of -weight softplus(x_ij) along the effects, and returns that along x_ij.
func chance(i, j, sumI, sumJ *roles, exp, weight float64) float64 {
	w := i[0] * j[1]
	r := weight * w / (w + exp)
	sumI[0] -= r
	sumJ[1] -= r
	return r
}

// presence is the same for weight x_ij.
func presence(sumI, sumJ *roles, weight float64) float64 {
	sumI[0] += weight
	sumJ[1] += weight
	return -weight
}

func (f *Field) addInTwo(sum Sum, term Term, pairs []Pair) {
	const stride = 4
	slots, table, smoothing := f.slots, f.table, f.squaredSmoothing
	sum = sum[:len(slots):len(slots)]
	slots = slots[:len(sum):len(sum)]
	for _, pair := range pairs {
		i, j := stride*int(uint32(pair.I)), stride*int(uint32(pair.J))
		a, b := (*[stride]float64)(slots[i:i+stride]), (*[stride]float64)(slots[j:j+stride])
		ga, gb := (*[stride]float64)(sum[i:i+stride]), (*[stride]float64)(sum[j:j+stride])
		d0, d1 := a[2]-b[2], a[3]-b[3]
		at := table.at(d0*d0 + smoothing + d1*d1)
		weight := float64(pair.Weight)
		var force float64
		if term == Edge {
			force = presence((*roles)(ga[:]), (*roles)(gb[:]), weight)
		} else {
			force = chance((*roles)(a[:]), (*roles)(b[:]), (*roles)(ga[:]), (*roles)(gb[:]), at.exp, weight)
		}
		if term == BothArcs {
			force += chance((*roles)(b[:]), (*roles)(a[:]), (*roles)(gb[:]), (*roles)(ga[:]), at.exp, weight)
		}
		force *= at.inverse
		d0, d1 = force*d0, force*d1
		ga[2], ga[3] = ga[2]+d0, ga[3]+d1
		gb[2], gb[3] = gb[2]-d0, gb[3]-d1
	}
}

func (f *Field) addInFour(sum Sum, term Term, pairs []Pair) {
	const stride = 6
	slots, table, smoothing := f.slots, f.table, f.squaredSmoothing
	sum = sum[:len(slots):len(slots)]
	slots = slots[:len(sum):len(sum)]
	for _, pair := range pairs {
		i, j := stride*int(uint32(pair.I)), stride*int(uint32(pair.J))
		a, b := (*[stride]float64)(slots[i:i+stride]), (*[stride]float64)(slots[j:j+stride])
		ga, gb := (*[stride]float64)(sum[i:i+stride]), (*[stride]float64)(sum[j:j+stride])
		d0, d1, d2, d3 := a[2]-b[2], a[3]-b[3], a[4]-b[4], a[5]-b[5]
		at := table.at(d0*d0 + smoothing + d1*d1 + (d2*d2 + d3*d3))
		weight := float64(pair.Weight)
		var force float64
		if term == Edge {
			force = presence((*roles)(ga[:]), (*roles)(gb[:]), weight)
		} else {
			force = chance((*roles)(a[:]), (*roles)(b[:]), (*roles)(ga[:]), (*roles)(gb[:]), at.exp, weight)
		}
		if term == BothArcs {
			force += chance((*roles)(b[:]), (*roles)(a[:]), (*roles)(gb[:]), (*roles)(ga[:]), at.exp, weight)
		}
		force *= at.inverse
		d0, d1, d2, d3 = force*d0, force*d1, force*d2, force*d3
		ga[2], ga[3], ga[4], ga[5] = ga[2]+d0, ga[3]+d1, ga[4]+d2, ga[5]+d3
		gb[2], gb[3], gb[4], gb[5] = gb[2]-d0, gb[3]-d1, gb[4]-d2, gb[5]-d3
	}
}

func (f *Field) addInAny(sum Sum, term Term, pairs []Pair) {
	stride := f.stride
	for _, pair := range pairs {
		i, j := stride*int(pair.I), stride*int(pair.J)
		a, b, ga, gb := f.slots[i:][:stride], f.slots[j:][:stride], sum[i:][:stride], sum[j:][:stride]
		at := f.between(a, b)
		weight := float64(pair.Weight)
		var force float64
		if term == Edge {
			force = presence((*roles)(ga), (*roles)(gb), weight)
		} else {
			force = chance((*roles)(a), (*roles)(b), (*roles)(ga), (*roles)(gb), at.exp, weight)
		}
		if term == BothArcs {
			force += chance((*roles)(b), (*roles)(a), (*roles)(gb), (*roles)(ga), at.exp, weight)
		}
		force *= at.inverse
		for k := 3; k < stride; k += 2 {
			d0, d1 := force*(a[k-1]-b[k-1]), force*(a[k]-b[k])
			ga[k-1], ga[k] = ga[k-1]+d0, ga[k]+d1
			gb[k-1], gb[k] = gb[k-1]-d0, gb[k]-d1
		}
	}
}

// between returns the entry for the distance between two slots.
func (f *Field) between(a, b []float64) *entry {
	even, odd := f.squaredSmoothing, 0.0
	for k := 3; k < len(a); k += 2 {
		d0, d1 := a[k-1]-b[k-1], a[k]-b[k]
		even, odd = even+d0*d0, odd+d1*d1
	}
	return f.table.at(even + odd)
}
