package main

import (
	"regexp"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
)

const (
	defaultCapacity = 64 << 30
	recentChanges   = 400
)

// The kinds of operation that commands can name. All but the first two are changes.
var kinds = []string{"open", "read", "write", "truncate", "fallocate", "fsync", "create", "mkdir", "link", "rename",
	"unlink", "rmdir", "fsyncdir"}

// An operation's path starts with a slash at the mount. That of a rename or a link is the new one.
type operation struct{ kind, path string }

func (o operation) changes() bool  { return o.kind != "open" && o.kind != "read" }
func (o operation) String() string { return o.kind + " " + o.path }

type selector struct {
	kinds []string
	paths *regexp.Regexp
}

func (s selector) matches(o operation) bool {
	return slices.Contains(s.kinds, o.kind) && s.paths.MatchString(o.path)
}

// A fault delays the operations that it selects, or fails the next few.
type fault struct {
	selector
	delay time.Duration
	errno syscall.Errno
	times int64
}

// A trigger cuts the power some changes after the last of a number of matches.
type trigger struct {
	selector
	matchesLeft, changesLeft int64
}

func (t *trigger) fires(o operation) bool {
	if t.matchesLeft > 0 {
		if t.matches(o) {
			t.matchesLeft--
		}
	} else if o.changes() {
		t.changesLeft--
	}
	return t.matchesLeft == 0 && t.changesLeft == 0
}

// A disk is a tree with a power switch and faults. One lock guards it all.
type disk struct {
	sync.Mutex
	*tree
	changed  *sync.Cond // the power, holding or the faults
	capacity int64
	faults   []*fault
	trigger  *trigger
	cutAt    string // empty while the power is on
	holding  bool   // whether operations wait after a cut, in place of failing
	staleID  uint64 // nodes up to this one are from before the last cut
	counts   map[operation]int64
	injected int64
	recent   []operation
}

func newDisk() *disk {
	d := &disk{tree: newTree(), capacity: defaultCapacity, counts: map[operation]int64{}}
	d.changed = sync.NewCond(d)
	return d
}

// with runs the action on a node under the lock, unless the power is or goes off.
func (d *disk) with(id uint64, action func(*node) syscall.Errno) fuse.Status {
	d.Lock()
	defer d.Unlock()
	errno := syscall.EIO
	if n := d.nodes[id]; d.cutAt == "" && n != nil {
		errno = action(n)
	} else if d.cutAt == "" && id > d.staleID {
		errno = syscall.ENOENT
	}
	for d.cutAt != "" {
		errno = syscall.EIO
		if !d.holding {
			break
		}
		d.changed.Wait()
	}
	return fuse.Status(errno)
}

// perform is with for an operation that faults and triggers can select: on the node, or on a name in it.
// The operation at which the power goes is left pending, unless it is a sync.
func (d *disk) perform(kind string, id uint64, name string, action func(*node) syscall.Errno) fuse.Status {
	d.linger(kind, id, name)
	return d.with(id, func(n *node) syscall.Errno {
		o := operationOn(kind, n, name)
		d.note(o)
		if d.trigger != nil && d.trigger.fires(o) {
			d.powerOff(o.String())
			if kind == "fsync" || kind == "fsyncdir" {
				return syscall.EIO
			}
		}
		for _, f := range d.faults {
			if f.times > 0 && f.matches(o) {
				f.times--
				d.injected++
				if kind == "fsync" {
					n.failSync()
				}
				return f.errno
			}
		}
		return action(n)
	})
}

func operationOn(kind string, n *node, name string) operation {
	if name == "" {
		return operation{kind, n.path()}
	}
	return operation{kind, slot{n, name}.path()}
}

// linger waits out an operation's delay, or until that is healed.
func (d *disk) linger(kind string, id uint64, name string) {
	d.Lock()
	defer d.Unlock()
	for _, f := range d.faults {
		if n := d.nodes[id]; n != nil && f.delay > 0 && f.matches(operationOn(kind, n, name)) {
			d.injected++
			d.await(f.delay, func() bool { return !slices.Contains(d.faults, f) })
			return
		}
	}
}

// await gives up the lock until the condition holds or the time is over.
func (d *disk) await(limit time.Duration, condition func() bool) {
	over := false
	timer := time.AfterFunc(limit, func() {
		d.Lock()
		defer d.Unlock()
		over = true
		d.changed.Broadcast()
	})
	defer timer.Stop()
	for !over && !condition() {
		d.changed.Wait()
	}
}

func (d *disk) note(o operation) {
	d.counts[o]++
	if o.changes() && (len(d.recent) == 0 || d.recent[len(d.recent)-1] != o) {
		d.recent = append(d.recent[max(0, len(d.recent)-recentChanges+1):], o)
	}
}

func (d *disk) powerOff(at string) {
	if d.cutAt == "" {
		d.cutAt = at
	}
	d.trigger = nil
	d.changed.Broadcast()
}

// grow takes the room for a file to reach the size.
func (d *disk) grow(n *node, size int64) syscall.Errno {
	if size > n.reserved {
		if d.used+pagesFor(size)*pageBytes-n.reserved > d.capacity {
			return syscall.ENOSPC
		}
		d.reserve(n, size)
	}
	n.modified = time.Now()
	return 0
}
