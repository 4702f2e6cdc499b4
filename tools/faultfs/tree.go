package main

import (
	"maps"
	"math/rand"
	"slices"
	"syscall"
	"time"
)

const rootID = 1

// A node is a file or a directory.
type node struct {
	id       uint64
	mode     uint32
	modified time.Time
	place    slot // the name that it was given last
	links    uint32
	opens    int
	reserved int64 // bytes that it takes of the capacity

	content
	entries, durableEntries map[string]*node
}

func (n *node) isDir() bool { return n.mode&syscall.S_IFDIR != 0 }

func (n *node) path() string {
	if n.id == rootID {
		return "/"
	}
	return n.place.path()
}

// A slot is a name in a directory.
type slot struct {
	dir  *node
	name string
}

func (s slot) node() *node { return s.dir.entries[s.name] }

func (s slot) path() string {
	if s.dir.id == rootID {
		return "/" + s.name
	}
	return s.dir.path() + "/" + s.name
}

// An edit gives a slot to a node, or with nil empties it.
type edit struct {
	slot
	target *node
}

func (e edit) applyTo(entries map[string]*node) {
	if e.target == nil {
		delete(entries, e.name)
	} else {
		entries[e.name] = e.target
	}
}

// A naming is a create, link, rename or removal that is not durable yet. It survives wholly or not at all.
type naming struct {
	edits   []edit
	needs   []*naming // earlier ones without which it makes no sense
	durable bool
}

func (n *naming) touches(matches func(slot) bool) bool {
	return slices.ContainsFunc(n.edits, func(e edit) bool { return matches(e.slot) })
}

func (n *naming) persist() {
	if n.durable {
		return
	}
	for _, earlier := range n.needs {
		earlier.persist()
	}
	for _, e := range n.edits {
		e.applyTo(e.dir.durableEntries)
	}
	*n = naming{durable: true}
}

// A tree is the nodes of a file system, with what a cut would leave of their names.
type tree struct {
	nodes   map[uint64]*node
	lastID  uint64
	pending []*naming
	used    int64
}

func newTree() *tree {
	t := &tree{nodes: map[uint64]*node{}}
	t.newNode(syscall.S_IFDIR | 0o755).links = 1
	return t
}

func (t *tree) newNode(mode uint32) *node {
	t.lastID++
	n := &node{id: t.lastID, mode: mode, modified: time.Now()}
	if n.isDir() {
		n.entries, n.durableEntries = map[string]*node{}, map[string]*node{}
	}
	t.nodes[n.id] = n
	return n
}

func (t *tree) reserve(n *node, size int64) {
	size = pagesFor(size) * pageBytes
	t.used += size - n.reserved
	n.reserved = size
}

func (t *tree) dropIfUnused(n *node) {
	if n.links == 0 && n.opens == 0 {
		t.reserve(n, 0)
		delete(t.nodes, n.id)
	}
}

// name makes the edits as one step. A rename gives the new slot first.
func (t *tree) name(edits ...edit) {
	next := &naming{edits: edits}
	for _, earlier := range t.pending {
		if earlier.touches(next.dependsOn) {
			next.needs = append(next.needs, earlier)
		}
	}
	t.pending = append(t.pending, next)
	for _, e := range edits {
		if e.target != nil {
			e.target.links++
			e.target.place = e.slot
		}
		if former := e.node(); former != nil {
			former.links--
			t.dropIfUnused(former)
		}
		e.applyTo(e.dir.entries)
		e.dir.modified = time.Now()
	}
}

// dependsOn keeps to what every file system does: one name changes in order, a directory is emptied before it goes,
// and nothing moves into a directory that does not exist.
func (n *naming) dependsOn(s slot) bool {
	for _, e := range n.edits {
		if e.slot == s || e.node() == s.dir && !n.moves(s.dir) {
			return true
		}
	}
	if len(n.edits) == 2 && n.edits[0].dir != n.edits[1].dir {
		for dir := n.edits[0].dir; dir.id != rootID; dir = dir.place.dir {
			if dir.place == s {
				return true
			}
		}
	}
	return false
}

func (n *naming) moves(target *node) bool { return n.edits[0].target == target }

func (t *tree) syncDir(dir *node) {
	for _, next := range t.pending {
		if next.touches(func(s slot) bool { return s.dir == dir }) {
			next.persist()
		}
	}
	t.pending = slices.DeleteFunc(t.pending, func(n *naming) bool { return n.durable })
}

func (t *tree) syncAll() {
	for _, n := range t.nodes {
		n.sync()
	}
	for _, next := range t.pending {
		next.persist()
	}
	t.pending = nil
}

// cut leaves what a loss of power might, and says what became of all that was pending. Every node but the root gets a
// new id, so nothing that was opened or cached before reaches it.
func (t *tree) cut(random *rand.Rand) []string {
	var report []string
	share := []float64{0, 0.5, 0.5, 0.9, 1}[random.Intn(5)]
	for _, next := range t.pending {
		possible := !slices.ContainsFunc(next.needs, func(n *naming) bool { return !n.durable })
		if random.Float64() < share && possible {
			next.persist()
		} else if first := next.edits[0]; first.target == nil {
			report = append(report, "undeleted "+first.path())
		} else {
			report = append(report, "unnamed "+first.path())
		}
	}
	root := t.nodes[rootID]
	t.nodes, t.pending, t.used = map[uint64]*node{rootID: root}, nil, 0
	return t.revive(root, random, report)
}

func (t *tree) revive(dir *node, random *rand.Rand, report []string) []string {
	dir.entries = maps.Clone(dir.durableEntries)
	for _, name := range sortedNames(dir) {
		n := dir.entries[name]
		if t.nodes[n.id] == n {
			n.links++
			continue
		}
		t.lastID++
		n.id, n.place, n.links, n.opens, n.reserved = t.lastID, slot{dir, name}, 1, 0, 0
		t.nodes[n.id] = n
		if n.isDir() {
			report = t.revive(n, random, report)
			continue
		}
		f := fate(random.Intn(int(fates)))
		if len(n.pending) > 0 {
			report = append(report, f.String()+" "+n.path())
		}
		n.cut(f, random)
		t.reserve(n, n.live.size)
	}
	return report
}

// renumber gives new ids as cut does, closes every file, and loses nothing.
func (t *tree) renumber() {
	old := t.nodes
	t.nodes = map[uint64]*node{rootID: old[rootID]}
	for id, n := range old {
		if id != rootID {
			t.lastID++
			n.id, n.opens = t.lastID, 0
			t.nodes[n.id] = n
			t.dropIfUnused(n)
		}
	}
}

func sortedNames(dir *node) []string {
	names := make([]string, 0, len(dir.entries))
	for name := range dir.entries {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
