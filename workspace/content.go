package workspace

import (
	"context"
	"errors"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// content is a network as it is stored.
type content struct {
	nodes, edgeCount, eventCount      int
	directed, weighted                bool
	ids, edges, weights               object
	modes, nonRespondents, unobserved object // the zero object where the network has none
	attributes                        []storedAttribute
	events                            storedEvents
	addedUp                           bool // the edges and weights are not stored, since the events give them
}

// An encoder turns networks into content. It does not encode again the nodes and the shape that a network shares with the one
// before, as the slices of one network do.
type encoder struct {
	latest  *network.Network
	content *content
	log     *storedLog
}

// encode leaves out the log of the events, unless they are all of it.
func (e *encoder) encode(net *network.Network) *content {
	c := &content{
		nodes: net.NodeCount(), edgeCount: net.EdgeCount(), directed: net.Directed(), weighted: net.Weighted(),
		addedUp: net.AddedUp(),
	}
	tasks := []func(){
		func() { c.events = encodeEvents(net.Events(), e.log) },
		func() { c.edges = encodeEdges(net.Forward()) },
		func() { c.weights = encodeWeights(net.Forward().Weights) },
	}
	if e.latest != nil && net.SharesNodes(e.latest) {
		last := e.content
		c.ids, c.attributes = last.ids, last.attributes
		c.modes, c.nonRespondents, c.unobserved = last.modes, last.nonRespondents, last.unobserved
	} else {
		tasks = append(tasks, c.tasksForNodes(net)...)
	}
	analysis.Parallel(len(tasks), func(i int) { tasks[i]() })
	if net.Events() != nil {
		c.eventCount = net.Events().Len()
	}
	if c.addedUp {
		c.edges.parts, c.weights.parts = nil, nil
	}
	e.latest, e.content = net, c
	return c
}

// encodeWhole is [encoder.encode] with the log.
func (e *encoder) encodeWhole(net *network.Network) *content {
	c := e.encode(net)
	if events := net.Events(); events != nil {
		if c.events.log == nil || c.events.log.log != events.EventLog {
			c.events.log = encodeLog(events.EventLog)
		}
		e.log = c.events.log
	}
	return c
}

func (c *content) tasksForNodes(net *network.Network) []func() {
	c.attributes = make([]storedAttribute, len(net.Attributes()))
	tasks := []func(){
		func() { c.encodeShape(net.Dyads()) },
		func() { c.ids = encodeTexts(net.NodeCount(), func(i int) string { return net.IDs()[i] }) },
	}
	for k, attribute := range net.Attributes() {
		tasks = append(tasks, func() { c.attributes[k] = encodeAttribute(attribute) })
	}
	return tasks
}

func (c *content) encodeShape(dyads *network.Dyads) {
	unobserved := dyads.Unobserved()
	c.modes = encodeMarks(dyads.SecondMode())
	c.nonRespondents = encodeMarks(unobserved.NonRespondents)
	if unobserved.Listed.Offsets != nil {
		c.unobserved = encodeEdges(unobserved.Listed)
	}
}

func (c *content) decodeShape(net *network.Network) (*network.Network, error) {
	unobserved := network.Unobserved{NonRespondents: decodeMarks(c.nonRespondents)}
	if c.unobserved.hash != "" {
		unobserved.Listed = decodeEdges(net.NodeCount(), c.unobserved, object{})
	}
	return net.WithShape(decodeMarks(c.modes), unobserved)
}

// hash leaves out the shape of a network that has one mode and no unobserved pair, as it did before there were others.
func (c *content) hash() string {
	values := []any{c.directed, c.ids.hash, c.edges.hash, c.weights.hash}
	if c.modes.hash+c.nonRespondents.hash+c.unobserved.hash != "" {
		values = append(values, c.modes.hash, c.nonRespondents.hash, c.unobserved.hash)
	}
	return hashOf(values...)
}

func (c *content) attributesHash() string {
	var values []any
	for _, a := range c.attributes {
		values = append(values, a.name, a.kind, a.levels.hash, a.codes.hash)
	}
	return hashOf(values...)
}

func (c *content) objects() []namedObject {
	objects := []namedObject{
		{idsObject, &c.ids},
		{modesObject, &c.modes}, {nonRespondentsObject, &c.nonRespondents}, {unobservedObject, &c.unobserved},
	}
	if !c.addedUp {
		objects = append(objects, namedObject{edgesObject, &c.edges}, namedObject{weightsObject, &c.weights})
	}
	if c.events.log != nil {
		objects = slices.Concat(objects, c.events.log.objects(), c.events.ownObjects())
	}
	for k := range c.attributes {
		a := &c.attributes[k]
		objects = append(objects, namedObject{levelsObject(a.name), &a.levels}, namedObject{codesObject(a.name), &a.codes})
	}
	return objects
}

// decodedNodes are the ids and attributes of a version, beside the hashes that they were stored under. The next version
// to be loaded is likely to share them, as the slices of one network do. It then takes neither time nor memory for them.
type decodedNodes struct {
	idsHash    string
	ids        []string
	attributes map[attributeKey]*network.Attribute
}

type attributeKey struct{ name, kind, levelsHash, codesHash string }

func (a storedAttribute) key() attributeKey {
	return attributeKey{a.name, a.kind, a.levels.hash, a.codes.hash}
}

// objectsBeyond returns the content's objects, less those that known holds. It takes the attributes' hashes as set.
func (c *content) objectsBeyond(known *decodedNodes) []namedObject {
	held := map[*object]bool{&c.ids: c.ids.hash == known.idsHash}
	for k := range c.attributes {
		a := &c.attributes[k]
		held[&a.levels], held[&a.codes] = known.attributes[a.key()] != nil, known.attributes[a.key()] != nil
	}
	return slices.DeleteFunc(c.objects(), func(o namedObject) bool { return held[o.object] })
}

func (c *content) decode(known *decodedNodes) (net *network.Network, nodes *decodedNodes, err error) {
	nodes = &decodedNodes{c.ids.hash, known.ids, map[attributeKey]*network.Attribute{}}
	if c.ids.hash != known.idsHash {
		nodes.ids, err = decodeTexts(c.ids)
		if err != nil {
			return nil, nil, err
		}
	}
	attributes, errs := make([]*network.Attribute, len(c.attributes)), make([]error, len(c.attributes)+1)
	analysis.Parallel(len(errs), func(task int) {
		if task == 0 {
			net, errs[task] = c.decodeEdges(nodes.ids)
			return
		}
		stored := c.attributes[task-1]
		attributes[task-1] = known.attributes[stored.key()]
		if attributes[task-1] == nil {
			attributes[task-1], errs[task] = stored.decode(len(nodes.ids))
		}
	})
	if err := errors.Join(errs...); err != nil {
		return nil, nil, err
	}
	for k, stored := range c.attributes {
		nodes.attributes[stored.key()] = attributes[k]
	}
	net, err = c.decodeShape(net.WithAttributes(attributes...))
	return net, nodes, err
}

// decodeEdges also gives the network its events. Where it adds them up, it sets the hashes of the edges that they give.
func (c *content) decodeEdges(ids []string) (*network.Network, error) {
	edges := network.Adjacency{Offsets: make([]int, len(ids)+1)}
	if c.edges.hash != "" {
		edges = decodeEdges(len(ids), c.edges, c.weights)
	}
	net, err := network.New(ids, edges, c.directed)
	if err != nil || c.events.log == nil {
		return net, err
	}
	events, err := c.events.decode(len(ids))
	if err != nil {
		return nil, err
	}
	if c.edges.hash != "" {
		return net.WithEvents(events), nil
	}
	net = net.AddUp(events)
	c.edges, c.weights = encodeEdges(net.Forward()), encodeWeights(net.Forward().Weights)
	return net, nil
}

// attributes returns a version's attributes by name, with only the hash of each object.
func (t *transaction) attributes(v Version) ([]storedAttribute, error) {
	hashes, err := t.objectHashes(v.entry)
	if err != nil {
		return nil, err
	}
	attributes, err := list(t, func(a *storedAttribute) []any { return []any{&a.name, &a.kind} },
		"SELECT name, type FROM attribute_records WHERE entry = ? ORDER BY name", v.entry)
	for k, a := range attributes {
		attributes[k].levels.hash, attributes[k].codes.hash = hashes[levelsObject(a.name)], hashes[codesObject(a.name)]
	}
	return attributes, err
}

// Load reads a version of a network with its attributes and events, and checks them against its hashes.
func (w *Workspace) Load(ctx context.Context, v Version) (*network.Network, error) {
	known := &decodedNodes{}
	c, err := read(ctx, w, func(t *transaction) (*content, error) {
		if _, err := t.version(v.ID); err != nil {
			return nil, err
		}
		hashes, err := t.objectHashes(v.entry)
		if err != nil {
			return nil, err
		}
		c := &content{directed: v.Directed, ids: object{hash: hashes[idsObject]}}
		c.attributes, err = t.attributes(v)
		if err != nil {
			return nil, err
		}
		if latest := w.latestNodes.Load(); latest != nil && latest.idsHash == c.ids.hash {
			known = latest
		}
		if err := t.getObjects(v.entry, c.objectsBeyond(known)); err != nil {
			return nil, err
		}
		if v.EventsHash != "" {
			c.events, err = t.getEvents(v)
		}
		return c, err
	})
	if err != nil {
		return nil, err
	}
	net, nodes, err := c.decode(known)
	if err == nil && (c.hash() != v.Hash || c.attributesHash() != v.AttributesHash) {
		err = errors.New("a network no longer has its hash")
	}
	if err != nil {
		return nil, w.damaged(err)
	}
	w.latestNodes.Store(nodes)
	return net, nil
}

// AttributeNames lists a version's attributes without loading them.
func (w *Workspace) AttributeNames(ctx context.Context, v Version) ([]string, error) {
	return read(ctx, w, func(t *transaction) ([]string, error) {
		return column[string](t, "SELECT name FROM attribute_records WHERE entry = ? ORDER BY name", v.entry)
	})
}
