package blockmodel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
)

// A Fitted is a result with what it was fitted from.
type Fitted struct {
	Name    string
	Data    string // names the network and its version, for readers
	Network *network.Network
	Options Options
	Result  *Result
	// NetworkName may put the fits in an order of time, where their own names do not.
	NetworkName string
}

// A Comparison sets known-block fits side by side. Every list of values has one for each fit.
type Comparison struct {
	// Test is nil in a comparison from before there was one.
	Test *ChangeTest `json:"test"`
	// Findings has each pair that is a finding in some fit. It is nil unless the fits are specifications of one network.
	Findings []ComparedFinding `json:"specifications,omitzero"`

	Table                     // of Blocks
	Fits        []ComparedFit `json:"fits"`
	Differences []Difference  `json:"differences"` // in the data and the options
	// Blocks are those whose label and roles all fits share, as in the first. With fewer than two, there are no Pairs or
	// Changes. Fits of different shapes share none.
	Blocks  []Block        `json:"blocks"`
	Pairs   []ComparedPair `json:"pairs"`   // in the order of the Table
	Changes []Change       `json:"changes"` // from the first fit to each later one
	Terms   []ComparedTerm `json:"terms"`
	// SameData is whether the family, the fitted dyads and their edges are all the same. Only then do
	// the fits have information criteria, and all of those use one Dispersion, the least of the fits'.
	SameData   bool    `json:"same_data"`
	Dispersion float64 `json:"dispersion"`
}

// A ComparedFit describes one of the fits, as it was given.
type ComparedFit struct {
	Name    string  `json:"name"`
	Period  string  `json:"period,omitempty"` // a short name, such as the key of a slice
	Family  Family  `json:"family"`
	Effects Effects `json:"effects"`
	Nodes   int     `json:"nodes"`
	Edges   int     `json:"edges"`
	Blocks  int     `json:"blocks"`
	// Unshared are its blocks that some other fit lacks. Since phi is relative to its row, the Pairs and Changes of two fits come
	// from a refit without them.
	Unshared []string `json:"unshared"`

	DF     int            `json:"df"` // of the lasso fit, like the next three
	LogLik analysis.Float `json:"loglik"`
	AIC    analysis.Float `json:"aic"`
	BIC    analysis.Float `json:"bic"`
}

// A Difference is something in which the fits' data or options are not all the same.
type Difference struct {
	What   Subject  `json:"what"`
	Values []string `json:"values"`
}

// A Subject names what differs, which may be an option. Its JSON is its text.
type Subject struct{ analysis.Message }

// MarshalText writes the text.
func (s Subject) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the text.
func (s *Subject) UnmarshalText(text []byte) error {
	s.Message = analysis.Messagef("%s", string(text))
	return nil
}

// Respell fixes the spelling of the options that the differences name, as is done before they are stored.
func (c *Comparison) Respell(spelling analysis.Spelling) {
	for k, difference := range c.Differences {
		c.Differences[k].What = Subject{analysis.Messagef("%s", difference.What.Spell(spelling))}
	}
}

// A ComparedPair is a pair of shared blocks in each lasso fit.
type ComparedPair struct {
	R        string    `json:"r"`
	S        string    `json:"s"`
	Phi      []float64 `json:"phi"`
	Joined   []bool    `json:"joined"`
	Finding  []bool    `json:"finding"`  // nil in a comparison from before there were findings
	Diverges []bool    `json:"diverges"` // likewise
}

// A Change is how a fit's lasso reduced graph differs from the first fit's.
type Change struct {
	Name   string `json:"name"`
	Kept   []Pair `json:"kept"`
	Gained []Pair `json:"gained"`
	Lost   []Pair `json:"lost"`
}

// A ComparedTerm is a coefficient in each fit. It does not exist in a fit without that term, or where it diverges.
type ComparedTerm struct {
	Name  string           `json:"name"`
	ML    []analysis.Float `json:"ml"`
	SE    []analysis.Float `json:"se"`
	Lasso []analysis.Float `json:"lasso"`
	// The rest are nil in a comparison from before there were findings.
	Low     []analysis.Float `json:"low"`
	High    []analysis.Float `json:"high"`
	Finding []bool           `json:"finding"`
}

// A ComparedFinding is the ML phi of a pair in each fit, as that was made. It does not exist in a fit without the pair.
type ComparedFinding struct {
	Shape   Shape            `json:"shape,omitempty"`
	R       string           `json:"r"`
	S       string           `json:"s"`
	Phi     []analysis.Float `json:"phi"`
	Low     []analysis.Float `json:"low"`
	High    []analysis.Float `json:"high"`
	Finding []bool           `json:"finding"`
}

// Compare matches the blocks of two or more fits by label, tests whether the fits differ, and sets their reduced graphs and terms
// side by side.
func Compare(ctx context.Context, fits []Fitted) (*Comparison, error) {
	if len(fits) < 2 {
		return nil, analysis.InputErrorf("a comparison needs two or more fits")
	}
	analysis.ProgressOf(ctx).Begin("comparison", len(fits))
	results, blocks, err := refitOnShared(ctx, fits)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Blocks: blocks, Pairs: []ComparedPair{}, Changes: []Change{}}
	c.Terms, c.Differences = compareTerms(fits), differences(fits)
	c.describeFits(fits)
	if interact(blocks) {
		c.Table = newTable(results[0].Shape, blocks)
		c.compareGraphs(results)
	}
	if oneNetwork(fits) && c.specifiedDifferently(fits) {
		c.Findings = compareFindings(fits)
	}
	analysis.ProgressOf(ctx).Expect(len(fits))
	ctx, finish := analysis.Part(ctx, len(fits))
	defer finish()
	c.Test, err = testChange(ctx, fits, c.SameData && c.Findings != nil)
	return c, err
}

// specifiedDifferently reports whether fits of one network differ in more than its name.
func (c *Comparison) specifiedDifferently(fits []Fitted) bool {
	return slices.ContainsFunc(c.Differences, func(d Difference) bool { return d.What.String() != "network" }) ||
		slices.ContainsFunc(fits, func(f Fitted) bool { return !slices.Equal(f.Result.Membership, fits[0].Result.Membership) })
}

// periodNames gives each fit a short name, and reports whether those are in an order of time.
func periodNames(fits []Fitted) (periods []string, sequence bool) {
	var runs, networks []string
	for _, fit := range fits {
		runs, networks = append(runs, fit.Name), append(networks, fit.NetworkName)
	}
	for _, names := range [][]string{keysOf(runs), keysOf(networks)} {
		if analysis.InTimeOrder(names) {
			return names, true
		}
	}
	return keysOf(runs), false
}

// keysOf drops the NAME of names that are all NAME/KEY.
func keysOf(names []string) (keys []string) {
	prefix := names[0][:strings.LastIndex(names[0], "/")+1]
	for _, name := range names {
		key, found := strings.CutPrefix(name, prefix)
		if !found || key == "" {
			return names
		}
		keys = append(keys, key)
	}
	return keys
}

// oneNetwork reports whether all the fits were given the same nodes and edges.
func oneNetwork(fits []Fitted) bool {
	return !slices.ContainsFunc(fits[1:], func(f Fitted) bool { return !sameEdges(fits[0].Network, f.Network) })
}

// roles returns those that the block's nodes have. An undirected block has both.
func (b Block) roles() Role {
	return cmp.Or(Sends*Role(min(1, b.Senders))|Receives*Role(min(1, b.Receivers)), bothRoles)
}

func (b Block) inRoles(roles Role) Block {
	b.Senders *= analysis.OneIf(roles&Sends != 0)
	b.Receivers *= analysis.OneIf(roles&Receives != 0)
	return b
}

// rolesOf returns the roles of the block with a label, or 0 if there is none.
func rolesOf(blocks []Block, label string) Role {
	if at := slices.IndexFunc(blocks, func(b Block) bool { return b.Label == label }); at >= 0 {
		return blocks[at].roles()
	}
	return 0
}

// interact reports whether two of the blocks send and two receive.
func interact(blocks []Block) bool {
	rows, columns := 0, 0
	for _, block := range blocks {
		rows += analysis.OneIf(block.roles()&Sends != 0)
		columns += analysis.OneIf(block.roles()&Receives != 0)
	}
	return min(rows, columns) >= 2
}

// sharedBlocks returns the first result's blocks, in the roles that they have in all. For a refit, a directed block is shared
// whole or not at all, since a selection cannot take one role from a node.
func sharedBlocks(results []*Result, forRefit bool) []Block {
	shape, shared := results[0].Shape, []Block{}
	for _, block := range results[0].BlockList {
		roles := block.roles()
		for _, r := range results {
			other := rolesOf(r.BlockList, block.Label)
			if r.Shape != shape || forRefit && shape == Directed && other != roles {
				other = 0
			}
			roles &= other
		}
		if roles != 0 {
			shared = append(shared, block.inRoles(roles))
		}
	}
	return shared
}

// AllBlocks returns the blocks that are in any of some results of one shape, with the roles that they have in any. Each has the
// least size that it has anywhere.
func AllBlocks(results []*Result) (Table, []Block) {
	least := func(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }
	byLabel := map[string]Block{}
	for _, r := range results {
		for _, b := range r.BlockList {
			met := byLabel[b.Label]
			b.Size = least(b.Size, met.Size)
			b.Senders, b.Receivers = least(b.Senders, met.Senders), least(b.Receivers, met.Receivers)
			byLabel[b.Label] = b
		}
	}
	blocks := slices.SortedFunc(maps.Values(byLabel), func(a, b Block) int { return strings.Compare(a.Label, b.Label) })
	return newTable(results[0].Shape, blocks), blocks
}

// refitWork is how many times as long as its part of the test of change a refit takes.
const refitWork = 2

// refitOnShared returns two results that have the same blocks. A refit can lose a block to the leave-out rules, so it repeats
// until they agree. More results are returned as they are: one sparse period would have them all refitted.
func refitOnShared(ctx context.Context, fits []Fitted) (results []*Result, shared []Block, err error) {
	for _, fit := range fits {
		results = append(results, fit.Result)
	}
	if len(fits) > 2 {
		return results, sharedBlocks(results, false), nil
	}
	for refitted := true; refitted; {
		shared, refitted = sharedBlocks(results, true), false
		for k, r := range results {
			kept, whole := make([]Role, r.Blocks), true
			for b, block := range r.BlockList {
				kept[b] = rolesOf(shared, block.Label)
				whole = whole && kept[b] == block.roles()
			}
			if whole || !interact(shared) {
				continue
			}
			o := fits[k].Options
			o.Selected, o.Bootstrap = make([]bool, len(r.Membership)), 0
			refitted = true
			for i, b := range r.Membership {
				o.Selected[i] = b >= 0 && kept[b] != 0 && (r.Shape != TwoMode || kept[b]&r.Roles[i] != 0)
			}
			o.FoundInSameEdges = r.Errors == NoErrors
			analysis.ProgressOf(ctx).Expect(refitWork*(len(fits)-k) + len(fits))
			refitting, finish := analysis.Part(ctx, refitWork)
			results[k], err = Fit(refitting, fits[k].Network, o)
			finish()
			if refused := new(analysis.InputError); errors.As(err, &refused) { // the shared blocks alone have no fit
				return nil, []Block{}, nil
			} else if err != nil {
				return nil, nil, fmt.Errorf("refitting %s on the %d blocks that all runs share: %w",
					fits[k].Name, len(shared), err)
			}
		}
	}
	return results, shared, nil
}

func (c *Comparison) describeFits(fits []Fitted) {
	first := fits[0].Result.sample(fits[0].Network)
	c.SameData = !slices.ContainsFunc(fits[1:], func(f Fitted) bool {
		return f.Result.Family != fits[0].Result.Family || !sameData(first, f.Result.sample(f.Network))
	})
	c.Dispersion = fits[0].Result.usedDispersion()
	for _, fit := range fits {
		c.Dispersion = min(c.Dispersion, fit.Result.usedDispersion())
	}
	periods, _ := periodNames(fits)
	for k, fit := range fits {
		r := fit.Result
		out := ComparedFit{
			Name: fit.Name, Period: periods[k], Family: r.Family, Effects: r.Effects,
			Nodes: r.Nodes, Edges: r.Edges, Blocks: r.Blocks, Unshared: []string{},
			DF: r.Lasso.DF, LogLik: analysis.NoFloat(), AIC: analysis.NoFloat(), BIC: analysis.NoFloat(),
		}
		for _, block := range r.BlockList {
			if rolesOf(c.Blocks, block.Label) != block.roles() {
				out.Unshared = append(out.Unshared, block.Label)
			}
		}
		if c.SameData {
			score := func(criterion Criterion) analysis.Float {
				s := selector{price: criterion.price(float64(r.Dyads), 0), dispersion: c.Dispersion}
				return analysis.Float(s.score(r.Lasso.LogLik, r.Lasso.DF))
			}
			out.LogLik, out.AIC, out.BIC = analysis.Float(r.Lasso.LogLik), score(AIC), score(BIC)
		}
		c.Fits = append(c.Fits, out)
	}
}

func differences(fits []Fitted) []Difference {
	found := []Difference{}
	compareSubject := func(what analysis.Message, spell func(Fitted) string) {
		d := Difference{What: Subject{what}}
		for _, fit := range fits {
			d.Values = append(d.Values, cmp.Or(spell(fit), "none"))
		}
		if slices.Min(d.Values) != slices.Max(d.Values) {
			found = append(found, d)
		}
	}
	compare := func(what string, spell func(Fitted) string) { compareSubject(analysis.Messagef("%s", what), spell) }
	compareOption := func(what analysis.Option, spell func(Fitted) string) {
		compareSubject(analysis.Messagef("%s", what), spell)
	}
	compare("network", func(f Fitted) string { return f.Data })
	compare("shape", func(f Fitted) string { return f.Result.Shape.String() })
	compare("nodes fitted", func(f Fitted) string { return strconv.Itoa(f.Result.Nodes) })
	compare("edges fitted", func(f Fitted) string { return strconv.Itoa(f.Result.Edges) })
	compare("blocks", func(f Fitted) string { return strconv.Itoa(f.Result.Blocks) })
	compareOption(optionBy, func(f Fitted) string { return strings.Join(f.Options.By, ",") })
	compareOption(optionWhere, func(f Fitted) string { return f.Options.Where })
	compareOption(optionFamily, func(f Fitted) string { return string(f.Result.Family) })
	compareOption(optionEffects, func(f Fitted) string { return string(f.Result.Effects) })
	compareOption(optionTerms, func(f Fitted) string { return strings.Join(f.Options.Terms, ", ") })
	compareOption(optionCriterion, func(f Fitted) string {
		var names []string
		for _, choice := range f.Result.Criteria {
			names = append(names, string(choice.Criterion))
		}
		return strings.Join(names, ",")
	})
	compareOption(optionSeparation, func(f Fitted) string { return string(f.Result.Separation) })
	compareOption(optionMissing, func(f Fitted) string { return string(f.Options.Missing) })
	compareOption(optionErrors, func(f Fitted) string { return string(cmp.Or(f.Result.Errors, IndependentErrors)) })
	compareOption(optionCluster, func(f Fitted) string { return f.Options.Cluster })
	compareOption(optionDispersion, func(f Fitted) string { return f.Options.Dispersion.String() })
	compareOption(optionFolds, func(f Fitted) string { return spellIf(f.crossValidated(), f.Options.Folds) })
	compareOption(optionBootstrap, func(f Fitted) string { return spellIf(f.Options.Bootstrap > 0, f.Options.Bootstrap) })
	compare("seed", func(f Fitted) string { return spellIf(f.crossValidated() || f.Options.Bootstrap > 0, f.Options.Seed) })
	compare("unit of a count", func(f Fitted) string { return spellIf(f.Options.CountUnit != 0, f.Options.CountUnit) })
	return found
}

func (f Fitted) crossValidated() bool {
	return slices.ContainsFunc(f.Result.Criteria, func(c Choice) bool { return c.Criterion == CV })
}

// spellIf spells an option only where it has an effect.
func spellIf[T int | uint64 | float64](matters bool, value T) string {
	if !matters {
		return ""
	}
	return fmt.Sprint(value)
}

func sameAdjacency(x, y network.Adjacency) bool {
	return slices.Equal(x.Offsets, y.Offsets) && slices.Equal(x.Neighbours, y.Neighbours) && slices.Equal(x.Weights, y.Weights)
}

func sameEdges(a, b *network.Network) bool {
	return sameAdjacency(a.Forward(), b.Forward()) && slices.Equal(a.IDs(), b.IDs())
}

func sameData(a, b *sample) bool {
	x, y := a.dyads.Unobserved(), b.dyads.Unobserved()
	return a.Shape == b.Shape && slices.Equal(a.roles, b.roles) && sameEdges(a.net, b.net) &&
		sameAdjacency(x.Listed, y.Listed) && slices.Equal(x.NonRespondents, y.NonRespondents)
}

// placesOf returns the place among a result's phi of each pair of a table of blocks, or pairs.None.
func (r *Result) placesOf(table Table, blocks []Block) []int {
	own := make([]int, len(blocks))
	for b, block := range blocks {
		own[b] = slices.IndexFunc(r.BlockList, func(other Block) bool { return other.Label == block.Label })
	}
	numbering := table.pairs(len(blocks))
	places := make([]int, numbering.Len())
	for c := range places {
		from, to := table.At(c)
		places[c] = pairs.None
		if place, ok := r.Index(own[from], own[to]); ok && min(own[from], own[to]) >= 0 {
			places[c] = place
		}
	}
	return places
}

func (c *Comparison) compareGraphs(results []*Result) {
	var places [][]int
	for _, r := range results {
		places = append(places, r.placesOf(c.Table, c.Blocks))
	}
	for k, first := range places[0] {
		pair := ComparedPair{R: results[0].Lasso.Phi[first].R, S: results[0].Lasso.Phi[first].S}
		for fit, r := range results {
			phi := r.Lasso.Phi[places[fit][k]]
			pair.Phi = append(pair.Phi, phi.Estimate)
			pair.Joined = append(pair.Joined, phi.Joined())
			pair.Finding = append(pair.Finding, phi.Finding)
			pair.Diverges = append(pair.Diverges, phi.Diverges)
		}
		c.Pairs = append(c.Pairs, pair)
	}
	for k := 1; k < len(results); k++ {
		change := Change{Name: c.Fits[k].Name, Kept: []Pair{}, Gained: []Pair{}, Lost: []Pair{}}
		for _, p := range c.Pairs {
			switch pair := (Pair{p.R, p.S}); {
			case p.Joined[0] && p.Joined[k]:
				change.Kept = append(change.Kept, pair)
			case p.Joined[k]:
				change.Gained = append(change.Gained, pair)
			case p.Joined[0]:
				change.Lost = append(change.Lost, pair)
			}
		}
		c.Changes = append(c.Changes, change)
	}
}

func noFloats(n int) []analysis.Float { return slices.Repeat([]analysis.Float{analysis.NoFloat()}, n) }

func compareFindings(fits []Fitted) []ComparedFinding {
	type key struct {
		Shape
		Pair
	}
	findings, place, n := []ComparedFinding{}, map[key]int{}, len(fits)
	for _, fit := range fits {
		for _, pair := range fit.Result.Findings {
			if _, seen := place[key{fit.Result.Shape, pair}]; !seen {
				place[key{fit.Result.Shape, pair}] = len(findings)
				findings = append(findings, ComparedFinding{
					fit.Result.Shape, pair[0], pair[1], noFloats(n), noFloats(n), noFloats(n), make([]bool, n),
				})
			}
		}
	}
	for k, fit := range fits {
		for _, phi := range fit.Result.ML.Phi {
			at, found := place[key{fit.Result.Shape, Pair{phi.R, phi.S}}]
			if !found {
				continue
			}
			findings[at].Phi[k], findings[at].Finding[k] = analysis.Float(phi.Estimate), phi.Finding
			if fit.Result.Tested() {
				findings[at].Low[k], findings[at].High[k] = analysis.Float(phi.Low), analysis.Float(phi.High)
			}
		}
	}
	return findings
}

func compareTerms(fits []Fitted) []ComparedTerm {
	terms := []ComparedTerm{}
	absent := func() []analysis.Float { return noFloats(len(fits)) }
	for k, fit := range fits {
		for t, ml := range fit.Result.ML.Terms {
			at := slices.IndexFunc(terms, func(term ComparedTerm) bool { return term.Name == ml.Name })
			if at < 0 {
				at = len(terms)
				terms = append(terms, ComparedTerm{
					Name: ml.Name, ML: absent(), SE: absent(), Lasso: absent(), Low: absent(), High: absent(),
					Finding: make([]bool, len(fits)),
				})
			}
			if lasso := fit.Result.Lasso.Terms[t]; !lasso.Diverges {
				terms[at].Lasso[k] = analysis.Float(lasso.Estimate)
			}
			if ml.Diverges {
				continue
			}
			terms[at].ML[k], terms[at].Finding[k] = analysis.Float(ml.Estimate), ml.Finding
			if ml.SE > 0 {
				terms[at].SE[k] = analysis.Float(ml.SE)
			}
			if fit.Result.Tested() {
				terms[at].Low[k], terms[at].High[k] = analysis.Float(ml.Low), analysis.Float(ml.High)
			}
		}
	}
	return terms
}
