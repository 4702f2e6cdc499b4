package main

import (
	"errors"
	"fmt"
	"math/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const usage = `usage: faultfs DIR

Mounts an empty file system in memory at DIR until standard input ends. Each line there is a command, and is
answered by one line: "ok" and its results, or "error" and why, with tabs between them.

  cut                      cuts the power: every operation fails, and nothing more becomes durable
  arm N LATER OPS PATTERN  cuts it at the Nth such operation, or LATER changes of any kind after that
  hold                     lets operations wait after an armed cut, until "cut" fails them
  await MILLIS             waits for a cut, and gives the operation at which it struck, if it has
  on SEED                  restores the power, and gives the fate of all that was pending
  resume                   ends a cut as if only the processes had died: all that was pending still is
  sync                     makes everything durable
  fail N OPS PATTERN       fails the next N such operations with EIO
  refuse N OPS PATTERN     fails them with ENOSPC
  delay MILLIS OPS PATTERN delays each of them
  heal                     ends the faults of the three commands above, and disarms
  capacity BYTES           sets the size of the file system
  used                     gives the bytes in use
  count OPS PATTERN        gives the number of such operations so far
  injected                 gives the number of operations that were failed or delayed
  recent                   gives the latest changes

OPS is a list with commas of open, read, write, truncate, fallocate, fsync, create, mkdir, link, rename, unlink,
rmdir and fsyncdir. PATTERN is a regular expression that is looked for in the path, which starts with "/" at DIR.
`

// arguments takes a command's words apart, and remembers the first that was wrong.
type arguments struct {
	rest string
	err  error
}

func (a *arguments) word() (word string) {
	word, a.rest, _ = strings.Cut(a.rest, " ")
	return word
}

func (a *arguments) number(least int64) int64 {
	word := a.word()
	number, err := strconv.ParseInt(word, 10, 64)
	if a.err == nil && (err != nil || number < least) {
		a.err = fmt.Errorf("%q is not a number from %d up", word, least)
	}
	return number
}

func (a *arguments) millis() time.Duration { return time.Duration(a.number(0)) * time.Millisecond }

func (a *arguments) selector() selector {
	chosen := strings.Split(a.word(), ",")
	paths, err := regexp.Compile(a.rest)
	for _, kind := range chosen {
		if !slices.Contains(kinds, kind) {
			err = fmt.Errorf("%q is not an operation", kind)
		}
	}
	if a.err == nil {
		a.err = err
	}
	return selector{chosen, paths}
}

// execute runs one command. It calls forget, without the lock, for each name in the root that a cut has outdated.
func (d *disk) execute(line string, forget func(name string)) (results []string, err error) {
	d.Lock()
	defer d.Unlock()
	a := &arguments{rest: line}
	number := func(n int64) { results = []string{strconv.FormatInt(n, 10)} }
	switch command := a.word(); command {
	case "cut":
		d.holding = false
		d.powerOff("command")
	case "arm":
		if t := (trigger{matchesLeft: a.number(1), changesLeft: a.number(0), selector: a.selector()}); a.err == nil {
			d.trigger = &t
		}
	case "hold":
		d.holding = true
	case "await":
		if limit := a.millis(); a.err == nil {
			d.await(limit, func() bool { return d.cutAt != "" })
		}
		if d.cutAt != "" {
			results = []string{d.cutAt}
		}
	case "on", "resume":
		if d.cutAt == "" || d.holding {
			return nil, errors.New("the power has not been cut, or operations are held")
		}
		if command == "resume" {
			d.restart(command, d.renumber, forget)
		} else if seed := a.number(-1 << 63); a.err == nil {
			d.restart(command, func() { results = d.cut(rand.New(rand.NewSource(seed))) }, forget)
		}
	case "sync":
		if d.cutAt != "" {
			return nil, errors.New("the power is off")
		}
		d.syncAll()
	case "fail":
		d.addFault(fault{errno: syscall.EIO, times: a.number(1), selector: a.selector()}, a)
	case "refuse":
		d.addFault(fault{errno: syscall.ENOSPC, times: a.number(1), selector: a.selector()}, a)
	case "delay":
		d.addFault(fault{delay: a.millis(), selector: a.selector()}, a)
	case "heal":
		d.faults, d.trigger = nil, nil
		d.changed.Broadcast()
	case "capacity":
		if capacity := a.number(0); a.err == nil {
			d.capacity = capacity
		}
	case "used":
		number(d.used)
	case "count":
		if s := a.selector(); a.err == nil {
			number(d.count(s))
		}
	case "injected":
		number(d.injected)
	case "recent":
		for _, o := range d.recent {
			results = append(results, o.String())
		}
	default:
		return nil, fmt.Errorf("%q is not a command", command)
	}
	return results, a.err
}

func (d *disk) addFault(f fault, a *arguments) {
	if a.err == nil {
		d.faults = append(d.faults, &f)
	}
}

func (d *disk) count(s selector) (total int64) {
	for o, count := range d.counts {
		if s.matches(o) {
			total += count
		}
	}
	return total
}

func (d *disk) restart(how string, change func(), forget func(name string)) {
	outdated := sortedNames(d.nodes[rootID])
	d.staleID = d.lastID
	change()
	outdated = append(outdated, sortedNames(d.nodes[rootID])...)
	// The kernel first waits for operations in the root, and they for the lock.
	d.Unlock()
	for _, name := range outdated {
		forget(name)
	}
	d.Lock()
	d.cutAt = ""
	d.note(operation{"power", how})
}
