package likelihood

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// A patternTable is the dyads between some strata of one category and all strata of the same or a later category. They share
// their pair of blocks and the indicators of the factors, and differ only in the numeric terms.
type patternTable struct {
	from, to               int // strata of the first category
	partnerFrom, partnerTo int // strata of the second
	pair                   int
	indicators             []terms.Entry
	stored                 *patterns // nil if they are too many to keep, and so are computed at each evaluation
}

// patterns are values of the numeric terms, with the number of dyads that have them.
type patterns struct {
	count []float64
	x     [][]float64 // by numeric term, then by pattern
}

// Limits on a model with block effects and terms.
const (
	maxStratumPairs = 500_000_000
	maxCategories   = 1500
	maxStoredBytes  = 400 << 20
	maxTablePairs   = 1 << 20 // pairs of strata in a table; this bounds the memory needed to find its distinct patterns
)

func (m *Model) stratumPairs() int {
	strata := len(m.Strata.Size)
	if m.Roles == nil {
		return network.GroupPairs{Groups: strata}.Count()
	}
	sending := slices.IndexFunc(m.Strata.Example, func(i int32) bool { return i >= m.Roles.Senders })
	return sending * (strata - sending)
}

func (m *Model) checkPatternCount() error {
	if count, strata := m.stratumPairs(), len(m.Strata.Size); count > maxStratumPairs {
		return &LimitError{StratumPairLimit, count, maxStratumPairs, [2]int{strata, strata}}
	}
	most := maxCategories * (1 + analysis.OneIf(m.Roles != nil))
	if categories := len(m.Strata.runs(m.categoryKeys())) - 1; categories > most {
		return &LimitError{Limit: CategoryLimit, Count: categories, Most: most}
	}
	return nil
}

// tabulatePatterns covers the dyads with tables, and deals them out to parallel tasks. The tasks depend on the data alone, so
// the order of additions is the same on any number of cores.
func (m *Model) tabulatePatterns(ctx context.Context) ([][]patternTable, error) {
	if err := m.checkPatternCount(); err != nil {
		return nil, err
	}
	stratumPairs, firstStratum := m.stratumPairs(), m.Strata.runs(m.categoryKeys())
	tasks := make([][]patternTable, min(16, 1+stratumPairs/8000))
	for k, table := range m.cutTables(firstStratum) {
		tasks[k%len(tasks)] = append(tasks[k%len(tasks)], table)
	}
	storedShare := maxStoredBytes / float64(8*(1+len(m.Covariates.Numerics))*stratumPairs)
	analysis.Parallel(len(tasks), func(k int) {
		reader := newPatternReader(m)
		for t := range tasks[k] {
			if ctx.Err() != nil {
				return
			}
			table := &tasks[k][t]
			if found := reader.distinct(table); float64(len(found.count)) <= storedShare*float64(table.stratumPairs()) {
				table.stored = found.clone()
			}
		}
	})
	return tasks, ctx.Err()
}

// cutTables lists the tables. The strata of category t are first[t] to first[t+1].
func (m *Model) cutTables(first []int) (tables []patternTable) {
	for t := range len(first) - 1 {
		for u := t; u < len(first)-1; u++ {
			i, j := m.Strata.Example[first[t]], m.Strata.Example[first[u]]
			if from, to := m.Pairs.Partners(int(m.Block[i])); int(m.Block[j]) < from || int(m.Block[j]) >= to {
				continue
			}
			height := max(1, maxTablePairs/(first[u+1]-first[u]))
			for from := first[t]; from < first[t+1]; from += height {
				tables = append(tables, patternTable{
					from: from, to: min(from+height, first[t+1]), partnerFrom: first[u], partnerTo: first[u+1],
					pair: m.PairOf(i, j), indicators: m.Covariates.Indicators(nil, i, j),
				})
			}
		}
	}
	return tables
}

func (t *patternTable) stratumPairs() int {
	height := t.to - t.from
	if t.partnerFrom > t.from {
		return height * (t.partnerTo - t.partnerFrom)
	}
	return height*(t.partnerTo-t.from) - height*(height-1)/2
}

func (p *patterns) clone() *patterns {
	out := &patterns{count: slices.Clone(p.count), x: make([][]float64, len(p.x))}
	for t, x := range p.x {
		out.x[t] = slices.Clone(x)
	}
	return out
}

// A patternReader computes the patterns of tables, in buffers that it reuses.
type patternReader struct {
	model     *Model
	row       *terms.Row
	ofStratum patterns
	found     patterns
	slots     []int32 // a hash table of the patterns found, numbered from 1
}

func newPatternReader(m *Model) *patternReader {
	return &patternReader{model: m, row: m.summed.NewRow(), found: patterns{x: make([][]float64, len(m.Covariates.Numerics))}}
}

// read returns a pattern for each pair of one stratum with the table's partners.
func (r *patternReader) read(t *patternTable, stratum int) *patterns {
	strata := &r.model.Strata
	from, node, size := max(t.partnerFrom, stratum), strata.Example[stratum], strata.Size[stratum]
	r.row.Load(node, strata.Example[from:t.partnerTo])
	count := analysis.Resized(r.ofStratum.count, t.partnerTo-from)
	for k, other := range r.row.Others {
		count[k] = size * strata.Size[from+k]
		if other == node {
			count[k] = size * (size - 1) / 2
		}
	}
	r.ofStratum = patterns{count, r.row.X}
	return &r.ofStratum
}

// distinct returns the distinct patterns of a table, in the order of their first dyads.
func (r *patternReader) distinct(t *patternTable) *patterns {
	r.slots = analysis.Resized(r.slots, 2<<bits.Len(uint(t.stratumPairs())))
	clear(r.slots)
	r.found.count = r.found.count[:0]
	for term := range r.found.x {
		r.found.x[term] = r.found.x[term][:0]
	}
	for stratum := t.from; stratum < t.to; stratum++ {
		read := r.read(t, stratum)
		for k, count := range read.count {
			if count > 0 {
				r.found.count[r.find(read.x, k)] += count
			}
		}
	}
	return &r.found
}

// find returns the pattern found that equals pattern k of x, and adds it if it is new.
func (r *patternReader) find(x [][]float64, k int) int {
	hash, mask := uint64(0), uint64(len(r.slots)-1)
	for _, values := range x {
		hash = analysis.Mix(hash ^ math.Float64bits(values[k]))
	}
probe:
	for ; r.slots[hash&mask] != 0; hash++ {
		pattern := int(r.slots[hash&mask]) - 1
		for term, values := range x {
			if r.found.x[term][pattern] != values[k] {
				continue probe
			}
		}
		return pattern
	}
	for term, values := range x {
		r.found.x[term] = append(r.found.x[term], values[k])
	}
	r.found.count = append(r.found.count, 0)
	r.slots[hash&mask] = int32(len(r.found.count))
	return len(r.found.count) - 1
}
