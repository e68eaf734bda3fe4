// Package posterior samples the partitions or hierarchies of a block model, each with the weight exp(-description length),
// and sums up the draws. It runs several chains of [mergesplit] until they agree, or until a budget of work is spent.
//
// # Terms
//
//   - A sweep is one step of a chain. A draw is the state after a sweep.
//   - The chains have mixed if they agree with each other and hold enough independent draws. Only then are the shares of
//     the draws probabilities.
//   - A block means nothing outside its own draw. Aligning gives the blocks of all draws common labels.
//   - An explanation is a mode of the posterior: a set of draws that firmly places some nodes otherwise than the rest do.
package posterior

import (
	"context"
	"math/rand/v2"

	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/mergesplit"
)

// Chains is the number of chains.
const Chains = 4

// The chains have mixed if the description length and the number of blocks each have an R-hat of at most MaxRHat and an
// effective size of at least MinESS, and if the [Summary.Disagreement] is at most MaxDisagreement.
const (
	MaxRHat         = 1.05
	MinESS          = 100
	MaxDisagreement = 0.25
)

// A Problem is a posterior to sample.
type Problem struct {
	Graph                *description.Graph
	Model                description.Model
	MinBlocks, MaxBlocks int // on the finest level

	// Fits are the hierarchies that independent searches found, one for each chain.
	Fits [Chains][][]int32
	// Bisect returns a partition in which each block is cut along the strongest pattern that the blocks leave unexplained.
	Bisect func(ctx context.Context, labels []int32, random *rand.Rand) []int32

	Effort int // multiplies the effective size that is sought, and the budget
	Seed   uint64
}

// A Summary describes the draws after warm-up. Its blocks are those of the finest level.
type Summary struct {
	Mixed  bool `json:"mixed"`
	Chains int  `json:"chains"`
	Warmup int  `json:"warmup"` // the sweeps of each chain that were dropped
	Sweeps int  `json:"sweeps"` // and those that followed

	LengthMean float64        `json:"description_length_mean"`
	LengthSD   float64        `json:"description_length_sd"`
	ESS        float64        `json:"ess"`
	RHat       analysis.Float `json:"rhat"` // does not exist if the chains stand still in different places

	BlocksMean float64        `json:"blocks_mean"`
	BlocksESS  float64        `json:"blocks_ess"`
	BlocksRHat analysis.Float `json:"blocks_rhat"`
	Blocks     []Frequency    `json:"blocks"`
	Levels     []Frequency    `json:"levels,omitempty"` // in the nested model, of the levels below the top

	// Aligned counts the draws behind the memberships and the explanations. Disagreement is the most by which one chain
	// differs from all on the probability of a node's likeliest block.
	Aligned      int           `json:"aligned"`
	Disagreement float64       `json:"disagreement"`
	Explanations []Explanation `json:"explanations"` // the largest first

	Traces [][]float64 `json:"traces"` // of each chain, the description length at evenly spaced sweeps
}

// A Frequency is the share of the draws that have some number of blocks or levels.
type Frequency struct {
	Number int     `json:"number"`
	Share  float64 `json:"share"`
}

// A Result is all that sampling gives.
type Result struct {
	Summary
	// Shortest is the shortest hierarchy among the fits and the draws, with the blocks of each level numbered from the largest.
	Shortest [][]int32
	// Tallies says for each node how many of the aligned draws gave it each label. The first labels are the blocks of Shortest.
	Tallies []Tally
}

// Sample runs the chains and sums up their draws. The result depends on the seed, and not on the number of cores.
// It reports its progress to the job that the caller has begun.
func Sample(ctx context.Context, p Problem) (*Result, error) {
	target := mergesplit.NewTarget(p.Graph, p.Model, p.MinBlocks, p.MaxBlocks)
	r := &run{problem: p}
	const startSweeps = 20 // take about as long as a chain's start
	analysis.ProgressOf(ctx).Expect(Chains * (startSweeps + trialSweeps*p.Effort))
	analysis.Parallel(Chains, func(k int) {
		part, finish := analysis.Part(ctx, startSweeps)
		defer finish()
		r.chains[k] = newRecorder(part, target, p, k)
	})
	return r.sample(ctx)
}
