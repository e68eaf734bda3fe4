package workspace

import (
	"context"
	"database/sql"

	"blockfit/analysis/network"
)

// A Digest stands for a network by the hashes of its parts, so that two can be compared without loading them.
type Digest struct {
	Nodes      string            // of the ids
	Edges      string            // of the ids, edges, weights and direction, as [Version.Hash]
	Events     string            // of the times and layers, as [Version.EventsHash]
	Attributes map[string]string // of each attribute's values, by its name
}

// DigestOf returns the digest that a network would have if it were stored.
func DigestOf(net *network.Network) Digest { return new(Digester).Of(net) }

// A Digester is [DigestOf] for networks that may share their nodes, as slices do. It hashes those once.
type Digester struct{ encoder encoder }

// Of returns a network's digest.
func (d *Digester) Of(net *network.Network) Digest {
	c := d.encoder.encode(net)
	return newDigest(c.ids.hash, c.hash(), c.events.hash, c.attributes)
}

// Digest returns the digest of a stored version.
func (w *Workspace) Digest(ctx context.Context, v Version) (Digest, error) {
	return read(ctx, w, func(t *transaction) (Digest, error) {
		hashes, err := t.objectHashes(v.entry)
		if err != nil {
			return Digest{}, err
		}
		attributes, err := t.attributes(v)
		return newDigest(hashes[idsObject], v.Hash, v.EventsHash, attributes), err
	})
}

func newDigest(nodes, edges, events string, attributes []storedAttribute) Digest {
	d := Digest{Nodes: nodes, Edges: edges, Events: events, Attributes: map[string]string{}}
	for _, a := range attributes {
		d.Attributes[a.name] = hashOf(a.kind, a.levels.hash, a.codes.hash)
	}
	return d
}

// SourcesOf returns the files that the step which made a version read.
func (w *Workspace) SourcesOf(ctx context.Context, v Version) ([]Source, error) {
	return read(ctx, w, func(t *transaction) ([]Source, error) {
		return list(t, (*Source).fields, "SELECT file, sha256, bytes FROM sources WHERE entry = ? ORDER BY position", v.entry)
	})
}

// InputsOf returns what each of the versions and runs with these ids was made from, by its id.
func (w *Workspace) InputsOf(ctx context.Context, ids ...string) (map[string][]Input, error) {
	return read(ctx, w, func(t *transaction) (map[string][]Input, error) {
		inputs := make(map[string][]Input, len(ids))
		return inputs, t.each(func(rows *sql.Rows) error {
			var id string
			var input Input
			err := rows.Scan(&id, &input.Role, &input.Name, &input.ID)
			inputs[id] = append(inputs[id], input)
			return err
		}, `SELECT made.value, i.role, i.name, i.id FROM json_each(?) made
			CROSS JOIN inputs i ON i.entry = (SELECT max(entry) FROM events WHERE id = made.value)`, textList(ids))
	})
}

// HasOldVersions reports whether any name has passed from one version to another. If none has, nothing is out of date.
func (w *Workspace) HasOldVersions(ctx context.Context) (bool, error) {
	return read(ctx, w, func(t *transaction) (bool, error) {
		return scalar[bool](t, "SELECT count(*) > count(DISTINCT network) FROM log WHERE network IS NOT NULL")
	})
}

// Successors returns, by the id of each run that has been replaced, the id of the newest finished run that replaced it.
func (w *Workspace) Successors(ctx context.Context) (map[string]string, error) {
	return read(ctx, w, func(t *transaction) (map[string]string, error) {
		return t.pairs(`SELECT i.id, o.run FROM inputs i CROSS JOIN outcome_records o USING (entry)
			WHERE i.role = 'replaces' AND o.status = 'done' ORDER BY entry`)
	})
}

// Purged reports whether a network of this name has been purged.
func (w *Workspace) Purged(ctx context.Context, name string) (bool, error) {
	return read(ctx, w, func(t *transaction) (bool, error) {
		return scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM purge_records WHERE network = ?)", name)
	})
}
