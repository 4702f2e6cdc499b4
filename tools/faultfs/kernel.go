package main

import (
	"os"
	"syscall"

	"github.com/hanwen/go-fuse/v2/fuse"
)

const (
	// Every change passes through the kernel, except for a cut, after which the root's entries are withdrawn.
	cacheSeconds = 3600
	keepSize     = 1 // FALLOC_FL_KEEP_SIZE
	noReplace    = 1 // RENAME_NOREPLACE
)

var owner = fuse.Owner{Uid: uint32(os.Getuid()), Gid: uint32(os.Getgid())}

// kernel answers FUSE requests from a disk. Files are opened for direct I/O, so no page cache hides a fault.
type kernel struct {
	fuse.RawFileSystem
	disk       *disk
	listings   map[uint64][]fuse.DirEntry // by handle, under the disk's lock
	lastHandle uint64
}

func newKernel(d *disk) *kernel {
	return &kernel{RawFileSystem: fuse.NewDefaultRawFileSystem(), disk: d, listings: map[uint64][]fuse.DirEntry{}}
}

func attributes(n *node) fuse.Attr {
	a := fuse.Attr{Ino: n.id, Size: uint64(n.live.size), Blocks: uint64(n.reserved / sectorBytes), Mode: n.mode,
		Nlink: n.links, Owner: owner, Blksize: pageBytes}
	a.SetTimes(&n.modified, &n.modified, &n.modified)
	return a
}

func entry(n *node) fuse.EntryOut {
	return fuse.EntryOut{NodeId: n.id, EntryValid: cacheSeconds, AttrValid: cacheSeconds, Attr: attributes(n)}
}

func (k *kernel) Lookup(_ <-chan struct{}, in *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	return k.disk.with(in.NodeId, func(dir *node) syscall.Errno {
		if dir.entries[name] == nil {
			return syscall.ENOENT
		}
		*out = entry(dir.entries[name])
		return 0
	})
}

func (k *kernel) GetAttr(_ <-chan struct{}, in *fuse.GetAttrIn, out *fuse.AttrOut) fuse.Status {
	return k.disk.with(in.NodeId, func(n *node) syscall.Errno {
		*out = fuse.AttrOut{AttrValid: cacheSeconds, Attr: attributes(n)}
		return 0
	})
}

func (k *kernel) SetAttr(_ <-chan struct{}, in *fuse.SetAttrIn, out *fuse.AttrOut) fuse.Status {
	set := func(n *node) syscall.Errno {
		if size, given := in.GetSize(); given {
			if errno := k.disk.grow(n, int64(size)); errno != 0 {
				return errno
			}
			n.resize(int64(size))
			k.disk.reserve(n, int64(size))
		}
		if mode, given := in.GetMode(); given {
			n.mode = n.mode&syscall.S_IFMT | mode
		}
		if modified, given := in.GetMTime(); given {
			n.modified = modified
		}
		*out = fuse.AttrOut{AttrValid: cacheSeconds, Attr: attributes(n)}
		return 0
	}
	if _, truncates := in.GetSize(); truncates {
		return k.disk.perform("truncate", in.NodeId, "", set)
	}
	return k.disk.with(in.NodeId, set)
}

func (k *kernel) add(kind string, id uint64, name string, mode uint32, made func(*node)) fuse.Status {
	return k.disk.perform(kind, id, name, func(dir *node) syscall.Errno {
		if dir.entries[name] != nil {
			return syscall.EEXIST
		}
		n := k.disk.newNode(mode)
		k.disk.name(edit{slot{dir, name}, n})
		made(n)
		return 0
	})
}

func (k *kernel) Mkdir(_ <-chan struct{}, in *fuse.MkdirIn, name string, out *fuse.EntryOut) fuse.Status {
	return k.add("mkdir", in.NodeId, name, syscall.S_IFDIR|in.Mode&0o7777, func(n *node) { *out = entry(n) })
}

func (k *kernel) Create(_ <-chan struct{}, in *fuse.CreateIn, name string, out *fuse.CreateOut) fuse.Status {
	return k.add("create", in.NodeId, name, syscall.S_IFREG|in.Mode&0o7777, func(n *node) {
		n.opens++
		out.EntryOut, out.OpenFlags = entry(n), fuse.FOPEN_DIRECT_IO
	})
}

func (k *kernel) Link(_ <-chan struct{}, in *fuse.LinkIn, name string, out *fuse.EntryOut) fuse.Status {
	return k.disk.perform("link", in.NodeId, name, func(dir *node) syscall.Errno {
		n := k.disk.nodes[in.Oldnodeid]
		if n == nil {
			return syscall.ENOENT
		}
		k.disk.name(edit{slot{dir, name}, n})
		*out = entry(n)
		return 0
	})
}

func (k *kernel) Rename(_ <-chan struct{}, in *fuse.RenameIn, oldName, newName string) fuse.Status {
	if in.Flags&^noReplace != 0 { // the kernel has seen to that one
		return fuse.EINVAL
	}
	return k.disk.perform("rename", in.Newdir, newName, func(dir *node) syscall.Errno {
		from, to := slot{k.disk.nodes[in.NodeId], oldName}, slot{dir, newName}
		if from.dir == nil || from.node() == nil {
			return syscall.ENOENT
		}
		if to.node() != nil && len(to.node().entries) > 0 {
			return syscall.ENOTEMPTY
		}
		k.disk.name(edit{to, from.node()}, edit{from, nil})
		return 0
	})
}

func (k *kernel) remove(kind string, id uint64, name string) fuse.Status {
	return k.disk.perform(kind, id, name, func(dir *node) syscall.Errno {
		if dir.entries[name] == nil {
			return syscall.ENOENT
		}
		if len(dir.entries[name].entries) > 0 {
			return syscall.ENOTEMPTY
		}
		k.disk.name(edit{slot{dir, name}, nil})
		return 0
	})
}

func (k *kernel) Unlink(_ <-chan struct{}, in *fuse.InHeader, name string) fuse.Status {
	return k.remove("unlink", in.NodeId, name)
}

func (k *kernel) Rmdir(_ <-chan struct{}, in *fuse.InHeader, name string) fuse.Status {
	return k.remove("rmdir", in.NodeId, name)
}

func (k *kernel) Open(_ <-chan struct{}, in *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	return k.disk.perform("open", in.NodeId, "", func(n *node) syscall.Errno {
		n.opens++
		out.OpenFlags = fuse.FOPEN_DIRECT_IO
		return 0
	})
}

func (k *kernel) Release(_ <-chan struct{}, in *fuse.ReleaseIn) {
	k.disk.Lock()
	defer k.disk.Unlock()
	delete(k.listings, in.Fh)
	if n := k.disk.nodes[in.NodeId]; n != nil {
		n.opens--
		k.disk.dropIfUnused(n)
	}
}

func (k *kernel) Read(_ <-chan struct{}, in *fuse.ReadIn, buffer []byte) (fuse.ReadResult, fuse.Status) {
	var data []byte
	status := k.disk.perform("read", in.NodeId, "", func(n *node) syscall.Errno {
		data = n.live.read(buffer[:in.Size], int64(in.Offset))
		return 0
	})
	if !status.Ok() {
		return nil, status
	}
	return fuse.ReadResultData(data), status
}

func (k *kernel) Write(_ <-chan struct{}, in *fuse.WriteIn, data []byte) (uint32, fuse.Status) {
	return uint32(len(data)), k.disk.perform("write", in.NodeId, "", func(n *node) syscall.Errno {
		errno := k.disk.grow(n, int64(in.Offset)+int64(len(data)))
		if errno == 0 {
			n.write(data, int64(in.Offset))
		}
		return errno
	})
}

func (k *kernel) Fallocate(_ <-chan struct{}, in *fuse.FallocateIn) fuse.Status {
	if in.Mode&^keepSize != 0 {
		return fuse.Status(syscall.EOPNOTSUPP)
	}
	return k.disk.perform("fallocate", in.NodeId, "", func(n *node) syscall.Errno {
		end := int64(in.Offset + in.Length)
		errno := k.disk.grow(n, end)
		if errno == 0 && in.Mode != keepSize && end > n.live.size {
			n.resize(end)
		}
		return errno
	})
}

func (k *kernel) Fsync(_ <-chan struct{}, in *fuse.FsyncIn) fuse.Status {
	return k.disk.perform("fsync", in.NodeId, "", func(n *node) syscall.Errno {
		n.sync()
		return 0
	})
}

func (k *kernel) FsyncDir(_ <-chan struct{}, in *fuse.FsyncIn) fuse.Status {
	return k.disk.perform("fsyncdir", in.NodeId, "", func(dir *node) syscall.Errno {
		k.disk.syncDir(dir)
		return 0
	})
}

func (k *kernel) OpenDir(_ <-chan struct{}, in *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	return k.disk.with(in.NodeId, func(dir *node) syscall.Errno {
		dir.opens++
		k.lastHandle++
		out.Fh = k.lastHandle
		return 0
	})
}

// ReadDir pages through the listing as it was at its first page, so removals meanwhile skip nothing.
func (k *kernel) ReadDir(_ <-chan struct{}, in *fuse.ReadIn, out *fuse.DirEntryList) fuse.Status {
	return k.disk.with(in.NodeId, func(dir *node) syscall.Errno {
		if in.Offset == 0 {
			listing := []fuse.DirEntry{{Name: ".", Mode: dir.mode}, {Name: "..", Mode: dir.mode}}
			for _, name := range sortedNames(dir) {
				n := dir.entries[name]
				listing = append(listing, fuse.DirEntry{Name: name, Mode: n.mode, Ino: n.id})
			}
			k.listings[in.Fh] = listing
		}
		listing := k.listings[in.Fh]
		for _, next := range listing[min(int(in.Offset), len(listing)):] {
			if !out.AddDirEntry(next) {
				break
			}
		}
		return 0
	})
}

func (k *kernel) ReleaseDir(in *fuse.ReleaseIn) { k.Release(nil, in) }

// Flush says that there is nothing to do at a close, so the kernel stops asking.
func (k *kernel) Flush(<-chan struct{}, *fuse.FlushIn) fuse.Status { return fuse.ENOSYS }

func (k *kernel) StatFs(_ <-chan struct{}, _ *fuse.InHeader, out *fuse.StatfsOut) fuse.Status {
	return k.disk.with(rootID, func(*node) syscall.Errno {
		free := uint64(max(0, k.disk.capacity-k.disk.used) / pageBytes)
		*out = fuse.StatfsOut{Blocks: uint64(k.disk.capacity / pageBytes), Bfree: free, Bavail: free,
			Bsize: pageBytes, Frsize: pageBytes, NameLen: 255}
		return 0
	})
}
