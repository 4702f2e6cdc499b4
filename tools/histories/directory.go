package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/anishathalye/porcupine"
)

// A directory has a value for each of its names. It is never changed in place.
type directory map[string]int

func (d directory) with(name string, value int) directory {
	changed := maps.Clone(d)
	changed[name] = value
	return changed
}

func (d directory) without(name string) directory {
	changed := maps.Clone(d)
	delete(changed, name)
	return changed
}

// step says whether a call can have had its outcome in this state, and what it leaves. One whose outcome is unknown
// does whatever it would here. That it never happened is the same as that it happened after all others.
func (d directory) step(e event) (bool, directory) {
	value, present := d[e.Name]
	_, targetTaken := d[e.To]
	outcome, next := "ok", d
	switch {
	case e.Kind == "list":
		return e.Outcome == "ok" && maps.Equal(d, e.Seen), d
	case e.Kind == "create" && present:
		outcome = "conflict"
	case e.Kind == "put" || e.Kind == "create":
		next = d.with(e.Name, e.Value)
	case e.Kind == "delete":
		next = d.without(e.Name)
	case e.Kind == "rename_new" && targetTaken && (present || e.Outcome == "conflict"):
		outcome = "conflict" // with the source missing too, either refusal is true
	case !present:
		outcome = "missing"
	case e.Kind == "get":
		return e.Outcome == "ok" && e.Seen[e.Name] == value, d
	case e.Kind == "replace" && value != e.Expected:
		outcome = "conflict"
	case e.Kind == "replace":
		next = d.with(e.Name, e.Value)
	case e.Kind == "remove":
		next = d.without(e.Name)
	default:
		next = d.without(e.Name).with(e.To, value)
	}
	return e.Outcome == outcome || e.Outcome == "unknown", next
}

var directoryModel = porcupine.Model{
	Init:              func() any { return directory{} },
	Step:              func(state, input, _ any) (bool, any) { return state.(directory).step(input.(event)) },
	Equal:             func(one, other any) bool { return maps.Equal(one.(directory), other.(directory)) },
	DescribeOperation: func(input, _ any) string { return describe(input.(event)) },
}

func describe(e event) string {
	return fmt.Sprintf("%s: %s(%s %s %d if %d) %s %v", e.Via, e.Kind, e.Name, e.To, e.Value, e.Expected, e.Outcome, e.Seen)
}

// operations gives calls that overlap different clients, which are the rows of Porcupine's picture.
func operations(events []event) []porcupine.Operation {
	slices.SortFunc(events, func(one, other event) int { return cmp.Compare(one.Call, other.Call) })
	var busyUntil []int64
	var all []porcupine.Operation
	for _, e := range events {
		row := slices.IndexFunc(busyUntil, func(end int64) bool { return end < e.Call })
		if row < 0 {
			row, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		busyUntil[row] = e.end()
		all = append(all, porcupine.Operation{ClientId: row, Input: e, Call: e.Call, Return: e.end()})
	}
	return all
}
