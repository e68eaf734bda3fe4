package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A Version is a network with its attributes, as they once were. It never changes.
type Version struct {
	Name           string          `json:"network"`
	ID             string          `json:"version"`
	Current        bool            `json:"current"` // whether Name stands for this version now
	Origin         EntryKind       `json:"origin"`
	Hash           string          `json:"hash"` // of the ids, edges and shape
	AttributesHash string          `json:"attributes_hash"`
	EventsHash     string          `json:"events_hash,omitempty"` // empty without times and layers
	Nodes          int             `json:"nodes"`
	Edges          int             `json:"edges"`
	Events         int             `json:"events,omitempty"`
	Directed       bool            `json:"directed"`
	Weighted       bool            `json:"weighted"`
	Time           time.Time       `json:"time"`
	Receipt        json.RawMessage `json:"-"` // as it was given to Save
	entry          int64
}

// Input names the version as something that another thing was computed from.
func (v Version) Input() Input { return Input{RoleNetwork, v.Name, v.ID} }

func (v Version) sameContent(other Version) bool {
	return v.Hash == other.Hash && v.AttributesHash == other.AttributesHash && v.EventsHash == other.EventsHash
}

// Emptied reports whether the version is what is left of a slice whose key no edge has any more.
func (v Version) Emptied() bool {
	return v.Edges == 0 && strings.Contains(v.Name, "/") && (v.Origin == KindDerive || v.Origin == KindAttributes)
}

// A Source is a file that a version was read from.
type Source struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// A Draft is a network to be saved, and where it came from.
type Draft struct {
	Name    string
	Network *network.Network
	Origin  EntryKind // KindImport, KindAttributes, KindDerive or KindSimulate
	Sources []Source
	Inputs  []Input         // the versions and runs that it was made from
	Receipt json.RawMessage // whatever else its maker wants kept: counts, parameters, a seed
	// Replace lets the name pass from other content to this. A draft of KindAttributes needs no such leave.
	Replace bool
	// Over, if it is set, is the id of the version that must still be current, since the draft was worked out from it.
	Over string
	// Renew stores the draft even if the name already stands for the same content, to record where that now comes from.
	Renew bool
	// Then, if it is set, is a change of this draft's attributes. The two are stored together, or neither is.
	Then *Draft
}

// Save stores a network under a name. If the name already stands for the same content, it stores nothing and returns that
// version.
func (w *Workspace) Save(ctx context.Context, draft Draft) (v Version, stored bool, err error) {
	batch := w.NewBatch()
	if err := batch.Add(draft); err != nil {
		return v, false, err
	}
	saved, err := batch.Save(ctx)
	if err != nil {
		return v, false, err
	}
	return saved[0].Version, saved[0].New, nil
}

// A Batch is drafts that are stored together, or not at all. It keeps what is to be stored of each, and not its network.
type Batch struct {
	w       *Workspace
	encoder encoder
	drafts  []encodedDraft
}

type encodedDraft struct {
	Draft
	first, last *content // of the draft, and of its Then if it has one
}

// A Stored is the version that a draft's name stands for, and whether the draft made it.
type Stored struct {
	Version
	New bool
}

// NewBatch returns an empty batch.
func (w *Workspace) NewBatch() *Batch { return &Batch{w: w, encoder: encoder{log: w.latestLog.Load()}} }

// Add checks and encodes a draft.
func (b *Batch) Add(draft Draft) error {
	if err := cmp.Or(CheckName("network name", draft.Name), draft.Network.CheckModeAttribute()); err != nil {
		return err
	}
	encoded := encodedDraft{Draft: draft, first: b.encoder.encodeWhole(draft.Network)}
	encoded.last, encoded.Network = encoded.first, nil
	if draft.Then != nil {
		encoded.last = b.encoder.encodeWhole(draft.Then.Network)
		encoded.Then = new(*draft.Then)
		encoded.Then.Network = nil
	}
	b.drafts = append(b.drafts, encoded)
	return nil
}

// Save stores the drafts in one transaction, each as [Workspace.Save] would.
func (b *Batch) Save(ctx context.Context) ([]Stored, error) {
	return write(ctx, b.w, func(t *transaction) (saved []Stored, err error) {
		saved = make([]Stored, len(b.drafts))
		for k := 0; k < len(saved) && err == nil; k++ {
			saved[k], err = t.save(b.drafts[k])
		}
		return saved, err
	})
}

func (t *transaction) save(draft encodedDraft) (Stored, error) {
	current, err := t.versions("WHERE network = ? AND current", draft.Name)
	if err != nil {
		return Stored{}, err
	}
	if len(current) > 0 {
		last := draft.last
		content := Version{Hash: last.hash(), AttributesHash: last.attributesHash(), EventsHash: last.events.hash}
		if !draft.Renew && current[0].sameContent(content) {
			return Stored{Version: current[0]}, nil
		}
		content.EventsHash = "" // a network that only gains times and layers loses nothing
		draft.Replace = draft.Replace || current[0].sameContent(content)
		if err := draft.mayReplace(current[0]); err != nil {
			return Stored{}, err
		}
	}
	v, err := t.appendVersion(draft.Draft, draft.first)
	if err == nil && draft.Then != nil {
		then := *draft.Then
		then.Name, then.Inputs = draft.Name, append([]Input{v.Input()}, then.Inputs...)
		v, err = t.appendVersion(then, draft.last)
	}
	return Stored{v, true}, err
}

func (t *transaction) appendVersion(draft Draft, c *content) (Version, error) {
	id := NewID()
	err := t.appendEntry(link{kind: draft.Origin, network: draft.Name, current: true}, id, draft.Inputs,
		func(entry int64) error { return t.putVersion(entry, id, draft, c) })
	if err != nil {
		return Version{}, err
	}
	return t.version(id)
}

// The options that the messages of this package name.
const (
	optionName    analysis.Option = "name"
	optionReplace analysis.Option = "replace"
	optionWhy     analysis.Option = "why"
)

func (d Draft) mayReplace(current Version) error {
	if d.Over != "" && d.Over != current.ID {
		return analysis.InputErrorf("another command changed %q meanwhile, so nothing was stored; repeat this one", d.Name)
	}
	if d.Replace || d.Origin == KindAttributes {
		return nil
	}
	return analysis.InputErrorf("there is already a network %q with other edges or attributes; "+
		"choose another %s, or add %s, which keeps the old version and its runs", d.Name, optionName, optionReplace)
}

func (t *transaction) putVersion(entry int64, id string, draft Draft, c *content) error {
	if err := t.putObjects(entry, c.objects()); err != nil {
		return err
	}
	for _, a := range c.attributes {
		if err := t.insert("attribute_records", cells{{"entry", entry}, {"name", a.name}, {"type", a.kind}}); err != nil {
			return err
		}
	}
	for position, s := range draft.Sources {
		row := cells{{"entry", entry}, {"position", position}, {"file", s.File}, {"sha256", s.SHA256}, {"bytes", s.Bytes}}
		if err := t.insert("sources", row); err != nil {
			return err
		}
	}
	return t.insert("version_records", cells{
		{"entry", entry}, {"id", id}, {"name", draft.Name}, {"hash", c.hash()}, {"attributes_hash", c.attributesHash()},
		{"nodes", c.nodes}, {"edges", c.edgeCount}, {"directed", c.directed}, {"receipt", optional(string(draft.Receipt))},
		{"events_hash", optional(c.events.hash)}, {"events", sql.Null[int]{V: c.eventCount, Valid: c.events.log != nil}},
		{"weighted", sql.NullBool{Bool: c.weighted, Valid: c.addedUp}},
	})
}

// CheckName refuses a network name or a label that could not be typed back as an argument.
func CheckName(noun, name string) error {
	const longest = 200
	printable := utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
	switch {
	case name == "" || name != strings.TrimSpace(name) || !printable:
		return analysis.InputErrorf("the %s %q is empty, has spaces around it or holds a control character; "+
			"choose another", noun, name)
	case utf8.RuneCountInString(name) > longest:
		return analysis.InputErrorf("the %s is longer than %d characters; choose a shorter one", noun, longest)
	case name == Last || strings.HasPrefix(name, "run:") || strings.HasPrefix(name, "attr:") || strings.HasPrefix(name, "-"):
		return analysis.InputErrorf("the %s %q would be read as a run, an attribute or a flag; choose another", noun, name)
	}
	return nil
}

func (t *transaction) versions(clause string, args ...any) ([]Version, error) {
	return list(t, func(v *Version) []any {
		return []any{&v.Name, &v.ID, &v.Current, &v.Origin, &v.Hash, &v.AttributesHash, &v.Nodes, &v.Edges,
			&v.Directed, &v.Weighted, timeField{&v.Time}, (*[]byte)(&v.Receipt), &v.entry, &v.Events, &v.EventsHash}
	}, `SELECT network, version, current, origin, hash, attributes_hash, nodes, edges, directed, weighted, time, receipt, entry,
			(SELECT coalesce(events, 0) FROM version_records r WHERE r.entry = versions.entry),
			(SELECT coalesce(events_hash, '') FROM version_records r WHERE r.entry = versions.entry)
		FROM versions `+clause, args...)
}

func (t *transaction) version(id string) (Version, error) {
	found, err := t.versions("WHERE version = ?", id)
	if err != nil {
		return Version{}, err
	}
	if len(found) == 0 {
		const absent = "version %s of a network is not in this workspace; merge the workspace that holds it"
		return Version{}, notFound{analysis.InputErrorf(absent, id)}
	}
	return found[0], nil
}

// findNetwork returns the current version of a name, or the version with that id, or else nil.
func (t *transaction) findNetwork(name string) (*Version, error) {
	found, err := t.versions("WHERE network = ? AND current", name)
	if err == nil && len(found) == 0 {
		found, err = t.versions("WHERE version = ?", name)
	}
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// network is findNetwork for a name that must exist. Its error takes a look at every name.
func (t *transaction) network(name string) (Version, error) {
	switch found, err := t.findNetwork(name); {
	case err != nil:
		return Version{}, err
	case found != nil:
		return *found, nil
	}
	known, err := column[string](t, "SELECT network FROM networks ORDER BY network")
	if err != nil {
		return Version{}, err
	}
	return Version{}, t.unknown("network", name, known)
}

// Network returns the current version of the network with that name, or the version with that id.
func (w *Workspace) Network(ctx context.Context, name string) (Version, error) {
	return read(ctx, w, func(t *transaction) (Version, error) { return t.network(name) })
}

// Version returns the version with that id.
func (w *Workspace) Version(ctx context.Context, id string) (Version, error) {
	return read(ctx, w, func(t *transaction) (Version, error) { return t.version(id) })
}

// OriginalName returns what a version was called where it was made, which unlike its Name no merge changes.
func (w *Workspace) OriginalName(ctx context.Context, v Version) (string, error) {
	return read(ctx, w, func(t *transaction) (string, error) {
		return scalar[string](t, "SELECT name FROM version_records WHERE id = ?", v.ID)
	})
}

// Networks returns the current version of each network, by name.
func (w *Workspace) Networks(ctx context.Context) ([]Version, error) {
	return read(ctx, w, func(t *transaction) ([]Version, error) { return t.versions("WHERE current ORDER BY network") })
}

// Versions returns every version of a network, oldest first.
func (w *Workspace) Versions(ctx context.Context, name string) ([]Version, error) {
	return read(ctx, w, func(t *transaction) ([]Version, error) {
		return t.versions("WHERE network = ? ORDER BY entry", name)
	})
}
