// Histories judges what the clients of a cluster saw: directories by linearizability, and files by close-to-open.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
)

func main() {
	limit := flag.Duration("limit", 2*time.Minute, "how long the search may take for one directory")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: histories [-limit DURATION] HISTORY")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *limit); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(path string, limit time.Duration) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	h, err := parse(file)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := h.judge(limit, filepath.Dir(path)); err != nil {
		return err
	}
	fmt.Printf("%d directories are linearizable and %d files close-to-open, judged in %v\n", len(h.directories),
		len(h.files), time.Since(start).Round(time.Millisecond))
	return nil
}

// judge leaves a picture of each directory that is not linearizable in a folder.
func (h history) judge(limit time.Duration, pictures string) error {
	if len(h.directories)+len(h.files) == 0 {
		return errors.New("the history has nothing to judge")
	}
	var faults []error
	for name, events := range h.directories {
		switch porcupine.CheckOperationsTimeout(directoryModel, operations(events), limit) {
		case porcupine.Unknown:
			faults = append(faults, fmt.Errorf("%s could not be judged within %v", name, limit))
		case porcupine.Illegal:
			picture := filepath.Join(pictures, strings.ReplaceAll(name, "/", "-")+".html")
			_, search := porcupine.CheckOperationsVerbose(directoryModel, operations(events), limit)
			faults = append(faults, fmt.Errorf("%s is not linearizable: see %s", name, picture),
				porcupine.VisualizePath(directoryModel, search, picture))
		}
	}
	for name, events := range h.files {
		if err := checkFile(events); err != nil {
			faults = append(faults, fmt.Errorf("%s is not close-to-open: %w", name, err))
		}
	}
	return errors.Join(faults...)
}
