package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// An event is one call, as its client saw it. README.md describes the fields.
type event struct {
	Subject  string         `json:"subject"`
	Via      string         `json:"via"`
	Kind     string         `json:"kind"`
	Name     string         `json:"name,omitempty"`
	To       string         `json:"to,omitempty"`
	Value    int            `json:"value,omitempty"`
	Expected int            `json:"expected,omitempty"`
	Blocks   []int          `json:"blocks,omitempty"`
	Outcome  string         `json:"outcome"`
	Seen     map[string]int `json:"seen,omitempty"`
	Call     int64          `json:"call"`
	Return   int64          `json:"return"`
}

var (
	directoryKinds = []string{"put", "create", "replace", "get", "delete", "remove", "list", "rename", "rename_new"}
	fileKinds      = []string{"write", "read"}
	outcomes       = []string{"ok", "missing", "conflict", "refused", "unknown", "uncommitted"}
)

func (e event) reads() bool {
	return e.Kind == "get" || e.Kind == "list" || e.Kind == "read"
}

// end is the last moment at which the call can have taken effect.
func (e event) end() int64 {
	if e.Outcome == "unknown" {
		return math.MaxInt64
	}
	return e.Return
}

func (e event) String() string {
	line, _ := json.Marshal(e)
	return string(line)
}

// A history has the events of each directory and file, less those that neither changed nor showed anything.
type history struct {
	directories, files map[string][]event
}

func parse(in io.Reader) (history, error) {
	h := history{map[string][]event{}, map[string][]event{}}
	decoder := json.NewDecoder(in)
	decoder.DisallowUnknownFields()
	for {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			return h, nil
		} else if err != nil {
			return h, err
		}
		switch {
		case !slices.Contains(outcomes, e.Outcome) || e.Return < e.Call:
			return h, fmt.Errorf("impossible event %v", e)
		case e.Outcome == "refused" || (e.Outcome == "unknown" && e.reads()):
		case slices.Contains(directoryKinds, e.Kind):
			h.directories[e.Subject] = append(h.directories[e.Subject], e)
		case slices.Contains(fileKinds, e.Kind):
			h.files[e.Subject] = append(h.files[e.Subject], e)
		default:
			return h, fmt.Errorf("unknown kind of event %v", e)
		}
	}
}
