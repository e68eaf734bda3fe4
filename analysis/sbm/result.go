package sbm

import (
	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// A Result is a fitted stochastic block model. Blocks are numbered from 0, the largest first.
type Result struct {
	Method          Method `json:"method"`
	Blocks          int    `json:"blocks"`
	DegreeCorrected bool   `json:"degree_corrected"`
	Directed        bool   `json:"directed"`
	Counts          bool   `json:"counts"` // whether weights counted as parallel edges
	Nested          bool   `json:"nested"`

	Modes      []int `json:"modes,omitempty"`      // with two modes, that of each block: 1 or 2
	Unobserved int   `json:"unobserved,omitempty"` // the pairs that were left out for that reason

	Sizes []int     `json:"sizes"` // under VEM, of the nodes' likeliest blocks
	Rho   []float64 `json:"rho"`   // the share of nodes in each block, among those of its mode
	// B holds the chance of an edge, or with Counts the mean count, from a node of block r to one of
	// block s. It does not exist within a block of one node, or within a mode.
	B [][]analysis.Float `json:"b"`

	// Under MDL: the description length in nats, the least that was found with each model, and that of a
	// single block (in each mode) under the better of the models that were tried.
	DescriptionLength analysis.Float `json:"description_length"`
	PlainLength       analysis.Float `json:"description_length_plain"`
	CorrectedLength   analysis.Float `json:"description_length_corrected"`
	OneBlockLength    analysis.Float `json:"description_length_one_block"`

	// WeightsGain is the amount by which the weights shorten the description, against weights that have nothing to do with the
	// blocks. It is nil unless they were modelled and some differ.
	WeightsGain *float64 `json:"weights_gain,omitempty"`
	// StrengthShare and TypicalWeights are then given too. The first is the share of the weights' variation between pairs of
	// blocks that comes from some blocks having heavier edges to everyone. For the second, see [TypicalWeights].
	StrengthShare  *float64           `json:"strength_share,omitempty"`
	TypicalWeights [][]analysis.Float `json:"typical_weights,omitempty"`

	// In the nested model: the number of blocks at each level, the finest first, and for each level but the last the block
	// at the next that holds each of its blocks. The top, which has one block for each mode, is left out.
	LevelBlocks []int     `json:"level_blocks,omitempty"`
	Upper       [][]int32 `json:"hierarchy,omitempty"`

	// Checks say how far two searches for the finest blocks agree, and whether degrees or triangles could have made the blocks.
	// Under VEM both searches were given the number of blocks. A fit with a holdout has none.
	Checks *partition.Checks `json:"checks,omitempty"`

	// Under VEM: the integrated classification likelihood, the variational lower bound on the
	// log-likelihood, and both for each number of blocks that was tried.
	ICL   analysis.Float `json:"icl"`
	Bound analysis.Float `json:"bound"`
	Curve []CurvePoint   `json:"curve,omitempty"`

	Posterior *Posterior `json:"posterior,omitempty"`

	Labels      []int32           `json:"labels"`                // each node's block; under VEM, its likeliest
	Memberships *Memberships      `json:"memberships,omitempty"` // under VEM
	Warnings    analysis.Warnings `json:"warnings,omitempty"`
}

// TiersOfStrength reports whether the blocks only sort the nodes by how heavy their edges are: the blocks would not pay for
// themselves without the weights, and those show next to no preference for partners.
func (r *Result) TiersOfStrength() bool {
	const leastShare = 0.9
	return r.StrengthShare != nil && *r.StrengthShare >= leastShare &&
		*r.WeightsGain >= max(float64(r.OneBlockLength-r.DescriptionLength), 0)
}

// Levels returns the number of levels below the top, which is 1 for a flat fit.
func (r *Result) Levels() int { return 1 + len(r.Upper) }

// LabelsAt returns each node's block at a level, counted from 1 for the finest. Past the last level, that is its mode.
func (r *Result) LabelsAt(level int) []int32 {
	holders := r.HoldersAt(level)
	labels := make([]int32, len(r.Labels))
	for v, block := range r.Labels {
		labels[v] = holders[block]
	}
	return labels
}

// HoldersAt returns the block at a level that holds each of the finest blocks.
func (r *Result) HoldersAt(level int) []int32 {
	holders := make([]int32, r.Blocks)
	for block, mode := range r.blockModes() {
		holders[block] = int32(mode)
		if level <= r.Levels() {
			holders[block] = int32(block)
			for _, groupOf := range r.Upper[:level-1] {
				holders[block] = groupOf[holders[block]]
			}
		}
	}
	return holders
}

// hierarchy returns the levels as package description takes them.
func (r *Result) hierarchy() [][]int32 { return append([][]int32{r.Labels}, r.Upper...) }

// blockModes returns the mode of each block, counted from 0.
func (r *Result) blockModes() []int {
	modes := make([]int, r.Blocks)
	for block, mode := range r.Modes {
		modes[block] = mode - 1
	}
	return modes
}

// The codes of a fit's warnings, besides [analysis.WeightsIgnored] and [analysis.NotConverged].
const (
	NoEdges          analysis.Code = "no_edges"
	IsolatesUnplaced analysis.Code = "isolates_unplaced" // under degree correction an isolate fits any block
	Overdispersed    analysis.Code = "overdispersed"     // the counts seem to vary more than Poisson counts do
	BlocksAtLimit    analysis.Code = "blocks_at_limit"   // the best number of blocks may lie outside the range that was searched
	UnusedBlocks     analysis.Code = "unused_blocks"     // some block is no node's likeliest
)

// A CurvePoint is the best variational fit that was found with K blocks.
type CurvePoint struct {
	K     int     `json:"k"`
	ICL   float64 `json:"icl"`
	Bound float64 `json:"bound"`
}
