package sbm

import (
	"encoding/json"
	"errors"
)

// Memberships holds each node's probabilities of being in each block, leaving out those below 1e-9.
type Memberships struct {
	Offsets []int // node v has Shares[Offsets[v]:Offsets[v+1]]
	Shares  []Share
}

// A Share is the probability that a node is in one block.
type Share struct {
	Block       int32
	Probability float64
}

// Of returns the shares of node v.
func (m *Memberships) Of(v int32) []Share { return m.Shares[m.Offsets[v]:m.Offsets[v+1]] }

// Probability returns the probability that node v is in a block.
func (m *Memberships) Probability(v, block int32) float64 {
	for _, share := range m.Of(v) {
		if share.Block == block {
			return share.Probability
		}
	}
	return 0
}

// Likeliest returns the largest share of node v.
func (m *Memberships) Likeliest(v int32) (best Share) {
	for _, share := range m.Of(v) {
		if share.Probability > best.Probability {
			best = share
		}
	}
	return best
}

// Labels returns each node's likeliest block.
func (m *Memberships) Labels() []int32 {
	labels := make([]int32, len(m.Offsets)-1)
	for v := range labels {
		labels[v] = m.Likeliest(int32(v)).Block
	}
	return labels
}

// hardMemberships returns the memberships of a partition.
func hardMemberships(labels []int32) Memberships {
	m := Memberships{Offsets: make([]int, len(labels)+1), Shares: make([]Share, len(labels))}
	for v, r := range labels {
		m.Offsets[v+1] = v + 1
		m.Shares[v] = Share{r, 1}
	}
	return m
}

// flatMemberships is the stored form, in which a million nodes need no million objects.
type flatMemberships struct {
	Offsets       []int     `json:"offsets"`
	Blocks        []int32   `json:"blocks"`
	Probabilities []float64 `json:"probabilities"`
}

// MarshalJSON writes the offsets, and the shares as two parallel arrays.
func (m *Memberships) MarshalJSON() ([]byte, error) {
	flat := flatMemberships{m.Offsets, make([]int32, len(m.Shares)), make([]float64, len(m.Shares))}
	for i, share := range m.Shares {
		flat.Blocks[i], flat.Probabilities[i] = share.Block, share.Probability
	}
	return json.Marshal(flat)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (m *Memberships) UnmarshalJSON(data []byte) error {
	var flat flatMemberships
	if err := json.Unmarshal(data, &flat); err != nil {
		return err
	}
	if len(flat.Blocks) != len(flat.Probabilities) {
		return errors.New("sbm: the memberships have unequal numbers of blocks and probabilities")
	}
	m.Offsets = flat.Offsets
	m.Shares = make([]Share, len(flat.Blocks))
	for i, block := range flat.Blocks {
		m.Shares[i] = Share{block, flat.Probabilities[i]}
	}
	return nil
}
