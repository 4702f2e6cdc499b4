package main

import (
	"math/rand"
	"slices"
)

const (
	sectorBytes = 512
	pageBytes   = 4096
)

// A page never changes once it is in an image, so images and changes share it. Nil is a page of zeros.
type page = *[pageBytes]byte

// An image is one version of a file's bytes.
type image struct {
	pages []page
	size  int64
}

func pagesFor(size int64) int64 { return (size + pageBytes - 1) / pageBytes }

func (m *image) copyOf(index int64) page {
	fresh := new([pageBytes]byte)
	if index < int64(len(m.pages)) && m.pages[index] != nil {
		*fresh = *m.pages[index]
	}
	return fresh
}

func (m *image) put(index int64, p page) {
	for int64(len(m.pages)) <= index {
		m.pages = append(m.pages, nil)
	}
	m.pages[index] = p
}

// resize drops whatever lies beyond size, so that growing again shows zeros.
func (m *image) resize(size int64) {
	if count := pagesFor(size); int64(len(m.pages)) >= count {
		clear(m.pages[count:])
		m.pages = m.pages[:count]
		if size%pageBytes != 0 {
			last := m.copyOf(count - 1)
			clear(last[size%pageBytes:])
			m.pages[count-1] = last
		}
	}
	m.size = size
}

func (m *image) read(into []byte, offset int64) []byte {
	into = into[:max(0, min(int64(len(into)), m.size-offset))]
	for rest := into; len(rest) > 0; {
		index, within := offset/pageBytes, offset%pageBytes
		count := min(int64(len(rest)), pageBytes-within)
		if index < int64(len(m.pages)) && m.pages[index] != nil {
			copy(rest, m.pages[index][within:])
		} else {
			clear(rest[:count])
		}
		rest, offset = rest[count:], offset+count
	}
	return into
}

// A change is a page that was written, or a new size.
type change struct {
	index     int64
	page      page  // nil if only the size changes
	size      int64 // of the file after the change
	truncates bool
}

func (m *image) apply(c change) {
	if c.truncates {
		m.resize(c.size)
		return
	}
	if c.page != nil {
		m.put(c.index, c.page)
	}
	m.size = max(m.size, c.size)
}

// content is what reads of a file see, what the disk holds of it, and the changes that lie between the two.
type content struct {
	live, durable image
	pending       []change
}

func (c *content) record(next change) {
	c.live.apply(next)
	c.pending = append(c.pending, next)
}

func (c *content) write(data []byte, offset int64) {
	for len(data) > 0 {
		index := offset / pageBytes
		fresh := c.live.copyOf(index)
		count := copy(fresh[offset%pageBytes:], data)
		data, offset = data[count:], offset+int64(count)
		c.record(change{index: index, page: fresh, size: max(c.live.size, offset)})
	}
}

func (c *content) resize(size int64) {
	c.record(change{size: size, truncates: size < c.live.size})
}

func (c *content) sync() {
	for _, next := range c.pending {
		c.durable.apply(next)
	}
	c.pending = nil
}

// failSync does what Linux does: the dirty pages count as clean, stay readable, and never reach the disk.
func (c *content) failSync() {
	for i := range c.pending {
		c.pending[i].page = nil
	}
}

// A fate is what a cut does to the pending changes of one file.
type fate int

const (
	lost      fate = iota
	kept           // all of them
	torn           // those up to some sector
	reordered      // any pages
	shredded       // any sectors
	fates
)

func (f fate) String() string { return [...]string{"lost", "kept", "torn", "reordered", "shredded"}[f] }

// cut leaves only what the disk holds after a loss of power.
func (c *content) cut(f fate, random *rand.Rand) {
	if len(c.pending) > 0 {
		sizes := []int64{c.durable.size, c.live.size, c.pending[random.Intn(len(c.pending))].size}
		switch f {
		case kept:
			c.sync()
		case torn:
			c.tear(random)
		case reordered, shredded:
			c.scatter(f, random)
		}
		// The size travels apart from the data, so it may be ahead of it or behind it.
		if f != kept && random.Intn(2) == 0 {
			c.durable.resize(sizes[random.Intn(len(sizes))])
		}
	}
	c.durable.resize(c.durable.size)
	c.pending = nil
	c.live = image{slices.Clone(c.durable.pages), c.durable.size}
}

func (c *content) tear(random *rand.Rand) {
	whole := random.Intn(len(c.pending))
	for _, next := range c.pending[:whole] {
		c.durable.apply(next)
	}
	if last := c.pending[whole]; last.page != nil {
		end := int64(random.Intn(pageBytes/sectorBytes)) * sectorBytes
		mixed := c.durable.copyOf(last.index)
		copy(mixed[:end], last.page[:])
		c.durable.apply(change{index: last.index, page: mixed, size: min(last.size, last.index*pageBytes+end)})
	}
}

func (c *content) scatter(f fate, random *rand.Rand) {
	share := []float64{0.1, 0.5, 0.9}[random.Intn(3)]
	for _, next := range c.pending {
		if f == shredded && next.page != nil {
			mixed := c.durable.copyOf(next.index)
			for at := 0; at < pageBytes; at += sectorBytes {
				if random.Float64() < share {
					copy(mixed[at:at+sectorBytes], next.page[at:])
				}
			}
			next.page = mixed
			c.durable.apply(next)
		} else if random.Float64() < share {
			c.durable.apply(next)
		}
	}
}
