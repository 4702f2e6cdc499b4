package main

import (
	"bytes"
	"math/rand"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hanwen/go-fuse/v2/fuse"
)

func filled(value byte, count int) []byte { return bytes.Repeat([]byte{value}, count) }

func all(c *content) []byte { return c.live.read(make([]byte, c.live.size), 0) }

func TestACutKeepsWhatWasSyncedAndMixesTheRestBySectors(t *testing.T) {
	seen := map[string]bool{}
	for seed := int64(0); seed < 500; seed++ {
		var c content
		c.write(filled(1, 700), 0)
		c.sync()
		c.write(filled(2, 9540), 700)
		c.cut(fate(seed)%fates, rand.New(rand.NewSource(seed)))
		left := all(&c)
		if !bytes.HasPrefix(left, filled(1, 700)) {
			t.Fatalf("seed %d lost synced bytes", seed)
		}
		for at := 1024; at < len(left); at += sectorBytes {
			if !bytes.Equal(left[at:at+sectorBytes], filled(left[at], sectorBytes)) {
				t.Fatalf("seed %d tore the sector at %d", seed, at)
			}
		}
		seen[string(slices.Compact(left[700:]))] = true
	}
	for _, runs := range []string{"", "\x00", "\x02", "\x02\x00", "\x00\x02", "\x02\x00\x02"} {
		if !seen[runs] {
			t.Errorf("no cut left %q", runs)
		}
	}
}

func TestAFailedSyncDropsDataThatReadsStillShow(t *testing.T) {
	var c content
	c.write(filled(1, pageBytes), 0)
	c.failSync()
	c.write(filled(2, pageBytes), pageBytes)
	c.sync()
	if all(&c)[0] != 1 {
		t.Error("reads lost the data before the cut")
	}
	c.cut(kept, nil)
	if !bytes.Equal(all(&c), append(filled(0, pageBytes), filled(2, pageBytes)...)) {
		t.Error("the next sync wrote the dropped page, or not its own")
	}
}

func TestNamesNeedTheirDirectorysSyncAndRenamesAreAtomic(t *testing.T) {
	seen := map[string]bool{}
	for seed := int64(0); seed < 200; seed++ {
		tree := newTree()
		root, file := tree.nodes[rootID], tree.newNode(syscall.S_IFREG)
		tree.name(edit{slot{root, "old"}, file})
		tree.syncDir(root)
		tree.name(edit{slot{root, "new"}, file}, edit{slot{root, "old"}, nil})
		tree.name(edit{slot{root, "other"}, tree.newNode(syscall.S_IFREG)})
		tree.cut(rand.New(rand.NewSource(seed)))
		seen[strings.Join(sortedNames(root), " ")] = true
	}
	if len(seen) != 4 || !seen["old"] || !seen["new"] || !seen["old other"] || !seen["new other"] {
		t.Errorf("cuts left %v", seen)
	}
}

func TestAnArmedCutStrikesAtItsOperationAndOutdatesOpenFiles(t *testing.T) {
	d := newDisk()
	k := newKernel(d)
	run := func(line string) string {
		results, err := d.execute(line, func(string) {})
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(results, ",")
	}
	var file fuse.CreateOut
	k.Create(nil, &fuse.CreateIn{InHeader: fuse.InHeader{NodeId: rootID}}, "log", &file)
	fsync := func() fuse.Status { return k.Fsync(nil, &fuse.FsyncIn{InHeader: fuse.InHeader{NodeId: file.NodeId}}) }
	run("sync")
	run("arm 2 0 fsync ^/log$")
	if first, second := fsync(), fsync(); first != fuse.OK || second != fuse.EIO || run("await 0") != "fsync /log" {
		t.Fatalf("the syncs gave %v and %v", first, second)
	}
	run("on 1")
	if fsync() != fuse.EIO || k.Lookup(nil, &fuse.InHeader{NodeId: rootID}, "log", &file.EntryOut) != fuse.OK ||
		fsync() != fuse.OK {
		t.Error("only a new look-up should reach the file")
	}
}
