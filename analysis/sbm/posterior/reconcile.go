package posterior

import (
	"math"

	"blockfit/analysis"
)

// Agrees reports whether another run of the same chains could have given the stored summary: whether the means of the length
// and of the number of blocks are within five standard errors. Chains that have not mixed have no such error, and may end as
// far apart as searches do.
func (s *Summary) Agrees(stored *Summary) bool {
	lengthGap := math.Abs(s.LengthMean - stored.LengthMean)
	if !s.Mixed || !stored.Mixed {
		return lengthGap <= analysis.SearchMargin(s.LengthMean)
	}
	blocksVariance := 0.0
	for _, f := range s.Blocks {
		gap := float64(f.Number) - s.BlocksMean
		blocksVariance += f.Share * gap * gap
	}
	const rareStates = 0.05 // what a state that one run met, and the other did not, may add to a mean
	lengthError := s.LengthSD * math.Sqrt(1/s.ESS+1/stored.ESS)
	blocksError := math.Sqrt(blocksVariance * (1/s.BlocksESS + 1/stored.BlocksESS))
	return lengthGap <= 5*lengthError+rareStates && math.Abs(s.BlocksMean-stored.BlocksMean) <= 5*blocksError+rareStates
}
